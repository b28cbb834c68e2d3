package zoo

import "github.com/retick/retick/core"

var bonuses = map[int32]int64{1: 1, 2: 2, 3: 3, 4: 4, 5: 5, 6: 6, 7: 7, 8: 8}

// Bonuses are applied in the order of a map.
var mapOrder = exhibit(core.NewGame(info("map_order"), start, func(s *State, _ *Setup, frame *Frame) {
	if advance(s, frame) {
		for _, bonus := range bonuses {
			s.Karts[1].Charge = s.Karts[1].Charge*31 + bonus
		}
	}
}, over))
