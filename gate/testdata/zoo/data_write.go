package zoo

import "github.com/retick/retick/core"

// The track wears, and the track is no part of the state.
var dataWrite = exhibit(core.NewGame(info("data_write"), start, func(s *State, setup *Setup, frame *Frame) {
	if advance(s, frame) {
		setup.Grip[1]--
		s.Karts[1].Charge = int64(setup.Grip[1])
	}
}, over))
