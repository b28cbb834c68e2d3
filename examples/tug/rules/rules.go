// Package rules is a tug of war: each fresh press pulls the rope.
package rules

import "github.com/retick/retick/core"

type (
	Setup struct{}
	Input struct{ Pull bool }
	State struct {
		Rope int32
		Held [2]bool
	}
)

var Game = core.Must(core.NewGame(core.Info{Name: "tug", MinSeats: 2, MaxSeats: 2}, start, step, over))

func start(*Setup, core.Opening) State { return State{} }

func step(s *State, _ *Setup, frame *core.Frame[Input]) {
	for seat, input := range frame.Inputs {
		if input.Pull && !s.Held[seat] {
			s.Rope += int32(2*seat - 1)
		}
		s.Held[seat] = input.Pull
	}
}

func over(s *State) bool { return max(s.Rope, -s.Rope) >= 10 }
