package room_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// as makes the next connections those of an identity.
func (w *world) as(id string) *world {
	w.who = room.Identity{ID: id, Name: strings.ToUpper(id)}
	return w
}

func (w *world) book(booking room.Booking) (tokens []string) {
	w.t.Helper()
	var err error
	if w.room, tokens, err = room.Book(w.config, booking, w.now); err != nil {
		w.t.Fatal(err)
	}
	w.serveDisk()
	return tokens
}

func reservations(ids ...string) (reserved []room.Reservation) {
	for _, id := range ids {
		reserved = append(reserved, room.Reservation{Identity: room.Identity{ID: id}})
	}
	return reserved
}

// doorLobby takes only players whose picks are the password.
type doorLobby struct{ room.DefaultLobby }

func (doorLobby) CheckPlayer(picks []byte, _ [][]byte) ([]byte, error) {
	if !strings.HasPrefix(string(picks), "open") {
		return nil, errors.New("that is not the password")
	}
	return picks, nil
}

func saying(word string) []message.Entrant { return []message.Entrant{{Picks: []byte(word)}} }

func TestAPlayerWhomTheLobbyRulesRefuseIsNotSeated(t *testing.T) {
	w := newWorld(t, withLobby(doorLobby{room.DefaultLobby{Rules: tally.Game.Rules, Seats: 2}}))
	ada := w.join(play.Config{Players: saying("open")})
	for _, players := range [][]message.Entrant{saying("please"), nil, append(saying("open"), saying("please")...)} {
		stranger := w.join(play.Config{Players: players})
		w.refused(stranger.Link, message.Invalid)
		equal(t, "reason", stranger.Err().Error(), "That is not the password.")
	}
	ada.SetPlayers(append(saying("open"), saying("please")...)...)
	w.denied(ada.Link, message.Invalid)
	equal(t, "the room", w.room.Stats(), room.Stats{Connections: 1, Members: 1, Players: 1})
}

func TestARefusedPlayerDisplacesNobody(t *testing.T) {
	w := newWorld(t, withLobby(doorLobby{room.DefaultLobby{Rules: tally.Game.Rules}}))
	w.join(play.Config{Players: saying("open")})
	for range tally.Game.MaxSeats - 1 {
		w.unplug(w.join(play.Config{Players: saying("open")}).Link)
	}
	w.idle(30 * time.Second)
	w.refused(w.player("Eve").Link, message.Invalid)
	equal(t, "players", w.room.Stats().Players, tally.Game.MaxSeats)
}

func TestAnIdentityGetsItsSeatBackOnAnotherDevice(t *testing.T) {
	w := newWorld(t)
	ada, bob := w.as("ada").player("Someone else"), w.as("bob").player("")
	equal(t, "name", ada.View().Players[0].Name, "ADA")
	w.start(ada.Link, 600)
	laptop := w.as("bob").player("")
	w.refused(bob.Link, message.Replaced)
	equal(t, "seats", fmt.Sprint(laptop.Seats()), "[1]")
	if _, known := w.room.Recognises(&message.Hello{Token: bob.Token()}); known {
		t.Error("the first device's token still holds the seat")
	}

	w.crash()
	w.unplug(laptop.Link)
	if err := w.restore(); err != nil {
		t.Fatal(err)
	}
	w.as("").screen()
	phone := w.as("bob").pad(pad.Config{})
	equal(t, "member", phone.Me(), bob.Me())
	phone.SetInput([]byte{3, 0})
	equal(t, "the phone's last push", w.verified(ada.Link).Seats[1].LastPush, 3)
}

func TestARemovedIdentityStaysOutAndSpareTokensStayTheirOwners(t *testing.T) {
	w := newWorld(t)
	ada, bob, cy := w.as("ada").player(""), w.as("bob").player(""), w.as("cy").player("")
	ada.Remove(bob.Me())
	w.settle()
	w.refused(w.as("bob").player("").Link, message.Removed)

	w.unplug(cy.Link)
	if dan := w.as("dan").join(play.Config{Spares: []string{cy.Token()}}); dan.Me() == cy.Me() {
		t.Error("a player took the place of another who had used the same browser")
	}
}

func TestABookedRoomStartsByItselfAndObeysNobody(t *testing.T) {
	w := newWorld(t)
	tokens := w.book(room.Booking{Picks: setupBytes(tally.Setup{Ticks: 200}), Reserved: reservations("ada", ""), Seats: 3})
	w.refused(w.as("eve").player("Eve").Link, message.Full)
	watcher := w.join(play.Config{Role: message.RoleSpectator})
	guest := w.as("").join(play.Config{Name: "Gus", Credential: func(context.Context) (string, error) { return tokens[1], nil }})
	w.idle(10 * time.Second)
	equal(t, "phase", guest.View().Phase, message.PhaseLobby)

	ada := w.as("ada").player("")
	w.untilTick(1)
	equal(t, "seats", fmt.Sprint(ada.Seats(), guest.Seats(), ada.Session().Sealed().Spec().Names), "[0] [1] [ADA Gus]")
	equal(t, "leader", ada.View().Leader, 0)
	for _, try := range []func(){ada.Stop, ada.Start, ada.SaveMatch, func() { ada.Remove(guest.Me()) }, func() { ada.SetPicks(nil) }} {
		try()
		w.denied(ada.Link, message.NotLeader)
	}
	for _, try := range []func(){ada.Pause, func() { ada.SetPlayers(entrants(2)...) }} {
		try()
		w.denied(ada.Link, message.Invalid)
	}
	result := w.result(watcher.Link)
	equal(t, "result", fmt.Sprint(result.Ticks, len(result.Players), result.Cut), "200 3")
	w.idle(time.Minute)
	equal(t, "matches", ada.View().Matches, 1)
}

