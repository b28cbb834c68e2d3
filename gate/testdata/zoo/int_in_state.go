package zoo

import "github.com/retick/retick/core"

type intState struct {
	Karts [2]struct{ Score int }
}

var intInState = exhibit(core.NewGame(info("int_in_state"),
	func(*Setup, core.Opening) (s intState) { return s },
	func(*intState, *Setup, *Frame) {},
	func(*intState) bool { return true },
))
