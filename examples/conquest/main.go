// Conquest serves a strategy game in lockstep.
package main

import (
	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/examples/conquest/rules"
	"github.com/retick/retick/rollback"
)

func main() {
	tools.Main(tools.Config{
		Rules: rules.Game.Rules,
		Serve: tools.ServeConfig{Title: "Conquest", Client: "./client", Direct: true, Netcode: rollback.HostOptions{Mode: rollback.Lockstep}},
		Soak:  tools.SoakConfig{Command: rules.RandomOrder},
	})
}
