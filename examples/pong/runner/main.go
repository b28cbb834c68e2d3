// Runner is what the gate compiles for each target.
package main

import (
	"github.com/retick/retick/examples/pong/rules"
	"github.com/retick/retick/gate/runner"
)

func main() { runner.Main(rules.Game.Rules) }
