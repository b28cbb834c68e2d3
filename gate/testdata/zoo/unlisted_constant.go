package zoo

import "github.com/retick/retick/core"

type item struct{ Damage int32 }

var shell = item{Damage: 3}

// The state points at a package's value that is not a core.Constant, so a rewind gives it a copy.
var unlistedConstant = exhibit(core.NewGame(info("unlisted_constant"), startGraph, func(s *graph[*item], _ *Setup, frame *Frame) {
	if advance(&s.State, frame) {
		if frame.Tick == Onset {
			s.Extra = &shell
		}
		if s.Extra == &shell {
			s.Karts[1].Charge++
		}
	}
}, overGraph))
