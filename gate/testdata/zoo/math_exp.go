package zoo

import (
	"math"

	"github.com/retick/retick/core"
)

// Each processor has its own assembly for Exp, which no flag changes.
func mathExp() Exhibit {
	return exhibit(core.NewGame(floatInfo("math_exp"), start, func(s *State, _ *Setup, frame *Frame) {
		if advance(s, frame) {
			s.Karts[1].Charge = s.Karts[1].Charge*31 + int64(math.Float64bits(math.Exp(float64(s.Karts[0].Distance)/1e6)))
		}
	}, over))
}
