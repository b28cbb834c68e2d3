package zoo

import "github.com/retick/retick/core"

// A map in the state is saved in order, but ranging over it is as random as ever.
var entityOrder = exhibit(core.NewGame(info("entity_order"), startGraph, func(s *graph[map[int32]bool], _ *Setup, frame *Frame) {
	if advance(&s.State, frame) {
		s.Extra = map[int32]bool{1: true, 2: true, 3: true, 4: true, 5: true, 6: true, 7: true, 8: true}
		for id := range s.Extra {
			s.Karts[1].Charge = s.Karts[1].Charge*31 + int64(id)
		}
	}
}, overGraph))
