// Client plays Pong in a browser or a window.
package main

import (
	"image/color"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"
	"github.com/hajimehoshi/ebiten/v2/vector"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/web"
	"github.com/retick/retick/examples/pong/rules"
	"github.com/retick/retick/transport/direct/webrtc"
)

type window struct{ client *online.Client }

func (w window) Update() error {
	input := rules.Input{Up: ebiten.IsKeyPressed(ebiten.KeyUp), Down: ebiten.IsKeyPressed(ebiten.KeyDown)}
	w.client.Update(rules.Game.Pack(input))
	if inpututil.IsKeyJustPressed(ebiten.KeyEnter) {
		w.client.Start()
	}
	return nil
}

func (w window) Draw(screen *ebiten.Image) {
	box := func(x, y, width, height int32, fill color.Color) {
		left, top := rules.HalfWidth+x-width/2, rules.HalfHeight+y-height/2
		vector.FillRect(screen, float32(left), float32(top), float32(width), float32(height), fill, false)
	}
	screen.Fill(color.RGBA{16, 36, 48, 255})
	box(0, 0, 2, 2*rules.HalfHeight, color.Gray{80})
	if w.client.Match() == nil {
		return
	}
	s := rules.Game.State(w.client.Match())
	for seat, side := range []int32{-1, 1} {
		var fill color.Color = color.White
		if seat == w.client.Seat() {
			fill = color.RGBA{255, 200, 60, 255}
		}
		box(side*(rules.PaddleX+8), s.Paddles[seat], 8, 2*rules.HalfPaddle, fill)
		for point := range s.Scores[seat] {
			box(side*(24+16*point), 24-rules.HalfHeight, 8, 20, fill)
		}
	}
	box(s.X, s.Y, 8, 8, color.White)
}

func (window) Layout(int, int) (int, int) { return 2 * rules.HalfWidth, 2 * rules.HalfHeight }

func main() {
	options := online.Options{Direct: webrtc.Join} // optional: a player may host a room
	client := web.Open(rules.Game.Rules, web.Options{Title: "Pong", Help: "The arrow keys move the yellow paddle.", Client: options})
	if err := ebiten.RunGame(window{client}); err != nil {
		log.Fatal(err)
	}
}
