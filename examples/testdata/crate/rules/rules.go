// Package rules is a crate that is hit for a few seconds.
package rules

import (
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/preview"
)

const damage = 9

type State struct {
	Ticks, Harm, Crate int32
	Dents              [4]int32
	Spare              int32
}

var Game = core.Must(core.NewGame(core.Info{Name: "crate", MaxSeats: 1, TickRate: 60},
	func(*struct{}, core.Opening) State { return State{Crate: 100} },
	func(s *State, _ *struct{}, _ *core.Frame[struct{ Hit bool }]) {
		if s.Ticks++; s.Ticks > 70 {
			s.Harm += damage
		}
	},
	func(s *State) bool { return s.Ticks == 130 }))

func Preview(*replay.Replay) (preview.Preview, error) {
	return preview.Preview{Title: fmt.Sprint("Hits of ", damage)}, nil
}
