// Client plays the tug of war: tap the space bar.
package main

import (
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/examples/tug/rules"
)

type window struct{ client *online.Client }

func (w window) Update() error {
	w.client.Update(rules.Game.Pack(rules.Input{Pull: ebiten.IsKeyPressed(ebiten.KeySpace)}))
	return nil
}

func (w window) Draw(screen *ebiten.Image) {
	if match := w.client.Match(); match != nil {
		screen.Set(10+int(rules.Game.State(match).Rope), 1, color.White)
	}
}

func (window) Layout(int, int) (int, int) { return 21, 3 }

func main() {
	if err := ebiten.RunGame(window{online.Open(rules.Game.Rules, online.Options{})}); err != nil {
		log.Fatal(err)
	}
}
