// Crates serves a physics game whose state is a Box2D world.
package main

import (
	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/examples/crates/rules"
	"github.com/retick/retick/transport/room"
)

func main() {
	tools.Main(tools.Config{
		Rules: rules.Game.Rules,
		Serve: tools.ServeConfig{Title: "Crates", Client: "./client", Direct: true, Lobby: room.DefaultLobby{Rules: rules.Game.Rules, Seats: rules.Seats}},
	})
}
