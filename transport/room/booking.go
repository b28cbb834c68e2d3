package room

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/room/message"
)

const (
	defaultWait, maxWait = 30 * time.Second, time.Hour
	maxReferenceBytes    = 256
	// interval is how long a room with no leader shows a result before the next match of its series.
	interval = 10 * time.Second
)

// Booking is a room that a backend or a queue makes, before anyone is in it.
//
// Unless it is Led, the room has no leader. Only those with a reservation play. It starts by itself and plays one match,
// or one series, which nobody can stop, pause or be removed from.
type Booking struct {
	// Picks and Assets are those that a leader would choose.
	Picks  []byte
	Assets core.Assets
	// Reserved are given to the lobby rules in this order.
	Reserved []Reservation
	// Fixed says that the players' picks are the booker's own: the lobby rules must accept them, and nobody can change
	// them. Otherwise they are wishes, and those that are refused give way to the defaults.
	Fixed bool
	// Seats, if set, is how many the match should have. Those beyond the players are for the rules to fill with bots.
	Seats int
	// Wait is the time for everyone to arrive: 30 s by default, and an hour at most. After it a room with no leader
	// starts if anyone is there, and the others can still take their seats. No room ends as empty before it.
	Wait time.Duration
	// Led makes an ordinary room, which the first to arrive leads. Places that are not reserved are anyone's.
	Led bool
	// Reference is the booker's own, of up to 256 bytes. It comes back in each [Finished].
	Reference string
}

// Reservation is the place of one device.
type Reservation struct {
	// Identity may be a guest, who then needs the reservation's token.
	Identity Identity
	// Players are those on the device. None stands for one.
	Players []message.Entrant
}

// bookingRecord is what stays of a Booking.
type bookingRecord struct {
	Leaderless bool               `msgpack:"leaderless"`
	Seats      int                `msgpack:"seats"`
	Reference  string             `msgpack:"reference"`
	Fixed      []message.PlayerID `msgpack:"fixed"`
	// WaitUntil is in Unix milliseconds.
	WaitUntil int64 `msgpack:"wait_until"`
}

func (b *Booking) check(seating Seating, rules *core.Rules) error {
	players, seen := 0, map[string]bool{}
	for _, reserved := range b.Reserved {
		id := reserved.Identity.ID
		if err := reserved.Identity.Check(); err != nil {
			return err
		} else if id != "" && seen[id] {
			return fmt.Errorf("the identity %q has two reservations", id)
		} else if len(reserved.Players) > MaxPlayersOnScreen {
			return fmt.Errorf("a device has at most %d players", MaxPlayersOnScreen)
		}
		players, seen[id] = players+max(len(reserved.Players), 1), true
	}
	switch {
	case players == 0 && !b.Led:
		return errors.New("a room with no leader needs a reserved seat")
	case players > seating.Max:
		return fmt.Errorf("the game takes %d players, not %d", seating.Max, players)
	case b.Seats != 0 && (b.Seats < players || b.Seats > rules.MaxSeats):
		return fmt.Errorf("the match can have %d to %d seats, not %d", players, rules.MaxSeats, b.Seats)
	case b.Wait < 0 || b.Wait > maxWait:
		return fmt.Errorf("the wait for players is an hour at most, not %v", b.Wait)
	case len(b.Reference) > maxReferenceBytes:
		return fmt.Errorf("a reference may have %d bytes", maxReferenceBytes)
	}
	return nil
}

// Book returns a room that waits for its players, and a token for each reservation. With no leader, it asks the lobby
// rules for a Plan that it does not play, so that a match which cannot start is refused now.
func Book(config Config, booking Booking, now time.Time) (_ *Room, tokens []string, _ error) {
	r, err := New(config, now)
	if err != nil {
		return nil, nil, err
	}
	if err := booking.check(r.seating, config.Rules); err != nil {
		return nil, nil, err
	}
	if len(booking.Picks)+len(booking.Assets) > 0 {
		if reason := r.setPicks(&protocol.SetPicks{Picks: booking.Picks, Assets: booking.Assets}); reason != nil {
			return nil, nil, reason
		}
	}
	r.Booking = &bookingRecord{
		Leaderless: !booking.Led, Seats: booking.Seats, Reference: booking.Reference,
		WaitUntil: now.Add(cmp.Or(booking.Wait, defaultWait)).UnixMilli(),
	}
	for i, reserved := range booking.Reserved {
		token, err := r.reserve(reserved, booking.Fixed)
		if err != nil {
			return nil, nil, fmt.Errorf("reservation %d: %w", i+1, err)
		}
		tokens = append(tokens, token)
	}
	if r.leaderless() {
		if _, err := r.config.Lobby.Plan(r.draft()); err != nil {
			return nil, nil, err
		}
	}
	r.adoptBooking()
	r.changed()
	r.store()
	return r, tokens, nil
}

