package zoo

import "github.com/retick/retick/core"

type search struct {
	Open []int32 `retick:"scratch"`
}

// Scratch memory is used without being emptied first.
var staleScratch = exhibit(core.NewGame(info("stale_scratch"), startGraph, func(s *graph[search], _ *Setup, frame *Frame) {
	if advance(&s.State, frame) {
		s.Extra.Open = append(s.Extra.Open, 1)
		s.Karts[1].Charge = int64(len(s.Extra.Open))
	}
}, overGraph))
