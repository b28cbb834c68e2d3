package zoo

import "github.com/retick/retick/core"

// The square fits an int of 64 bits, and not one of 32.
var intOverflow = exhibit(core.NewGame(info("int_overflow"), start, func(s *State, _ *Setup, frame *Frame) {
	if advance(s, frame) {
		s.Karts[1].Charge = int64(int(s.Karts[0].Distance) * int(s.Karts[0].Distance))
	}
}, over))
