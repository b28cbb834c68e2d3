package zoo

import (
	"math/rand/v2"

	"github.com/retick/retick/core"
)

// Random numbers come from the process and not from the match's seed.
var globalRandom = exhibit(core.NewGame(info("global_random"), start, func(s *State, _ *Setup, frame *Frame) {
	if advance(s, frame) {
		s.Karts[1].Charge = rand.Int64()
	}
}, over))
