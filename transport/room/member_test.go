package room_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

func names(view *message.View) string {
	var list []string
	for _, player := range view.Players {
		list = append(list, player.Name)
	}
	return strings.Join(list, ", ")
}

func TestNamesAreCleanedAndToldApart(t *testing.T) {
	w := newWorld(t)
	ada := w.player("  Ada\r\n")
	for _, name := range []string{"ada", "", "\u200b", "<b>李</b>"} {
		w.player(name)
	}
	equal(t, "names", names(ada.View()), "Ada, ada 2, Player 1, Player 2, <b>李</b>")
	ada.SetPlayers(message.Entrant{Name: "Ada"}, message.Entrant{Name: "Guest"})
	w.settle()
	equal(t, "names with a guest", names(ada.View()), "Ada, ada 2, Player 1, Player 2, <b>李</b>, Guest")
	ada.SetPlayers(message.Entrant{Name: "Ida"})
	w.settle()
	equal(t, "names after a change", names(ada.View()), "Ida, ada 2, Player 1, Player 2, <b>李</b>")
}

func TestOnlyTheLeaderLeadsAndOnlyInTheRightPhase(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.player("Ada"), w.player("Bo")
	for _, request := range []func(){bo.Start, bo.Stop, func() { bo.SetPicks(nil) }, func() { bo.Remove(ada.Me()) }} {
		request()
		w.denied(bo.Link, message.NotLeader)
	}
	ada.SetPicks([]byte("no msgpack"))
	w.denied(ada.Link, message.Invalid)
	ada.Remove(ada.Me())
	w.denied(ada.Link, message.Invalid)

	w.start(ada.Link, 300)
	for _, request := range []func(){ada.Start, func() { ada.SetPicks(nil) }} {
		request()
		w.denied(ada.Link, message.WrongPhase)
	}
}

func TestTheLeadPassesOn(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.join(play.Config{Role: message.RoleSpectator})
	bo, cy := w.player("Bo"), w.player("Cy")

	w.unplug(ada.Link)
	w.idle(5 * time.Second)
	equal(t, "leader during a reload", cy.View().Leader, ada.Me())
	w.idle(7 * time.Second)
	equal(t, "leader once the first is lost", cy.View().Leader, bo.Me())
	w.plug(ada.Link)
	w.idle(2 * time.Second)
	equal(t, "leader once the first is back", cy.View().Leader, bo.Me())
	bo.Leave()
	w.settle()
	equal(t, "leader once the second has left", cy.View().Leader, ada.Me())
}

func TestARemovedMemberStaysOut(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.player("Ada"), w.player("Bo"), w.player("Cy")
	w.unplug(cy.Link)
	ada.Remove(bo.Me())
	ada.Remove(cy.Me())
	w.refused(bo.Link, message.Removed)
	w.plug(cy.Link)
	w.run(2 * time.Second)
	w.refused(cy.Link, message.Removed)
	equal(t, "players", names(ada.View()), "Ada")
}

func TestAFullRoomRefusesUntilSomeoneIsLongGone(t *testing.T) {
	w := newWorld(t, func(config *room.Config) { config.Limits.Spectators = 1 })
	w.refused(w.join(play.Config{Players: entrants(5)}).Link, message.Full)
	four, three, one := w.join(play.Config{Players: entrants(4)}), w.join(play.Config{Players: entrants(3)}), w.player("One")
	w.refused(w.player("Ninth").Link, message.Full)
	three.SetPlayers(entrants(4)...)
	w.denied(three.Link, message.Full)
	equal(t, "a spectator", w.join(play.Config{Role: message.RoleSpectator}).Status(), roomlink.Connected)
	w.refused(w.join(play.Config{Role: message.RoleSpectator}).Link, message.Full)

	w.unplug(one.Link)
	w.idle(5 * time.Second)
	w.refused(w.player("Too soon").Link, message.Full)
	w.idle(20 * time.Second)
	equal(t, "a newcomer", w.player("New").Status(), roomlink.Connected)
	equal(t, "players", len(four.View().Players), 8)
}

func TestALongLostPlayerIsNotSeatedAndThenForgotten(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.player("Ada"), w.player("Bo")
	w.unplug(bo.Link)
	w.idle(30 * time.Second)
	w.start(ada.Link, 30)
	equal(t, "seats", len(w.result(ada.Link).Players), 1)
	w.idle(100 * time.Second)
	equal(t, "players", names(ada.View()), "Ada")
	w.plug(bo.Link)
	w.idle(5 * time.Second)
	equal(t, "players once the forgotten one is back", names(ada.View()), "Ada, Bo")
}

func TestAssetsReachEveryoneAndTheReplay(t *testing.T) {
	w := newWorld(t, func(config *room.Config) { config.Limits.AssetBytes = 100_000 })
	ada, bo := w.player("Ada"), w.player("Bo")
	asset := bytes.Repeat([]byte("map"), 30_000)
	ada.SetPicks(nil, asset)
	ada.SetPicksOnly(setupBytes(tally.Setup{Ticks: 30}))
	for _, size := range []int{100_001, 400_000} {
		ada.SetPicks(nil, make([]byte, size))
		w.denied(ada.Link, transport.Limited)
	}
	cy := w.player("Cy")
	ada.Start()
	w.verified(ada.Link)
	for _, assets := range [][][]byte{bo.Assets(), cy.Assets(), cy.Session().Sealed().Spec().Assets} {
		if len(assets) != 1 || !bytes.Equal(assets[0], asset) {
			t.Errorf("got %d assets, or other bytes", len(assets))
		}
	}
}

func TestPicksThatAreNotAcceptedDoNotKeepAPlayerOut(t *testing.T) {
	w := newWorld(t)
	ada := w.join(play.Config{Players: []message.Entrant{{Name: "Ada", Picks: []byte{1}}}})
	w.denied(ada.Link, message.Invalid)
	equal(t, "players", names(ada.View()), "Ada")
}

func TestARoomEnds(t *testing.T) {
	for name, scenario := range map[string]struct {
		act           func(*world)
		alive, ending time.Duration
	}{
		"never joined": {func(*world) {}, 5 * time.Second, 10 * time.Second},
		"left":         {func(w *world) { w.player("Ada").Leave() }, 0, 2 * time.Second},
		"lost":         {func(w *world) { w.unplug(w.screen().Link) }, 290 * time.Second, 15 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			scenario.act(w)
			w.idle(scenario.alive)
			equal(t, "ended early", w.room.Ended(), false)
			w.idle(scenario.ending)
			equal(t, "ended", fmt.Sprint(w.room.Ended(), len(w.disk.record)), "true 0")
			w.refused(w.player("Late").Link, transport.NoRoom)
		})
	}
}
