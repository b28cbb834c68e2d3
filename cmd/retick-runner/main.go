// Retick-runner is the racing game's rules and nothing else, which the gate compiles for each of its targets.
package main

import (
	"github.com/retick/retick/gate/runner"
	"github.com/retick/retick/sim"
)

func main() { runner.Main(sim.Game.Rules) }
