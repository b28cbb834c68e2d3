package smooth_test

import (
	"math"
	"slices"
	"testing"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/core"
)

var game = clienttest.Game

// walker follows seat 0, who turns a radian with each step and is there only while no letter has come.
type walker struct {
	*smooth.Tracker
	shot smooth.Shot
}

func newWalker() *walker {
	tracker := smooth.Track(game, func(s *clienttest.State, put func(core.ID, smooth.Pose)) {
		if s.Letters == 0 {
			put(7, smooth.Pose{X: float64(s.Walked[0]), Angle: math.Mod(float64(s.Walked[0]), 2*math.Pi)})
		}
	})
	return &walker{tracker, smooth.Shot{Match: clienttest.Start(2), Previous: clienttest.Start(2)}}
}

// show draws a moment, in ticks, of a walk of one step a tick from a place.
func (w *walker) show(t testing.TB, ticks float64, from int32) smooth.Pose {
	frame := w.shot.Match.NewFrame()
	for float64(w.shot.Match.Tick()) < ticks {
		if err := w.shot.Match.Step(&frame); err != nil {
			t.Fatal(err)
		}
	}
	tick := int32(w.shot.Match.Tick())
	game.State(w.shot.Previous).Walked[0], game.State(w.shot.Match).Walked[0] = from+tick-1, from+tick
	w.shot.Fraction = smooth.FractionAt(ticks)
	w.Update(&w.shot)
	w.shot.Shown()
	return w.At(7)
}

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func TestMotionIsEvenAtAnyRefreshRate(t *testing.T) {
	for _, rate := range []float64{24, 60, 144} {
		w := newWalker()
		for frame := 1.0; frame < rate; frame++ {
			ticks := frame * 60 / rate
			if pose := w.show(t, ticks, 0); !near(pose.X, ticks) || !near(math.Sin(pose.Angle), math.Sin(ticks)) {
				t.Fatalf("at %v Hz, tick %v is drawn at %+v", rate, ticks, pose)
			}
		}
	}
}

func TestARewindsJumpIsEasedAway(t *testing.T) {
	w := newWalker()
	last := w.show(t, 10, 0).X
	w.shot.Rewound = true
	for ticks := 10.5; ticks < 60; ticks += 0.5 {
		x := w.show(t, ticks, 20).X
		if x < last || x > last+0.5+2 {
			t.Fatalf("at tick %v it leapt from %v to %v", ticks, last, x)
		}
		last = x
	}
	if math.Abs(last-79.5) > 0.01 {
		t.Errorf("it ends at %v, and not where the state has it", last)
	}
}

func TestWhatCannotBeEasedAppearsInItsPlace(t *testing.T) {
	for name, change := range map[string]func(*walker){
		"a jump":     func(w *walker) { w.shot.Jumped = true },
		"a teleport": func(w *walker) { w.Teleport = 5 },
		"a return": func(w *walker) {
			game.State(w.shot.Match).Letters = 1
			if w.Update(&w.shot); w.At(7) != (smooth.Pose{}) {
				t.Errorf("a thing that has gone is at %+v", w.At(7))
			}
			game.State(w.shot.Match).Letters = 0
		},
	} {
		w := newWalker()
		w.show(t, 10, 0)
		w.shot.Rewound = true
		change(w)
		if x := w.show(t, 11, 20).X; x != 31 {
			t.Errorf("after %s it is at %v", name, x)
		}
	}
}

func TestAnUpdateAllocatesNothing(t *testing.T) {
	w := newWalker()
	w.show(t, 10, 0)
	if allocations := testing.AllocsPerRun(100, func() { w.Update(&w.shot) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func BenchmarkAThousandThings(b *testing.B) {
	tracker := smooth.Track(game, func(_ *clienttest.State, put func(core.ID, smooth.Pose)) {
		for id := range core.ID(1000) {
			put(id, smooth.Pose{X: float64(id)})
		}
	})
	shot := smooth.Shot{Match: clienttest.Start(2), Rewound: true}
	for b.Loop() {
		tracker.Update(&shot)
	}
}

func TestAnEventThatIsCancelledUnseenIsNeverShown(t *testing.T) {
	seen, unseen, kept := core.Event{Key: 1}, core.Event{Key: 2}, core.Event{Key: 3}
	var shot smooth.Shot
	shot.Tell(seen)
	shot.Shown()
	shot.Tell(unseen, kept)
	shot.Cancel(seen)
	shot.Cancel(unseen)
	if !slices.Equal(shot.Events, []core.Event{kept}) || !slices.Equal(shot.Cancelled, []core.Event{seen}) {
		t.Errorf("events %v, cancelled %v", shot.Events, shot.Cancelled)
	}
}
