// Client plays Arena in a browser or a window.
package main

import (
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/web"
	"github.com/retick/retick/core"
	"github.com/retick/retick/examples/arena/draw"
	"github.com/retick/retick/examples/arena/rules"
	"github.com/retick/retick/transport/direct/webrtc"
)

const help = "WASD moves, F fires and G dashes. A second player has the arrows, K and L."

type window struct {
	*draw.View
	client  *online.Client
	speaker *audio.Context
}

func keys(up, left, down, right, fire, dash ebiten.Key) core.PackedInput {
	held := ebiten.IsKeyPressed
	return rules.Game.Pack(rules.Input{X: rules.Axis(held(left), held(right)), Y: rules.Axis(held(up), held(down)), Fire: held(fire), Dash: held(dash)})
}

func (w window) Update() error {
	w.client.Update(keys(ebiten.KeyW, ebiten.KeyA, ebiten.KeyS, ebiten.KeyD, ebiten.KeyF, ebiten.KeyG),
		keys(ebiten.KeyUp, ebiten.KeyLeft, ebiten.KeyDown, ebiten.KeyRight, ebiten.KeyK, ebiten.KeyL))
	w.Follow()
	for _, event := range w.client.Events() {
		w.beep(event.Kind)
		if event.Kind == rules.RoundWon {
			w.client.Flashback(event, 1200*time.Millisecond, 300*time.Millisecond, 0.5)
		}
	}
	return nil
}

// beep plays a fading square wave, lower and longer for each later kind of event.
func (w window) beep(kind core.EventKind) {
	samples := make([]byte, 8192*int(kind))
	for i := 1; i < len(samples); i += 2 {
		samples[i] = byte(i / (96 * int(kind)) % 2 * 16 * (len(samples) - i) / len(samples))
	}
	w.speaker.NewPlayerFromBytes(samples).Play()
}

func main() {
	options := online.Options{Lobby: rules.Lobby, Highlights: rules.Highlight, Flashbacks: true, Direct: webrtc.Join}
	client := web.Open(rules.Game.Rules, web.Options{Title: "Arena", Help: help, Pads: true, Modes: rules.Modes, Client: options})
	ebiten.SetTPS(ebiten.SyncWithFPS)
	err := ebiten.RunGame(window{draw.New(client), client, audio.NewContext(48000)})
	if client.Close(); err != nil {
		log.Fatal(err)
	}
}