func (r *Room) reserve(reserved Reservation, fixed bool) (token string, err error) {
	token = r.newSecret()
	r.LastMember++
	m := &member{ID: r.LastMember, Token: hashToken(token), Identity: reserved.Identity, Reserved: true, Awaited: true, mayReturn: true}
	r.Members = append(r.Members, m)
	if len(reserved.Players) == 0 {
		reserved.Players = []message.Entrant{{}}
	}
	for _, entrant := range reserved.Players {
		added, reason := r.addPlayer(m, entrant)
		if !added || fixed && reason != nil {
			return "", reason
		}
		if fixed && len(entrant.Picks) > 0 {
			r.Booking.Fixed = append(r.Booking.Fixed, r.LastPlayer)
		}
	}
	return token, nil
}

// adoptBooking applies what the record implies, in a room that is new or has been recovered.
func (r *Room) adoptBooking() {
	if r.leaderless() {
		r.seating.Pause.Who = NobodyPauses
	}
}

func (r *Room) leaderless() bool { return r.Booking != nil && r.Booking.Leaderless }

// reservedOnly reports whether the room has no place for a player whom it does not expect.
func (r *Room) reservedOnly() bool { return r.leaderless() || r.Resuming != nil }

// keepsPlace reports whether a member stays, however long it is away.
func (r *Room) keepsPlace(m *member) bool { return m.Reserved && r.Matches == 0 }

// expectsPlayers reports whether the time for everyone to arrive has yet to pass.
func (r *Room) expectsPlayers() bool {
	return r.Booking != nil && r.Matches == 0 && r.now.UnixMilli() < r.Booking.WaitUntil
}

// arrive lets a reserved member's device fill in what its reservation left open.
func (r *Room) arrive(m *member, hello *message.Hello) {
	m.Awaited = false
	r.changed()
	if r.Resuming != nil || r.Matches > 0 {
		return
	}
	entrants := hello.Players
	if len(entrants) == 0 {
		entrants = []message.Entrant{{Name: hello.Name}}
	}
	own := r.playersOf(m)
	for i, entrant := range entrants[:min(len(entrants), len(own))] {
		player := r.player(own[i])
		if entrant.Name = cmp.Or(entrant.Name, player.Name); len(entrant.Picks) == 0 {
			entrant.Picks = player.Picks
		}
		_ = r.describe(player, entrant) // Then the reservation's picks stand.
	}
}

// leave keeps the place of a member who is expected, since the match is planned around it.
func (r *Room) leave(m *member) {
	if r.keepsPlace(m) {
		r.drop(m.link, nil)
	} else {
		r.remove(m, nil)
	}
}

func (r *Room) reservedRefusal() *transport.Refusal {
	var names []string
	for _, p := range r.Players {
		if m := r.member(p.Member); r.Resuming != nil && m.Awaited && m.Identity.ID == "" {
			names = append(names, p.Name)
		}
	}
	if len(names) > 0 {
		return refusal(message.Full, "This saved match waits for %s. Join under the name that you had, or watch.", strings.Join(names, ", "))
	}
	return refusal(message.Full, "The seats in this room are reserved. You can still watch.")
}

// startIfExpected starts the matches that wait for no leader's word.
func (r *Room) startIfExpected() {
	if r.draining || !r.reservedOnly() || !r.Phase.BetweenMatches() || !r.due() {
		return
	}
	if reason := r.startMatch(false); reason != nil && reason.Cause == message.Invalid {
		r.config.Report(fmt.Errorf("a booked match cannot start: %w", reason))
		r.Close("The match cannot start. " + reason.Message)
	}
}

func (r *Room) due() bool {
	here := func(m *member) bool { return m.Reserved && m.connected() }
	missing := slices.ContainsFunc(r.Members, func(m *member) bool { return m.Reserved && !m.connected() })
	switch {
	case r.Matches == 0 && !missing:
		return true
	case r.Resuming != nil || !slices.ContainsFunc(r.Members, here):
		return false
	case r.now.Sub(r.openedAt) < absentGrace && r.Epoch != 0:
		return false // The others are still finding their way back after a recovery.
	case r.Matches == 0:
		return !r.expectsPlayers()
	}
	return r.inSeries() && r.now.Sub(r.pending.shownAt) >= interval
}

// Overview is a room as its backend sees it.
type Overview struct {
	View      *message.View
	Reference string
	// Identities are those of the view's Players.
	Identities []Identity
	// Save is the id of the saved match that the room is playing, or waiting to.
	Save string
}

// Overview describes the room. It shares no memory that the room will change.
func (r *Room) Overview() Overview {
	o := Overview{View: r.view(), Identities: r.identitiesOf(r.Players)}
	o.View.Players, o.View.Results = slices.Clone(o.View.Players), slices.Clone(o.View.Results)
	if r.Booking != nil {
		o.Reference = r.Booking.Reference
	}
	if m := cmp.Or(r.Resuming, r.Match); m != nil && m.Ending == "" {
		o.Save = m.Save
	}
	for _, d := range r.Owed {
		if f := d.Finished; f.Save != "" && f.Ending == EndedByRules {
			o.Save = f.Save // It is about to be deleted.
		}
	}
	return o
}

func (r *Room) identitiesOf(players []message.Player) (identities []Identity) {
	for _, p := range players {
		identities = append(identities, r.member(p.Member).Identity)
	}
	return identities
}
