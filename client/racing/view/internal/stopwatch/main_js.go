// Command stopwatch draws races of bots in a browser, for the benchmark that times their frames.
// The page calls race(trackID, views, slowed) to begin one, and skip(ticks) to move it on.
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
	r := &race{}
	js.Global().Set("race", js.FuncOf(func(_ js.Value, args []js.Value) any {
		if err := r.begin(args[0].String(), args[1].Int(), args[2].Bool()); err != nil {
			log.Fatal(err)
		}
		return nil
	}))
	js.Global().Set("skip", js.FuncOf(func(_ js.Value, args []js.Value) any {
		r.skipped = args[0].Int()
		return nil
	}))
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	log.Fatal(ebiten.RunGame(r))
}

// begin starts a full grid, with every pick on that adds to what is drawn. Only a slowed race may shed detail
// for lack of time, so a busy machine cannot flatter the others.
func (r *race) begin(trackID string, views int, slowed bool) error {
	t, err := track.Builtin(trackID)
	if err != nil {
		return err
	}
	cars := t.Class == track.Circuit
	spec, err := sim.Game.Spec(1, 1, sim.Setup{
		Track: trackID, Class: sim.Class(t.Class), Bots: sim.Ace, Tyres: true, Rain: true,
		RaceControl: cars, Compounds: cars, ManualGears: cars, BatteryModes: cars,
	})
	if err != nil {
		return err
	}
	if r.match, err = sim.Game.Start(spec); err != nil {
		return err
	}
	if r.view != nil {
		r.view.Close()
	}
	if r.view, err = view.New(view.Config{Match: r.match, Previous: r.view}); err != nil {
		return err
	}
	r.frame, r.view.Options = r.match.NewFrame(), view.Options{Follow: []int{5, 6, 7, 4}[:views], Scale: 1, Unhurried: !slowed}
	return nil
}

func (r *race) Update() error {
	for ; r.match != nil && r.skipped >= 0; r.skipped-- {
		if err := r.match.Step(&r.frame); err != nil {
			return err
		}
		if r.skipped > 0 {
			continue
		}
		for _, event := range r.match.Events() {
			r.view.Event(event)
		}
	}
	r.skipped = 0
	return nil
}

func (r *race) Draw(screen *ebiten.Image) {
	if r.match != nil {
		r.view.Show(sim.Game.State(r.match), int(r.match.Tick()), false)
		r.view.Draw(screen, 1)
	}
}

func (*race) Layout(width, height int) (int, int) { return width, height }