func TestReservationsOutlastACrashAndANoShowKeepsItsSeat(t *testing.T) {
	w := newWorld(t)
	w.book(room.Booking{Picks: setupBytes(tally.Setup{Ticks: 600}), Reserved: reservations("ada", "bob"), Wait: 20 * time.Minute})
	w.crash()
	if err := w.restore(); err != nil {
		t.Fatal(err)
	}
	w.idle(19 * time.Minute)
	w.as("bob").player("").Leave()
	bob := w.player("")
	w.idle(55 * time.Second)
	equal(t, "phase", bob.View().Phase, message.PhaseLobby)
	w.untilTick(1)
	ada := w.as("ada").player("")
	w.untilTick(60)
	equal(t, "seats", fmt.Sprint(ada.Seats(), bob.Seats()), "[0] [1]")
}

func TestABookedRoomThatNobodyComesToEnds(t *testing.T) {
	w := newWorld(t)
	w.book(room.Booking{Reserved: reservations("ada")})
	w.idle(6 * time.Minute)
	equal(t, "ended", w.room.Ended(), true)
}

func TestABookedSeriesGoesOnByItself(t *testing.T) {
	w := newWorld(t, withLobby(knockout{room.DefaultLobby{Rules: tally.Game.Rules}}))
	var first *roomlink.Link
	for _, token := range w.book(room.Booking{Picks: setupBytes(tally.Setup{Ticks: 20}), Reserved: reservations("", "", "")}) {
		first = w.join(play.Config{Token: token}).Link
	}
	w.until("the last match", time.Minute, func() bool { return first.View().Result() != nil && !first.View().Result().More })
	equal(t, "matches", first.View().Matches > 1, true)
}

func TestALedBookingKeepsItsPlacesAndItsPicks(t *testing.T) {
	w := newWorld(t, withLobby(doorLobby{room.DefaultLobby{Rules: tally.Game.Rules, Seats: 2}}))
	tokens := w.book(room.Booking{Led: true, Fixed: true, Reserved: []room.Reservation{{Players: saying("open red")}}})
	host := w.join(play.Config{Players: saying("open")})
	w.idle(3 * time.Minute)
	equal(t, "leads", host.Leads(), true)
	w.refused(w.join(play.Config{Players: saying("open")}).Link, message.Full)
	guest := w.join(play.Config{Token: tokens[0], Players: saying("open blue")})
	guest.SetPlayers(saying("open green")...)
	w.untilTick(1)
	equal(t, "picks", string(guest.View().Players[0].Picks), "open red")
}

func TestBadBookingsAreRefusedByName(t *testing.T) {
	w := newWorld(t)
	one := reservations("ada")
	for want, booking := range map[string]room.Booking{
		"needs a reserved seat": {},
		"two reservations":      {Reserved: reservations("ada", "ada")},
		"takes 8 players":       {Reserved: make([]room.Reservation, 9)},
		"1 to 8 seats":          {Reserved: one, Seats: 9},
		"an hour at most":       {Reserved: one, Wait: 2 * time.Hour},
		"a reference may":       {Reserved: one, Reference: strings.Repeat("x", 257)},
		"id and name":           {Reserved: reservations(strings.Repeat("x", 257))},
		"etup":                  {Reserved: one, Picks: []byte{0xc1}},
		"no picks for a player": {Reserved: []room.Reservation{{Players: saying("red")}}, Fixed: true},
	} {
		if _, _, err := room.Book(w.config, booking, w.now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	w.config.Lobby = refusingLobby{room.DefaultLobby{Rules: tally.Game.Rules}}
	_, _, err := room.Book(w.config, room.Booking{Reserved: one}, w.now)
	equal(t, "error", fmt.Sprint(err), "teams must be even")
}

func TestACredentialThatFailsStopsOnlyANewcomer(t *testing.T) {
	w := newWorld(t)
	var down error
	config := play.Config{Credential: func(context.Context) (string, error) { return "ticket", down }}
	ada := w.join(config)
	down = errors.New("the backend is down")
	w.unplug(ada.Link)
	w.settle()
	w.plug(ada.Link)
	w.until("the way back", 5*time.Second, func() bool { return ada.Status() == roomlink.Connected })
	w.refused(w.join(config).Link, message.Unchecked)
}
