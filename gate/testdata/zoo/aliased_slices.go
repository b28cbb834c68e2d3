package zoo

import "github.com/retick/retick/core"

// Two fields share one array until a rewind gives each its own.
var aliasedSlices = exhibit(core.NewGame(info("aliased_slices"), start, func(s *State, _ *Setup, frame *Frame) {
	if advance(s, frame) {
		if frame.Tick == Onset {
			s.Spare = s.Grip
		}
		s.Grip[0]++
	}
}, over))
