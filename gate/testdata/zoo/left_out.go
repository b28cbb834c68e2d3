package zoo

import "github.com/retick/retick/core"

type timer struct {
	Ticks int64 `retick:"-"`
}

// A field that is left out decides something.
var leftOut = exhibit(core.NewGame(info("left_out"), startGraph, func(s *graph[timer], _ *Setup, frame *Frame) {
	if advance(&s.State, frame) {
		s.Extra.Ticks++
		s.Karts[1].Charge = s.Extra.Ticks
	}
}, overGraph))
