package runner_test

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/runner"
)

type (
	Setup struct{}
	State struct{ Ticks int32 }
	Input struct{ Push bool }
)

var Game = core.Must(core.NewGame(core.Info{Name: "counter"},
	func(*Setup, core.Opening) State { return State{} },
	func(s *State, _ *Setup, _ *core.Frame[Input]) { s.Ticks++ },
	func(s *State) bool { return s.Ticks == 600 },
))

// This is the whole main function of a game's runner.
func ExampleMain() {
	runner.Main(Game.Rules)
}
