package scenario

import "github.com/retick/retick/core"

// Count is the input of the counter game: the number of the frame at which it was given.
type Count struct{ Frame uint32 }

// Counts has each seat's newest count.
type Counts struct{ Newest [core.MaxSeats]uint32 }

// Counter is a game whose state tells how old each input in it is.
var Counter = core.Must(core.NewGame(core.Info{Name: "counter"},
	func(*struct{}, core.Opening) Counts { return Counts{} },
	func(state *Counts, _ *struct{}, frame *core.Frame[Count]) {
		for seat, input := range frame.Inputs {
			state.Newest[seat] = max(state.Newest[seat], input.Frame)
		}
	},
	func(*Counts) bool { return false }))

func startCounter(seats int) (*core.Match, error) {
	spec, err := Counter.Spec(1, seats, struct{}{})
	if err != nil {
		return nil, err
	}
	return Counter.Start(spec)
}
