// Arena serves a top-down shooter for one to four.
package main

import (
	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/examples/arena/rules"
)

func main() {
	serve := tools.ServeConfig{Title: "Arena", Lobby: rules.Lobby, Modes: rules.Modes, Client: "./client", Direct: true, Programs: map[string]string{"pad.wasm": "./pad"}}
	tools.Main(tools.Config{Rules: rules.Game.Rules, Serve: serve})
}
