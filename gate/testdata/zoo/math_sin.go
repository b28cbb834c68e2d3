package zoo

import (
	"math"

	"github.com/retick/retick/core"
)

// The last bits of a sine differ between builds.
var mathSin = exhibit(core.NewGame(info("math_sin"), start, func(s *State, _ *Setup, frame *Frame) {
	if advance(s, frame) {
		s.Karts[1].Charge = s.Karts[1].Charge*31 + int64(math.Float64bits(math.Sin(float64(s.Karts[0].Distance))))
	}
}, over))
