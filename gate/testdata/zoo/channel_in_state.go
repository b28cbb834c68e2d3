package zoo

import "github.com/retick/retick/core"

type channelState struct {
	Karts [2]struct{ Coins chan int32 }
}

var channelInState = exhibit(core.NewGame(info("channel_in_state"),
	func(*Setup, core.Opening) (s channelState) { return s },
	func(*channelState, *Setup, *Frame) {},
	func(*channelState) bool { return true },
))
