package room

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport/room/menu"
)

// MenuLobby is lobby rules made from a menu, which the default pages and pad offer as it is.
type MenuLobby struct {
	DefaultLobby
	menu    menu.Menu
	encoded []byte
	spec    func(draft Draft, room menu.Choices, players []menu.Choices) (core.Spec, error)
	outcome func(*core.Match) menu.Outcome
}

// NewMenuLobby returns the lobby rules for a menu. It panics if the menu fails its Check.
//
// setup turns what has been chosen into a match's setup and its number of seats, or says why there can be no such
// match. The players take the first seats, in order. Any others are empty, for the rules to fill with bots. If it is nil,
// the setup is zero and each player has a seat. outcome, unless nil, sums up a match from its last state.
func NewMenuLobby[Setup, State, Input any](
	game *core.Game[Setup, State, Input], offered menu.Menu,
	setup func(room menu.Choices, players []menu.Choices) (_ Setup, seats int, _ error),
	outcome func(*State) menu.Outcome,
) *MenuLobby {
	l := &MenuLobby{DefaultLobby: DefaultLobby{Rules: game.Rules}, menu: offered}
	err := offered.Check(game.MaxSeats)
	if err == nil && (len(offered.Room)+len(offered.Player) > 0 || offered.Ready) {
		l.encoded, err = wire.Marshal(offered)
	}
	if err != nil {
		panic(err)
	}
	if setup == nil {
		setup = func(_ menu.Choices, players []menu.Choices) (zero Setup, seats int, _ error) {
			return zero, max(len(players), game.MinSeats), nil
		}
	}
	l.spec = func(draft Draft, room menu.Choices, players []menu.Choices) (core.Spec, error) {
		made, seats, err := setup(room, players)
		if err != nil {
			return core.Spec{}, err
		}
		return game.Spec(draft.Seed, max(seats, draft.Seats), made)
	}
	if outcome != nil {
		l.outcome = func(match *core.Match) menu.Outcome { return outcome(game.State(match)) }
	}
	return l
}

// Seating implements Lobby. A room with anything to pick never starts by itself, since its last player has yet to pick.
func (l *MenuLobby) Seating() Seating {
	seating := l.DefaultLobby.Seating()
	if l.encoded != nil {
		seating.StartWhenFull, seating.Menu = false, l.encoded
	}
	return seating
}

// CheckPicks implements Lobby.
func (l *MenuLobby) CheckPicks(picks []byte, assets core.Assets) ([]byte, error) {
	if len(assets) > 0 {
		return nil, errors.New("this game takes no files")
	}
	return l.menu.Room.Complete(picks, nil)
}

// CheckPlayer implements Lobby.
func (l *MenuLobby) CheckPlayer(picks []byte, others [][]byte) ([]byte, error) {
	return l.menu.Player.Complete(picks, others)
}

// Plan implements Lobby. It checks the choices again, since a stored room may be older than the menu.
func (l *MenuLobby) Plan(draft Draft) (plan Plan, err error) {
	var (
		players []menu.Choices
		unready []string
	)
	for _, player := range draft.Players {
		chosen, err := l.menu.Player.Complete(player.Picks, nil)
		if err != nil {
			return plan, err
		}
		plan.Seats, players = append(plan.Seats, player.ID), append(players, chosen)
		if l.menu.Ready && !player.Ready {
			unready = append(unready, player.Name)
		}
	}
	if len(unready) > 0 {
		return plan, fmt.Errorf("not everyone is ready: %s", strings.Join(unready, ", "))
	}
	chosen, err := l.menu.Room.Complete(draft.Picks, nil)
	if err == nil {
		plan.Spec, err = l.spec(draft, chosen, players)
	}
	return plan, err
}

// Results returns a [menu.Outcome] in msgpack.
func (l *MenuLobby) Results(match *core.Match) ([]byte, error) {
	if l.outcome == nil {
		return nil, nil
	}
	outcome, names := l.outcome(match), match.Spec().Names
	for i, row := range outcome.Rows {
		if row.Seat >= 0 && row.Seat < len(names) {
			row.Name = cmp.Or(row.Name, names[row.Seat])
		}
		outcome.Rows[i].Name = cmp.Or(row.Name, "Bot")
	}
	return wire.Marshal(outcome)
}
