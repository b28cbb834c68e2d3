package zoo

import (
	"math"

	"github.com/retick/retick/core"
)

// The sign of a NaN is the processor's choice.
func nanBits() Exhibit {
	return exhibit(core.NewGame(floatInfo("nan_bits"), start, func(s *State, _ *Setup, frame *Frame) {
		if advance(s, frame) {
			speed := float64(s.Karts[1].Distance)
			s.Karts[1].Charge = int64(math.Float64bits(speed / speed))
		}
	}, over))
}
