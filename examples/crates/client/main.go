// Client plays Crates: fly with the arrow keys, hold the space bar to work the magnet, and let go to throw.
package main

import (
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/examples/crates/rules"
	"github.com/retick/retick/transport/direct/webrtc"
	"github.com/retick/retick/transport/room"
)

type window struct {
	client *online.Client
	poses  *smooth.Tracker
	sparks sparks
}

func axis(less, more ebiten.Key) (sign int8) {
	if ebiten.IsKeyPressed(less) {
		sign--
	}
	if ebiten.IsKeyPressed(more) {
		sign++
	}
	return sign
}

func (w *window) Update() error {
	w.client.Update(rules.Game.Pack(rules.Input{
		X: axis(ebiten.KeyLeft, ebiten.KeyRight), Y: axis(ebiten.KeyDown, ebiten.KeyUp), Grab: ebiten.IsKeyPressed(ebiten.KeySpace),
	}))
	if inpututil.IsKeyJustPressed(ebiten.KeyEnter) {
		w.client.Start()
	}
	w.poses.Update(w.client.Shot())
	w.sparks.update(w.client.Events())
	return nil
}

func (w *window) Draw(screen *ebiten.Image) {
	c := canvas{screen, w.poses}
	c.yard()
	// The state is read afresh for each frame: a rewind moves every body to other memory.
	if match := w.client.Match(); match != nil {
		c.state(rules.Game.State(match), w.client.Seat())
	}
	w.sparks.draw(c)
}

func (*window) Layout(int, int) (int, int) { return width, height }

func main() {
	options := online.Options{Direct: webrtc.Join, Lobby: room.DefaultLobby{Rules: rules.Game.Rules, Seats: rules.Seats}}
	ebiten.SetWindowSize(width, height)
	if err := ebiten.RunGame(&window{client: online.Open(rules.Game.Rules, options), poses: smooth.Track(rules.Game, listBodies)}); err != nil {
		log.Fatal(err)
	}
}
