package zoo

import "github.com/retick/retick/core"

type mapState struct {
	Karts [2]struct{ Coins map[int32]int32 }
}

var mapInState = exhibit(core.NewGame(info("map_in_state"),
	func(*Setup, core.Opening) (s mapState) { return s },
	func(*mapState, *Setup, *Frame) {},
	func(*mapState) bool { return true },
))
