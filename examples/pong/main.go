// Pong serves the game, and checks its replays.
package main

import (
	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/examples/pong/rules"
)

func main() {
	tools.Main(tools.Config{
		Rules: rules.Game.Rules,
		Serve: tools.ServeConfig{Title: "Pong", Client: "./client", Direct: true},
	})
}
