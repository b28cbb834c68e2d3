// Package menu describes what there is to pick in a game's lobby, and how a match came out, so that pages and phones
// can show both without knowing the game. room.NewMenuLobby makes lobby rules from a [Menu].
package menu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/core/wire"
)

// maxOptions is the most that one pick may offer, and maxPicks the most picks for a room or for a player.
const maxOptions, maxPicks = 256, 64

// Menu is all that can be picked before a match.
type Menu struct {
	// Room is picked by the leader, and Player by each player.
	Room   Picks `msgpack:"room"`
	Player Picks `msgpack:"player"`
	// Ready makes a match wait until every player has said that they are ready.
	Ready bool `msgpack:"ready"`
}

// Pick is one question, such as the map, a character or a team.
type Pick struct {
	Name    string   `msgpack:"name"`
	Options []string `msgpack:"options"`
	Default int      `msgpack:"default"`
	// Spread gives a newcomer the option that the fewest players have, as suits teams.
	Spread bool `msgpack:"spread"`
	// Unique lets only one player have each option, as suits colours. It needs an option for each player.
	Unique bool `msgpack:"unique"`
}

// Picks are those of a room or of a player.
type Picks []Pick

// Choices has the chosen option of each of some [Picks], counted from zero. They travel as these very bytes.
type Choices []uint8

// Complete checks choices that may come from anyone, and adds those that are missing at the end. others are the other
// players' choices.
func (p Picks) Complete(chosen Choices, others [][]byte) (Choices, error) {
	if len(chosen) > len(p) {
		return nil, fmt.Errorf("there are %d things to pick, not %d", len(p), len(chosen))
	}
	chosen = slices.Clone(chosen)
	for i, pick := range p {
		holders := make([]int, maxOptions)
		for _, other := range others {
			if i < len(other) {
				holders[other[i]]++
			}
		}
		if i == len(chosen) {
			chosen = append(chosen, pick.first(holders))
		}
		if option := int(chosen[i]); option >= len(pick.Options) {
			return nil, fmt.Errorf("%s has no option %d", pick.Name, option)
		} else if pick.Unique && holders[option] > 0 {
			return nil, fmt.Errorf("%s is taken", pick.Options[option])
		}
	}
	return chosen, nil
}

// first returns the option that a newcomer gets.
func (p Pick) first(holders []int) uint8 {
	best := p.Default
	for option := range p.Options {
		if (p.Spread || p.Unique) && holders[option] < holders[best] {
			best = option
		}
	}
	return uint8(best)
}

// Check says what is wrong with a menu for so many players, if anything.
func (m Menu) Check(players int) error {
	if max(len(m.Room), len(m.Player)) > maxPicks {
		return fmt.Errorf("a menu may have %d picks for the room, and as many for a player", maxPicks)
	}
	for _, pick := range slices.Concat(m.Room, m.Player) {
		switch count := len(pick.Options); {
		case count == 0 || count > maxOptions:
			return fmt.Errorf("the pick %q has %d options, and must have 1 to %d", pick.Name, count, maxOptions)
		case pick.Default < 0 || pick.Default >= count:
			return fmt.Errorf("the default of the pick %q is none of its options", pick.Name)
		case pick.Unique && count < players:
			return fmt.Errorf("the pick %q is unique, so it needs an option for each of %d players", pick.Name, players)
		}
	}
	return nil
}

// Read returns the menu that a room has sent. It is an error if the game's lobby has bytes of its own there.
func Read(data []byte) (Menu, error) {
	var m Menu
	if err := errors.Join(wire.Unmarshal(data, &m), m.Check(0)); err != nil {
		return Menu{}, err
	}
	return m, nil
}

// Outcome is how a match came out.
type Outcome struct {
	// Headline is such as "Red wins".
	Headline string `msgpack:"headline" json:"headline"`
	// Columns head the figures of the Rows, which are in order from first place.
	Columns []string `msgpack:"columns" json:"columns"`
	Rows    []Row    `msgpack:"rows" json:"rows"`
}

// Row is one seat's line of an [Outcome].
type Row struct {
	Seat int `msgpack:"seat" json:"seat"`
	// Name, if the game leaves it empty, is that of the seat's player, or else "Bot".
	Name    string   `msgpack:"name" json:"name"`
	Figures []string `msgpack:"figures" json:"figures"`
}
