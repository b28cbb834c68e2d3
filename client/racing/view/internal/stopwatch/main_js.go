// Command stopwatch draws a race of bots in a browser, for the benchmark that times its frames.
// The page sets the globals trackID and views, and calls skip(ticks).
package main

import (
	"log"
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

type race struct {
	match   *core.Match
	frame   core.PackedFrame
	view    *view.View
	skipped int
}

func main() {
	if err := run(js.Global().Get("trackID").String(), js.Global().Get("views").Int()); err != nil {
		log.Fatal(err)
	}
}

func run(trackID string, views int) error {
	t, err := track.Builtin(trackID)
	if err != nil {
		return err
	}
	spec, err := sim.Game.Spec(1, 1, sim.Setup{Track: trackID, Class: sim.Class(t.Class), Bots: sim.Ace})
	if err != nil {
		return err
	}
	r := &race{}
	if r.match, err = sim.Game.Start(spec); err != nil {
		return err
	}
	if r.view, err = view.New(view.Config{Match: r.match}); err != nil {
		return err
	}
	r.frame, r.view.Options = r.match.NewFrame(), view.Options{Follow: []int{5, 6, 7, 4}[:views], Scale: 1}
	js.Global().Set("skip", js.FuncOf(func(_ js.Value, args []js.Value) any {
		r.skipped = args[0].Int()
		return nil
	}))
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	return ebiten.RunGame(r)
}

func (r *race) Update() error {
	ticks := 1 + r.skipped
	r.skipped = 0
	for range ticks {
		if err := r.match.Step(&r.frame); err != nil {
			return err
		}
		for _, event := range r.match.Events() {
			r.view.Event(event)
		}
	}
	return nil
}

func (r *race) Draw(screen *ebiten.Image) {
	r.view.Show(sim.Game.State(r.match), int(r.match.Tick()), false)
	r.view.Draw(screen, 1)
}

func (*race) Layout(width, height int) (int, int) { return width, height }
