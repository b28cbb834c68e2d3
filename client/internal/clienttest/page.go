package clienttest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/menu"
)

// NewLobby returns lobby rules for the Game, with a pick for the room, teams, unique hats and ready.
func NewLobby() *room.MenuLobby {
	offered := menu.Menu{
		Room: menu.Picks{{Name: "Length", Options: []string{"Short", "Long"}}},
		Player: menu.Picks{
			{Name: "Team", Options: []string{"Red", "Blue"}, Spread: true},
			{Name: "Hat", Options: []string{"Cap", "Beret", "Crown", "Fez"}, Unique: true},
		},
		Ready: true,
	}
	return room.NewMenuLobby(Game, offered, func(picked menu.Choices, players []menu.Choices) (Setup, int, error) {
		setup := Setup{Seconds: 2 + 28*picked[0]}
		for seat, player := range players {
			setup.Teams[seat] = player[0]
		}
		return setup, min(len(players)+1, 4), nil
	}, func(s *State) menu.Outcome {
		outcome := menu.Outcome{Headline: "What a walk", Columns: []string{"Steps"}}
		for seat, steps := range s.Walked {
			if steps != 0 {
				outcome.Rows = append(outcome.Rows, menu.Row{Seat: seat, Figures: []string{strconv.Itoa(int(steps))}})
			}
		}
		return outcome
	})
}

// Reader is someone who looks at a page and works its controls.
type Reader struct {
	World *World
	Page  func() ui.Node
}

// Sees waits until the page shows a text.
func (r Reader) Sees(text string) {
	r.World.t.Helper()
	r.World.Until(strconv.Quote(text), func() bool { return r.Shows(text) }, func() any { return r.Page().String() })
}

// Shows reports whether the page shows a text now.
func (r Reader) Shows(text string) bool { return strings.Contains(r.Page().String(), text) }

// Find waits for a control that is not disabled, by its text or its label. Of several it takes the last.
func (r Reader) Find(label string) (found ui.Node) {
	r.World.t.Helper()
	r.World.Until("the control "+strconv.Quote(label), func() bool {
		for node := range r.Page().All() {
			name, _ := node.Attribute("aria-label")
			_, disabled := node.Attribute("disabled")
			if slices.Contains([]string{"button", "input", "select"}, node.Tag) && !disabled && (node.Text == label || name == label) {
				found = node
			}
		}
		return found.Tag != ""
	}, func() any { return r.Page().String() })
	return found
}

// Press presses buttons, one after another, with no time between them unless it must wait for one.
func (r Reader) Press(labels ...string) {
	r.World.t.Helper()
	for _, label := range labels {
		r.Find(label).OnPress()
	}
}

// Type gives an input a value.
func (r Reader) Type(label, value string) {
	r.World.t.Helper()
	r.Find(label).OnInput(value)
}
