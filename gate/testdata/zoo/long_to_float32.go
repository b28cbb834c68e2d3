package zoo

import (
	"math"

	"github.com/retick/retick/core"
)

// The routine that 32-bit builds use for this conversion rounds some numbers just over 2⁴⁶ the wrong way.
func longToFloat32() Exhibit {
	return exhibit(core.NewGame(floatInfo("long_to_float32"), start, func(s *State, _ *Setup, frame *Frame) {
		if advance(s, frame) {
			s.Karts[1].Charge = s.Karts[1].Charge*31 + int64(math.Float32bits(float32(1<<46|s.Random.Uint64()>>18)))
		}
	}, over))
}
