package zoo

import "github.com/retick/retick/core"

// Each processor has its own answer for a float that does not fit.
func floatToInt() Exhibit {
	return exhibit(core.NewGame(floatInfo("float_to_int"), start, func(s *State, _ *Setup, frame *Frame) {
		if advance(s, frame) {
			s.Karts[1].Charge = int64(int32(float64(s.Karts[0].Distance) * 1e30))
		}
	}, over))
}
