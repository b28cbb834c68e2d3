// Client plays Conquest: click one of your own planets, which are yellow, and then a target.
package main

import (
	"image/color"
	"log"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/examples/conquest/rules"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport/direct/webrtc"
)

const (
	planetRadius = 18
	middle       = rules.Radius + 2*planetRadius
	none         = -1
)

type window struct {
	client *online.Client
	// chosen is this player's own business, so it is not in the state.
	chosen int
}

func (w *window) Update() error {
	w.client.Update(rules.Game.Pack(rules.Input{}))
	if inpututil.IsKeyJustPressed(ebiten.KeyEnter) {
		w.client.Start()
	}
	if w.client.Seat() == online.NoSeat || !inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) {
		return nil
	}
	x, y := ebiten.CursorPosition()
	cursor := fixed.Vec{X: fixed.FromInt(x - middle), Y: fixed.FromInt(y - middle)}
	planets := rules.Game.State(w.client.Match()).Planets
	clicked := slices.IndexFunc(planets, func(p rules.Planet) bool { return p.At.Sub(cursor).Len() <= planetRadius*fixed.One })
	from := w.chosen
	w.chosen = none
	switch {
	case clicked == none:
	case from != none:
		if err := w.client.SendCommand(rules.Order(from, clicked)); err != nil {
			log.Print(err)
		}
	case int(planets[clicked].Owner) == w.client.Seat():
		w.chosen = clicked
	}
	return nil
}

func (w *window) Draw(screen *ebiten.Image) {
	screen.Fill(color.RGBA{12, 14, 30, 255})
	if w.client.Match() == nil {
		return
	}
	// A disc's area shows its ships.
	disc := func(at fixed.Vec, owner, ships int32) {
		radius := planetRadius * float32(math.Sqrt(float64(ships)/rules.MaxShips))
		vector.FillCircle(screen, middle+at.X.Float32(), middle+at.Y.Float32(), radius, w.colour(owner), false)
	}
	s := rules.Game.State(w.client.Match())
	for i, planet := range s.Planets {
		rim := w.colour(planet.Owner)
		if i == w.chosen {
			rim = color.White
		}
		vector.StrokeCircle(screen, middle+planet.At.X.Float32(), middle+planet.At.Y.Float32(), planetRadius, 2, rim, false)
		disc(planet.At, planet.Owner, planet.Ships)
	}
	for _, fleet := range s.Fleets {
		disc(fleet.At, fleet.Owner, fleet.Ships)
	}
}

func (w *window) colour(owner int32) color.Color {
	switch int(owner) {
	case rules.Neutral:
		return color.Gray{110}
	case max(w.client.Seat(), 0):
		return color.RGBA{255, 200, 60, 255}
	}
	return color.RGBA{80, 160, 255, 255}
}

func (*window) Layout(int, int) (int, int) { return 2 * middle, 2 * middle }

func main() {
	options := online.Options{Direct: webrtc.Join, Netcode: rollback.HostOptions{Mode: rollback.Lockstep}}
	if err := ebiten.RunGame(&window{online.Open(rules.Game.Rules, options), none}); err != nil {
		log.Fatal(err)
	}
}
