package zoo

import (
	"math"

	"github.com/retick/retick/core"
)

// Some builds round x*x + c once, and others twice. Nothing tells core that this game has floats.
var fusedMultiplyAdd = exhibit(core.NewGame(info("fused_multiply_add"), start, func(s *State, _ *Setup, frame *Frame) {
	if advance(s, frame) {
		x := float64(s.Karts[0].Distance) / 7
		y := float64(-s.Karts[0].Distance) / 7
		c := float64(x * y)
		s.Karts[1].Charge = int64(math.Float64bits(x*x + c))
	}
}, over))
