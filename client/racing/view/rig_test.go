package view

import (
	"image"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

var testScreen = image.Rect(0, 0, 1280, 720)

// rig is a race of bots and a view of it. It builds frames without sending them to a graphics card.
type rig struct {
	*View
	tb    testing.TB
	match *core.Match
	frame core.PackedFrame
}

// start opens a match and a view of it, whose scenery is not built yet.
func start(tb testing.TB, seed uint64, setup sim.Setup, assets ...[]byte) (*core.Match, *View) {
	tb.Helper()
	spec, err := sim.Game.Spec(seed, 1, setup, assets...)
	if err != nil {
		tb.Fatal(err)
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		tb.Fatal(err)
	}
	v, err := New(Config{Match: match})
	if err != nil {
		tb.Fatal(err)
	}
	return match, v
}

func newRig(tb testing.TB, setup sim.Setup, assets ...[]byte) *rig {
	tb.Helper()
	match, v := start(tb, 1, setup, assets...)
	tb.Cleanup(v.Close)
	v.Prepare(time.Hour)
	return &rig{View: v, tb: tb, match: match, frame: match.NewFrame()}
}

func (r *rig) state() *sim.State { return sim.Game.State(r.match) }

// step runs some ticks, and shows the last of them.
func (r *rig) step(ticks int) {
	for range ticks {
		if err := r.match.Step(&r.frame); err != nil {
			r.tb.Fatal(err)
		}
		for _, event := range r.match.Events() {
			r.Event(event)
		}
	}
	r.Show(r.state(), int(r.match.Tick()), false)
}

// build makes a frame, and returns how many vertices it has.
func (r *rig) build(fraction float64) (vertices int) {
	r.advance(testScreen, fraction)
	r.compose(testScreen, 1)
	for i := range r.screen.count {
		vertices += len(r.screen.pictures[i].Vertices)
	}
	return vertices + len(r.panel.Vertices)
}
