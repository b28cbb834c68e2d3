package room

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/room/message"
)

// Lobby is a game's rules for the time between matches. One Lobby serves every
// room, from many goroutines. Its errors are shown to players. Embed
// [DefaultLobby] to write only some of it.
type Lobby interface {
	// Seating is called once for a room.
	Seating() Seating
	// CheckPicks checks the leader's picks, which may be any bytes, and returns
	// them as the room should keep them. Given none, it returns the defaults.
	CheckPicks(picks []byte, assets core.Assets) ([]byte, error)
	// CheckPlayer does the same for one player's picks, knowing everyone else's. A newcomer whose picks it refuses
	// gets the defaults, and one whom it refuses with no picks too is turned away.
	CheckPlayer(picks []byte, others [][]byte) ([]byte, error)
	// Plan is called when a match is to start.
	Plan(Draft) (Plan, error)
	// Results is called once with a match's last sealed state, which may be before it is over.
	Results(*core.Match) ([]byte, error)
	// NewFeed is called for a match once it has a pad. It returns nil if pads are told nothing.
	NewFeed(*core.Match) Feed
}

// Seating says how many players a room takes, and what they are told on arrival.
type Seating struct {
	Max int
	// StartWhenFull starts the first match without the leader, once Max players are there.
	StartWhenFull bool
	// Menu goes to each member as it joins. It is for what a pad, which has no rules, must know to offer the picks.
	Menu []byte
	// BeginResults, if set, is called in place of [Lobby.Results], for results that take too long to work out in one go.
	BeginResults func(*core.Match) ResultsWork
	// Pause says who may pause a match, and for how long.
	Pause PausePolicy
	// Speeds are those that the leader may choose from, in percent, such as 50, 100 and 200. With none there is no
	// choice. A Plan whose spec has a Speed keeps it.
	Speeds []int
}

func (s Seating) withDefaults() (_ Seating, err error) {
	if s.Max < 1 || s.Max > core.MaxSeats {
		return s, fmt.Errorf("a room takes 1 to %d players, not %d", core.MaxSeats, s.Max)
	}
	for _, speed := range s.Speeds {
		if speed < core.MinSpeed || speed > core.MaxSpeed {
			return s, fmt.Errorf("a speed is from %d to %d percent, not %d", core.MinSpeed, core.MaxSpeed, speed)
		}
	}
	s.Pause, err = s.Pause.withDefaults()
	return s, err
}

// ResultsWork does a small piece of the work on a match's results, of a millisecond or less. The room calls it between
// its other duties until it is done or fails, and shows no result until then. After a restart the work begins again.
type ResultsWork func() (results []byte, done bool, err error)

// Draft is what a room knows when a match is to start.
type Draft struct {
	Seed   uint64
	Picks  []byte
	Assets core.Assets
	// Players are those who are there to play, in order of arrival. There is at least one.
	Players []message.Player
	// Identities are those of the Players.
	Identities []Identity
	// Booked is set in a room with no leader. Players are then all who have a reservation, there or not, and all ready.
	Booked bool
	// Seats, unless zero, is how many the room's [Booking] asks for.
	Seats int
	// Earlier holds the results so far, if the last Plan set More.
	Earlier []message.Result
	// Skip is set when the leader asks to pass over the rest of the series, to its last match.
	Skip bool
}

// Plan is a match, and who sits where.
type Plan struct {
	// Spec gets the players' names from the room, unless it has names.
	Spec core.Spec
	// Journal, if set, stands for Spec: it is an unfinished replay, and the match goes on from its end.
	Journal []byte
	// Seats gives the player in each of the first seats, or zero for a free one.
	// Players who are left out watch.
	Seats []message.PlayerID
	// DropIn lets a player who arrives during the match take a free seat.
	DropIn bool
	// Label names the match within a series, and More says that another follows it.
	Label string
	More  bool
}

// Feed tells the pads of one match about their own seats.
type Feed interface {
	// Observe is called after every sealed frame.
	Observe(*core.Match)
	// Append is called about twelve times a second for each pad, and appends at
	// most message.MaxFeed bytes. Any of them may be lost.
	Append(dst []byte, seat int) []byte
}

// DefaultLobby suits a game that has written no lobby rules. Its picks are the
// game's setup struct in msgpack, and players sit in order of arrival.
type DefaultLobby struct {
	Rules *core.Rules
	// Seats fixes the number of seats: the first match starts once they are
	// taken, and a player who arrives during a match takes a free one. With
	// zero, a match has one seat for each player, within the rules'
	// MinSeats and MaxSeats. If those are equal, they fix the seats.
	Seats int
	// Pause and Speeds are those of its [Seating].
	Pause  PausePolicy
	Speeds []int
}

func (l DefaultLobby) fixedSeats() int {
	if l.Seats == 0 && l.Rules.MinSeats == l.Rules.MaxSeats {
		return l.Rules.MaxSeats
	}
	return l.Seats
}

// Seating implements Lobby.
func (l DefaultLobby) Seating() Seating {
	return Seating{Max: cmp.Or(l.fixedSeats(), l.Rules.MaxSeats), StartWhenFull: l.fixedSeats() > 0, Pause: l.Pause, Speeds: l.Speeds}
}

// CheckPicks accepts any setup with which a match can start.
func (l DefaultLobby) CheckPicks(picks []byte, assets core.Assets) ([]byte, error) {
	if len(picks) == 0 && len(assets) == 0 {
		return nil, nil
	}
	spec, err := l.spec(0, l.Seating().Max, picks, assets)
	if err == nil {
		_, err = l.Rules.Start(spec)
	}
	return picks, err
}

// CheckPlayer accepts only a player with no picks.
func (DefaultLobby) CheckPlayer(picks []byte, _ [][]byte) ([]byte, error) {
	if len(picks) > 0 {
		return nil, errors.New("this game has no picks for a player")
	}
	return nil, nil
}

// Plan implements Lobby.
func (l DefaultLobby) Plan(draft Draft) (Plan, error) {
	seats := cmp.Or(l.fixedSeats(), max(len(draft.Players), l.Rules.MinSeats, draft.Seats))
	spec, err := l.spec(draft.Seed, seats, draft.Picks, draft.Assets)
	plan := Plan{Spec: spec, DropIn: l.fixedSeats() > 0}
	for _, player := range draft.Players {
		plan.Seats = append(plan.Seats, player.ID)
	}
	return plan, err
}

// Results returns nothing: players read the result from their own sealed state.
func (DefaultLobby) Results(*core.Match) ([]byte, error) { return nil, nil }

// NewFeed returns nil.
func (DefaultLobby) NewFeed(*core.Match) Feed { return nil }

func (l DefaultLobby) spec(seed uint64, seats int, picks []byte, assets core.Assets) (core.Spec, error) {
	spec, err := l.Rules.NewSpec(seed, seats, l.Rules.NewSetup(), assets...)
	if len(picks) > 0 {
		spec.Setup = picks
	}
	return spec, err
}
