package zoo

import (
	"time"

	"github.com/retick/retick/core"
)

// The wall clock gets into the state.
var clock = exhibit(core.NewGame(info("clock"), start, func(s *State, _ *Setup, frame *Frame) {
	if advance(s, frame) {
		s.Karts[1].Charge = time.Now().UnixNano()
	}
}, over))
