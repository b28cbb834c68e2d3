// Tug serves the smallest whole game.
package main

import (
	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/examples/tug/rules"
)

func main() {
	tools.Main(tools.Config{Rules: rules.Game.Rules, Serve: tools.ServeConfig{Client: "./client"}})
}
