package zoo

import "github.com/retick/retick/core"

type banana struct{ Ripe bool }

type holdingState struct {
	Karts [2]struct{ Item any }
}

// An interface holds a type that core.Holds does not list.
var unlistedType = exhibit(core.NewGame(info("unlisted_type"),
	func(*Setup, core.Opening) (s holdingState) {
		s.Karts[1].Item = banana{}
		return s
	},
	func(*holdingState, *Setup, *Frame) {},
	func(*holdingState) bool { return true },
))
