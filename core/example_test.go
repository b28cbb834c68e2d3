package core_test

import (
	"fmt"
	"log"

	"github.com/retick/retick/core"
)

// A tug of war: two seats pull a rope until one has gained the setup's distance.
func Example() {
	type Setup struct{ Distance int32 }
	type Input struct{ Pull bool }
	type State struct {
		Rope int32
		Won  bool
		Luck core.Rand
	}
	game := core.Must(core.NewGame(core.Info{Name: "tug"},
		func(_ *Setup, opening core.Opening) State { return State{Luck: core.NewRand(opening.Seed, 0)} },
		func(state *State, setup *Setup, frame *core.Frame[Input]) {
			for seat, direction := range []int32{-1, 1} {
				if frame.Inputs[seat].Pull {
					state.Rope += direction * state.Luck.Between(1, 3)
				}
			}
			state.Won = max(state.Rope, -state.Rope) >= setup.Distance
		},
		func(state *State) bool { return state.Won },
	))

	spec, err := game.Spec(7, 2, Setup{Distance: 20})
	if err != nil {
		log.Fatal(err)
	}
	match, err := game.Start(spec)
	if err != nil {
		log.Fatal(err)
	}
	saved := match.Clone()

	frame := match.NewFrame()
	match.SetInput(&frame, 0, game.Pack(Input{}))
	match.SetInput(&frame, 1, game.Pack(Input{Pull: true}))
	for !match.Over() {
		if err := match.Step(&frame); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println("seat 1 won:", game.State(match).Rope > 0)
	fmt.Println(saved.Diff(match)[1])
	// Output:
	// seat 1 won: true
	// {Won false true}
}
