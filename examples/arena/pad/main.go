// Pad makes a phone a stick and two buttons.
package main

import (
	"github.com/retick/retick/client/pad"
	"github.com/retick/retick/examples/arena/rules"
)

func main() {
	var in rules.Input
	pad.Run(rules.Game, &in,
		pad.Stick("Move", &in.X, &in.Y).Teach("Push the stick to move"),
		pad.Button("Dash", &in.Dash),
		pad.Button("Fire", &in.Fire).Teach("Now press Fire"))
}
