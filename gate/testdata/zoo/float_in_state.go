package zoo

import "github.com/retick/retick/core"

type floatState struct {
	Karts [2]struct{ Speed float64 }
}

var floatInState = exhibit(core.NewGame(info("float_in_state"),
	func(*Setup, core.Opening) (s floatState) { return s },
	func(*floatState, *Setup, *Frame) {},
	func(*floatState) bool { return true },
))
