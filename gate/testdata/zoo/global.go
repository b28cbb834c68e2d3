package zoo

import "github.com/retick/retick/core"

var nextID int64

// A counter outlives both a rewind and the match.
var global = exhibit(core.NewGame(info("global"), start, func(s *State, _ *Setup, frame *Frame) {
	if advance(s, frame) {
		nextID++
		s.Karts[1].Charge = nextID
	}
}, over))
