package sim

import (
	"cmp"
	"math"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

var (
	flatOut  = input.Input{Throttle: input.Full}
	hopLeft  = input.Input{Throttle: input.Full, Steer: input.FullLeft, Buttons: input.Hop}
	holdItem = input.Input{Buttons: input.Item}
)

func num(f float64) fixed.Num { return fixed.FromFloat(f) }

// provingGround is a stadium of two 600 m straights and two 200 m bends. From 150 m before the line to 450 m after
// it, X is progress and Y is offset. The asphalt ends 40 m from the middle, the kerb at 44 m, and the walls stand
// at 56 m, behind grass on the left and sand on the right.
func provingGround() *track.Track {
	const radius = 200 / math.Pi
	t := &track.Track{Info: track.Info{ID: "proving-ground", Name: "Proving Ground"}, Sectors: [2]fixed.Num{num(500), num(1000)}}
	for along := 150.0; along < 1750; along += 2 {
		half := math.Mod(along, 800)
		x, y := half-300, -radius
		if half > 600 {
			sin, cos := math.Sincos((half - 600) / radius)
			x, y = 300+radius*sin, -radius*cos
		}
		if along >= 800 && along < 1600 {
			x, y = -x, -y
		}
		t.Stations = append(t.Stations, track.Station{Pos: fixed.VecFromFloat(x+150, y+radius), Edges: [2]track.Edge{
			track.Left:  {Road: num(40), Kerb: num(44), Wall: num(56), Runoff: track.Grass},
			track.Right: {Road: num(40), Kerb: num(44), Wall: num(56), Runoff: track.Sand},
		}})
	}
	for i := range 12 {
		t.Checkpoints = append(t.Checkpoints, fixed.FromInt(130*i))
	}
	for slot := range 8 {
		t.Grid = append(t.Grid, track.Place{Progress: fixed.FromInt(1594 - 4*slot), Offset: fixed.FromInt(slot%2*6 - 3)})
	}
	return t
}

// withFeature puts a feature on the proving ground.
func withFeature(kind track.FeatureKind, progress, offset, halfLength, halfWidth float64) func(*track.Track) {
	return func(t *track.Track) {
		*t.Features(kind) = append(*t.Features(kind), track.Feature{
			Place:      track.Place{Progress: num(progress), Offset: num(offset)},
			HalfLength: num(halfLength), HalfWidth: num(halfWidth), Rise: metre,
		})
	}
}

// withPit puts a pit lane on the right of the proving ground, with its wall from 240 m to 380 m.
func withPit(t *track.Track) {
	t.Pit = track.Pit{
		Side: track.Right, Fork: num(200), Entry: num(240), Exit: num(380), Merge: num(420),
		Wall: num(-45), Lane: num(-49), Limit: num(14),
	}
	for box := range 8 {
		t.Pit.Boxes = append(t.Pit.Boxes, track.Place{Progress: fixed.FromInt(280 + 8*box), Offset: num(-53)})
	}
	for i := 100; i < 210; i++ {
		t.Stations[i].Edges[track.Right].Runoff = track.Asphalt
	}
}

// rig is a race that a test can reach into.
type rig struct {
	*State
	*Course
	tb     testing.TB
	match  *core.Match
	frame  core.PackedFrame
	events []core.Event
}

// newRace starts a race in which every seat is empty.
func newRace(tb testing.TB, seed uint64, seats int, setup Setup, assets ...[]byte) *rig {
	tb.Helper()
	spec, err := Game.Spec(seed, seats, setup, assets...)
	if err != nil {
		tb.Fatal(err)
	}
	match, err := Game.Start(spec)
	if err != nil {
		tb.Fatal(err)
	}
	return &rig{State: Game.State(match), Course: CourseOf(match), tb: tb, match: match, frame: match.NewFrame()}
}

// onGrid starts a race of humans on the proving ground, with bots only if the setup asks for a field.
func onGrid(tb testing.TB, humans int, setup Setup, edits ...func(*track.Track)) *rig {
	tb.Helper()
	ground := provingGround()
	for _, edit := range edits {
		edit(ground)
	}
	compiled := track.Encode(ground)
	setup.CustomTrack, setup.Field = core.AssetIDOf(compiled), max(setup.Field, uint8(humans))
	r := newRace(tb, 1, humans, setup, compiled)
	r.frame.Marks = core.AllPresent(humans)
	return r
}

// underWay is onGrid, just after Go.
func underWay(tb testing.TB, humans int, setup Setup, edits ...func(*track.Track)) *rig {
	tb.Helper()
	r := onGrid(tb, humans, setup, edits...)
	r.run(5 * second)
	r.events = nil
	return r
}

// under runs the race again up to this tick, with no controls touched, under another revision.
func (r *rig) under(revision core.Revision) *rig {
	r.tb.Helper()
	spec := r.match.Spec()
	spec.Revision = revision
	match, err := Game.Start(spec)
	if err != nil {
		r.tb.Fatal(err)
	}
	again := &rig{State: Game.State(match), Course: CourseOf(match), tb: r.tb, match: match, frame: r.frame}
	again.run(int(r.Tick))
	return again
}

// runOut returns the true results.
func (r *rig) runOut() []Result {
	r.tb.Helper()
	last, err := RunOut(r.match)
	if err != nil {
		r.tb.Fatal(err)
	}
	return last.Results()
}

// command steps one tick in which a seat sends a command.
func (r *rig) command(seat uint8, data []byte, inputs ...input.Input) {
	r.tb.Helper()
	r.frame.Commands = []core.Command{{Seat: seat, Data: data}}
	r.run(1, inputs...)
	r.frame.Commands = nil
}

// place puts a kart somewhere at a speed, as if it had driven there.
func (r *rig) place(i int, distance, offset, speed float64) kart {
	k := r.kart(i)
	r.put(k.Racer, num(distance), 0)
	k.Position = r.positionAt(r.Track.Spot(num(distance), num(offset)))
	k.Speed, k.dir, k.Surface = num(speed), k.Heading.Unit(), r.Track.Surface(k.Spot)
	return k
}

// run steps with the first seats holding these inputs, and the rest none.
func (r *rig) run(ticks int, inputs ...input.Input) {
	r.tb.Helper()
	clear(r.frame.Inputs)
	for seat, in := range inputs {
		packed := Game.Pack(in)
		copy(r.frame.Inputs[4*seat:], packed[:4])
	}
	for range ticks {
		if err := r.match.Step(&r.frame); err != nil {
			r.tb.Fatal(err)
		}
		r.events = append(r.events, r.match.Events()...)
	}
}

// until steps until done, and returns how many ticks that took.
func (r *rig) until(done func() bool, inputs ...input.Input) int {
	r.tb.Helper()
	for ticks := range 20 * 60 * second {
		if done() {
			return ticks
		}
		r.run(1, inputs...)
	}
	r.tb.Fatal("what the test waits for never happened")
	return 0
}

// fire gives the first kart an item and presses the button.
func (r *rig) fire(item Item) {
	r.Karts[0].Item = item
	r.run(1, holdItem)
}

func (r *rig) count(kind core.EventKind) int {
	count := 0
	for _, event := range r.events {
		if event.Kind == kind {
			count++
		}
	}
	return count
}

func (r *rig) saw(kind core.EventKind) func() bool {
	before := r.count(kind)
	return func() bool { return r.count(kind) > before }
}

// shared lets a test call the rules directly.
func (r *rig) shared() *kartRace {
	return &kartRace{race{r.State, r.Course, new(core.Frame[input.Input])}, r.karts()}
}

func equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func about(tb testing.TB, what string, got fixed.Num, want, tolerance float64) {
	tb.Helper()
	if math.Abs(got.Float()-want) > tolerance {
		tb.Errorf("%s: got %v, want %v within %v", what, got, want, tolerance)
	}
}

func below[T cmp.Ordered](tb testing.TB, what string, less, more T) {
	tb.Helper()
	if less >= more {
		tb.Errorf("%s: %v is not below %v", what, less, more)
	}
}
