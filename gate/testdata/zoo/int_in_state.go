package zoo

import "github.com/retick/retick/core"

// An int in the state grows past 32 bits.
var intInState = exhibit(core.NewGame(info("int_in_state"), startGraph, func(s *graph[int], _ *Setup, frame *Frame) {
	if advance(&s.State, frame) {
		s.Extra += 1 << 30
	}
}, overGraph))
