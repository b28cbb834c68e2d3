package sim

import (
	"math/rand/v2"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// spoil makes one change that no builder would, with figures at the ends of what a file can hold.
func spoil(t *track.Track, draws *rand.Rand) {
	upTo := func(most fixed.Num) fixed.Num {
		return [...]fixed.Num{0, most, fixed.Num(draws.Int64N(int64(most) + 1))}[draws.IntN(3)]
	}
	across := func(progress fixed.Num) fixed.Num {
		side := track.Side(draws.IntN(2))
		return side.Offset(upTo(t.At(progress).Edges[side].Wall - metre/100))
	}
	switch draws.IntN(8) {
	case 0, 1:
		kind, progress := track.FeatureKind(draws.IntN(int(track.FeatureKinds))), upTo(t.Length-metre)
		*t.Features(kind) = nil
		for range kind.Limit() {
			*t.Features(kind) = append(*t.Features(kind), track.Feature{
				Place:      track.Place{Progress: progress, Offset: across(progress)},
				HalfLength: max(upTo(30*metre), metre/8), HalfWidth: max(upTo(track.MaxWall), metre/8), Rise: upTo(3 * metre),
			})
		}
	case 2:
		progress := t.Length - metre/100 - upTo(t.Length-t.Checkpoints[len(t.Checkpoints)-1]-metre)
		for i := range t.Grid {
			t.Grid[i] = track.Place{Progress: progress, Offset: across(progress)}
		}
	case 3:
		for i := range t.Stations {
			s := &t.Stations[i]
			s.Line = track.Side(i % 2).Offset(upTo(s.Edges[i%2].Kerb - metre/100))
		}
	case 4:
		for i := range t.Stations {
			t.Stations[i].Height = fixed.Num(i%2) * metre * 59 / 100
		}
	case 5:
		narrowest := track.Edge{Road: track.MinRoad, Kerb: track.MinRoad, Wall: track.MinRoad}
		for i := range t.Stations {
			t.Stations[i].Edges, t.Stations[i].Line = [2]track.Edge{narrowest, narrowest}, 0
		}
		for i := range t.Grid {
			t.Grid[i].Offset = 0
		}
		for kind := range track.FeatureKinds {
			*t.Features(kind) = nil
		}
		t.Pit = track.Pit{}
	case 6:
		for i := range t.Pit.Boxes {
			progress := t.Wrap(t.Pit.Entry + upTo(t.Wrap(t.Pit.Exit-t.Pit.Entry)-metre/100))
			t.Pit.Boxes[i] = track.Place{Progress: progress, Offset: t.Pit.Side.Offset(t.At(progress).Edges[t.Pit.Side].Wall)}
		}
		t.Pit.Limit = max(upTo(50*perSecond), 5*perSecond)
	case 7:
		// As many checkpoints as may be stand 4 m apart, and so do the sectors.
		for i := range t.Checkpoints[:len(t.Checkpoints)-3] {
			t.Checkpoints[i] = 4 * metre * fixed.Num(i)
		}
		for i := range 3 {
			t.Checkpoints[len(t.Checkpoints)-3+i] = t.Length * fixed.Num(i+1) / 4
		}
		t.Sectors = [2]fixed.Num{metre / 100, metre / 50}
	}
}

// A replay or an upload may carry any track that passes track.Decode. It need not be fit to race on, but the
// rules must not panic on it, nor let a number run away.
func TestHostileTracksBreakNothing(t *testing.T) {
	for seed := range *seeds {
		draws := rand.New(rand.NewPCG(uint64(seed), 4))
		spoilt, err := track.Builtin([]string{"oval", "harbour", "airfield", "esses"}[seed%4])
		var compiled []byte
		for kept := 0; err == nil && kept < 4; {
			next, _ := track.Decode(track.Encode(spoilt))
			spoil(next, draws)
			if decoded, refusal := track.Decode(track.Encode(next)); refusal == nil {
				spoilt, compiled, kept = decoded, track.Encode(next), kept+1
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		setup := seededSetup(seed)
		setup.CustomTrack, setup.Bots, setup.Class = core.AssetIDOf(compiled), BotLevel(seed%3), Class(seed/4%2)
		if setup.Class == CircuitClass {
			setup.Session, setup.Vehicle, setup.Reset = Session(draws.IntN(3)), Vehicle(draws.IntN(int(VehicleCount))), draws.IntN(2) == 0
		}
		r := newRace(t, uint64(seed), 4, setup, compiled)
		r.frame.Marks = core.AllPresent(4)
		for range 90 {
			r.run(second, hostileInput(draws), hostileInput(draws), flatOut, input.Input{Brake: input.Full})
			for i := range r.Racers {
				if racer := &r.Racers[i]; racer.Speed.Abs() > 150*perSecond || racer.Air.Abs() > 100*metre {
					t.Fatalf("seed %d, tick %d: a number of racer %d has run away: %+v", seed, r.Tick, i, *racer)
				}
			}
		}
	}
}
