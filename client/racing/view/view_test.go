package view

import (
	"image"
	"math"
	"testing"

	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim"
)

func racing(t *testing.T) *rig {
	r := newRig(t, sim.Setup{Track: "oval", Bots: sim.Ace})
	r.step(7 * sim.TickRate)
	r.build(1)
	r.step(1)
	r.build(1)
	return r
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	for _, setup := range []sim.Setup{
		{Track: "harbour", Bots: sim.Ace, Laps: 2, Tyres: true, Rain: true},
		{Track: "esses", Class: sim.CircuitClass, Bots: sim.Ace, Laps: 2},
		{Track: "horseshoe", Class: sim.CircuitClass, Bots: sim.Ace, Laps: 9, Rain: true, RaceControl: true, Compounds: true, ManualGears: true, BatteryModes: true},
	} {
		r := newRig(t, setup)
		r.Options = Options{Follow: []int{0, 3, 5}, RacingLine: true, Inputs: true, Link: LinkGood, Mirrors: [MaxViews]Mirror{MirrorOn}}
		r.step(40 * sim.TickRate)
		frame := func() {
			r.step(2)
			if setup.RaceControl {
				r.showEverything()
			}
			r.build(0.5)
		}
		// The first frames size the buffers.
		for range 30 {
			frame()
		}
		if n := testing.AllocsPerRun(60, frame); n != 0 {
			t.Errorf("%s: %v allocations in a frame", setup.Track, n)
		}
	}
}

func TestWholeRaceDrawsSoundNumbersAndChangesNothing(t *testing.T) {
	r := newRig(t, sim.Setup{Track: "fairground", Bots: sim.Pro, Laps: 2, Tyres: true, Rain: true})
	for frame := 0; !r.match.Over(); frame++ {
		r.step(41)
		r.Options = Options{Camera: Camera(frame % 6), Follow: []int{frame % 8, -1, 99, 2, 3}[:frame%7%6], Touch: frame%2 == 0, ReducedMotion: frame%5 == 0}
		before := r.match.Checksum()
		r.build([]float64{0, 0.3, 1, 7, math.NaN()}[frame%5])
		if r.match.Checksum() != before {
			t.Fatalf("drawing changed the state at tick %d", r.match.Tick())
		}
		for _, p := range r.screen.pictures[:r.screen.count] {
			for _, v := range append(p.Vertices, r.panel.Vertices...) {
				if sum := float64(v.DstX + v.DstY + v.ColorR + v.ColorG + v.ColorB + v.ColorA); math.IsNaN(sum) || math.IsInf(sum, 0) {
					t.Fatalf("tick %d with %+v has the vertex %+v", r.match.Tick(), r.Options, v)
				}
			}
		}
	}
}

func TestPartsTileAnyScreen(t *testing.T) {
	r := racing(t)
	for _, screen := range []image.Rectangle{image.Rect(0, 0, 1, 1), image.Rect(0, 0, 3, 2000), image.Rect(0, 0, 1279, 719)} {
		for _, count := range []int{1, 2, 4} {
			r.Options.Follow = make([]int, count)
			r.advance(screen, 1)
			r.compose(screen, 1)
			area := 0
			for _, p := range r.ports[:count] {
				area += p.bounds.Intersect(screen).Dx() * p.bounds.Intersect(screen).Dy()
			}
			if area != screen.Dx()*screen.Dy() {
				t.Errorf("%d parts cover %d pixels of %v", count, area, screen)
			}
		}
	}
}

func position(r *sim.Racer) [2]float32 { return [2]float32{world.Float(r.Pos.X), world.Float(r.Pos.Y)} }

func apart(r *field.Racer, p [2]float32) float64 {
	return math.Hypot(float64(r.At.X-p[0]), float64(r.At.Y-p[1]))
}

func TestRacersMoveBetweenTicks(t *testing.T) {
	r := racing(t)
	from := position(&r.state().Racers[0])
	r.step(1)
	to := position(&r.state().Racers[0])
	for _, fraction := range []float32{0, 0.25, 1} {
		r.build(float64(fraction))
		want := [2]float32{from[0] + (to[0]-from[0])*fraction, from[1] + (to[1]-from[1])*fraction}
		if gap := apart(&r.field.Racers[0], want); gap > 0.001 || from == to {
			t.Errorf("at %v of a tick the racer is %v m from its place between %v and %v", fraction, gap, from, to)
		}
	}
}

func TestCorrectionIsSmoothedAwayInATenthOfASecond(t *testing.T) {
	for _, jumped := range []bool{false, true} {
		r := racing(t)
		racer := &r.state().Racers[0]
		seen := position(racer)
		racer.Pos.Y += fixed.One
		if jumped {
			r.Jump()
		}
		r.Show(r.state(), int(r.match.Tick()), true)
		r.build(1)
		if moved := apart(&r.field.Racers[0], seen); (moved > 0.99) != jumped || (moved < 0.01) == jumped {
			t.Errorf("jumped %v: a correction of a metre moved the racer %v m at once", jumped, moved)
		}
		for tick := 1; tick <= sim.TickRate/10 && !jumped; tick++ {
			r.step(1)
			r.build(1)
			if left, want := apart(&r.field.Racers[0], position(racer)), 1-float64(tick)/6; math.Abs(left-want) > 0.01 {
				t.Errorf("%d ticks after the correction %v m of it is left, want %v", tick, left, want)
			}
		}
	}
}

func TestEventShowsOnceAndCanBeTakenBack(t *testing.T) {
	r := racing(t)
	r.Jump()
	horn := core.Event{Kind: sim.EventItem, Key: 200, Values: [2]int32{int32(sim.ItemHorn)}}
	made := func(e core.Event) int {
		before := r.effects.Count()
		r.Event(e)
		r.build(1)
		return r.effects.Count() - before
	}
	if made(horn) == 0 {
		t.Fatal("a horn shows nothing")
	}
	r.Cancel(horn)
	if r.build(1); r.effects.Count() != 0 {
		t.Errorf("%d particles outlive their cancelled event", r.effects.Count())
	}
	if horn.Tick++; made(horn) != 0 {
		t.Error("a horn that a rewind moved is shown again")
	}
	if horn.Key++; made(horn) == 0 {
		t.Error("the next horn is not shown")
	}
}

func TestMirrorFollowsItsSwitch(t *testing.T) {
	r := newRig(t, sim.Setup{Track: "oval", Bots: sim.Ace})
	r.step(10 * sim.TickRate)
	order := r.state().Order
	for _, c := range []struct {
		racer  uint8
		mirror Mirror
		want   bool
	}{{order[7], MirrorAuto, false}, {order[2], MirrorAuto, true}, {order[2], MirrorOff, false}, {order[7], MirrorOn, true}} {
		r.Options = Options{Follow: []int{int(c.racer)}, Mirrors: [MaxViews]Mirror{c.mirror}}
		if r.build(1); (r.screen.count == 2) != c.want {
			t.Errorf("%+v: there are %d pictures", c, r.screen.count)
		}
	}
}
