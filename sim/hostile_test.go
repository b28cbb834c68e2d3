package sim

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// hostileInput returns controls that, held for long, end in a wall.
func hostileInput(draws *rand.Rand) input.Input {
	in := input.Input{Steer: int8(draws.Uint32()), Throttle: input.Full, Buttons: input.Buttons(draws.Uint32())}
	switch draws.IntN(6) {
	case 0:
		in.Throttle, in.Brake = uint8(draws.Uint32()), uint8(draws.Uint32())
	case 1:
		in.Throttle, in.Brake = 0, input.Full
	case 2:
		in.Steer = math.MinInt8
	case 3:
		in.Steer = 0
	}
	return in
}

func fullBoost(k kart) {
	k.Speed, k.Coins, k.Boost, k.BoostGain, k.Star, k.Slipstream = 57*perSecond, 10, 90, percent(40), 90, 60
}

// wallsCrossed reports whether a step in the world cuts a wall near a station. It works in floats from the
// track's own points, and shares nothing with the way that the rules hold a kart in.
func wallsCrossed(t *track.Track, station int32, from, to fixed.Vec) bool {
	side := func(a, b, p fixed.Vec) float64 {
		return (b.X-a.X).Float()*(p.Y-a.Y).Float() - (b.Y-a.Y).Float()*(p.X-a.X).Float()
	}
	cuts := func(a, b fixed.Vec) bool {
		return side(a, b, from)*side(a, b, to) < 0 && side(from, to, a)*side(from, to, b) <= 0
	}
	for step := -6; step <= 6; step++ {
		at := fixed.Num(int(station)+step) * track.Spacing
		a, b := t.At(at), t.At(at+track.Spacing)
		for hand := range track.Right + 1 {
			if cuts(a.Point(hand.Offset(a.Edges[hand].Wall)), b.Point(hand.Offset(b.Edges[hand].Wall))) {
				return true
			}
		}
		// A kart that meets the end of the pit wall glances off it, so the end segments do not count.
		if t.At(at-track.Spacing).Flags&a.Flags&b.Flags&track.PitWall != 0 && cuts(a.Point(t.Pit.Wall), b.Point(t.Pit.Wall)) {
			return true
		}
	}
	return false
}

// checkMove holds one tick of one kart to what must always be so.
func (r *rig) checkMove(before, after *Racer) error {
	t := r.Track
	switch {
	case wallsCrossed(t, before.Station, before.Pos, after.Pos):
		return errors.New("it went through a wall")
	case after.Pos.Sub(before.Pos).Len() > 3*metre:
		return errors.New("it jumped")
	case after.Speed.Abs() > 62*perSecond || after.Vel.Len() > 70*perSecond || after.Air < 0 || after.Air > 10*metre:
		return errors.New("a number is out of range")
	case t.Wrap(after.Distance) != after.Progress || t.World(after.Spot).Sub(after.Pos).Len() > metre/4:
		return errors.New("its progress is not where it is")
	case after.Checkpoints > before.Checkpoints+1:
		return errors.New("it skipped a checkpoint")
	case after.Checkpoints > before.Checkpoints &&
		!t.Between(t.Checkpoints[int(before.Checkpoints)%len(t.Checkpoints)], t.Wrap(before.Progress+1), t.Wrap(after.Progress+1)):
		return errors.New("it was given a checkpoint that it did not cross")
	}
	return nil
}

func (r *rig) runChecked(seed int, inputs ...input.Input) {
	r.tb.Helper()
	before := [MaxKarts]Racer(r.Racers)
	r.run(1, inputs...)
	for i := range r.Racers {
		if err := r.checkMove(&before[i], &r.Racers[i]); err != nil {
			r.tb.Fatalf("seed %d, tick %d, racer %d: %v\nfrom %+v\nto   %+v", seed, r.Tick, i, err, before[i], r.Racers[i])
		}
	}
}

// scattered starts eight humans anywhere on any built-in track.
func scattered(t *testing.T, seed int, draws *rand.Rand) *rig {
	t.Helper()
	setup, tracks := seededSetup(seed), track.Builtins()
	if seed%3 == 2 {
		setup.Track = tracks[seed/3%len(tracks)].ID
	}
	r := newRace(t, uint64(seed), MaxKarts, setup)
	r.frame.Marks = core.AllPresent(MaxKarts)
	r.run(5 * second)
	for i := range r.Racers {
		r.scatter(i, draws)
	}
	r.run(1)
	return r
}

func TestHostileDrivingBreaksNothing(t *testing.T) {
	for seed := range *seeds {
		draws := rand.New(rand.NewPCG(uint64(seed), 2))
		r := scattered(t, seed, draws)
		var inputs [MaxKarts]input.Input
		for range 30 * second {
			for i := range inputs {
				switch k := r.kart(i); draws.IntN(200) {
				case 0, 1, 2, 3:
					inputs[i] = hostileInput(draws)
				case 4:
					fullBoost(k)
					k.Heading = fixed.Angle(draws.Uint32())
				case 5:
					k.Item = Item(1 + draws.IntN(5))
				}
			}
			r.runChecked(seed, inputs[:]...)
		}
		below(t, "walls hit", 20, r.count(EventWall))
		equal(t, "respawns", r.count(EventRespawn), 0)
	}
}

// After a full boost into whatever lies ahead, the throttle and a little steering always get a kart away.
func TestNoKartIsPinned(t *testing.T) {
	for seed := range *seeds * 4 {
		r := scattered(t, seed, rand.New(rand.NewPCG(uint64(seed), 3)))
		var inputs [MaxKarts]input.Input
		for i := range inputs {
			fullBoost(r.kart(i))
			inputs[i] = flatOut
		}
		for range second {
			r.runChecked(seed, inputs[:]...)
		}
		crashed := [MaxKarts]Racer(r.Racers)
		var furthest [MaxKarts]fixed.Num
		for tick := range 8 * second {
			for i := range inputs {
				inputs[i].Steer = int8(tick/second%3-1) * input.FullRight
				furthest[i] = max(furthest[i], r.Racers[i].Pos.Sub(crashed[i].Pos).Len())
			}
			r.run(1, inputs[:]...)
		}
		below(t, fmt.Sprint("seed ", seed), 8*metre, slices.Min(furthest[:]))
	}
}
