package sim

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

var seeds = flag.Int("seeds", 24, "how many seeded races each test of whole races runs")

func kartTracks() []string {
	var ids []string
	for _, info := range track.Builtins() {
		if info.Class == track.Kart {
			ids = append(ids, info.ID)
		}
	}
	return ids
}

// seededSetup goes round the kart tracks, and draws the picks.
func seededSetup(seed int) Setup {
	tracks, draws := kartTracks(), core.NewRand(uint64(seed), 0)
	return Setup{
		Track: tracks[seed%len(tracks)], Laps: uint8(draws.Between(2, 5)), Bots: BotLevel(draws.Below(3)),
		Tyres: draws.Chance(1, 2), Rain: draws.Chance(1, 2), Ghost: draws.Chance(1, 4), FlyingStart: draws.Chance(1, 4),
	}
}

// Each seed is raced at all three levels.
func TestBotsFinishAndLevelsRank(t *testing.T) {
	var wins [NoBots]int
	for seed := range *seeds {
		setup := seededSetup(seed)
		var winner [NoBots]int
		for setup.Bots = range NoBots {
			r := newRace(t, uint64(seed), 1, setup)
			for !r.match.Over() {
				r.run(1)
			}
			what := fmt.Sprintf("seed %d on %s, %v", seed, setup.Track, setup.Bots)
			equal(t, what+": finishers", r.count(EventFinish), MaxKarts)
			equal(t, what+": stalls and respawns", r.count(EventStall)+r.count(EventRespawn), 0)
			equal(t, what+": wrong-way signs", r.count(EventWrongWay), 0)
			checkRadioCallsAreHeeded(t, what, r.events)
			winner[setup.Bots] = r.Results()[0].Ticks
		}
		for level := Pro; level <= Ace; level++ {
			if winner[level] < winner[level-1] {
				wins[level]++
			}
		}
	}
	t.Logf("of %d seeds, pro beat basic in %d and ace beat pro in %d", *seeds, wins[Pro], wins[Ace])
	if min(wins[Pro], wins[Ace])*10 < *seeds*9 {
		t.Error("a level wins under 90% of seeds")
	}
}

func checkRadioCallsAreHeeded(t *testing.T, what string, events []core.Event) {
	t.Helper()
	var lapsSinceCall [MaxKarts]int // from one, or zero with no call waiting
	for _, event := range events {
		if event.Subject == Nobody {
			continue
		}
		switch waiting := &lapsSinceCall[event.Subject]; {
		case event.Kind == EventRadioCall:
			*waiting = max(*waiting, 1)
		case event.Kind == EventPitStop:
			*waiting = 0
		case event.Kind == EventLap && *waiting > 0:
			if *waiting++; *waiting == 3 {
				t.Errorf("%s: racer %d drove past the pits on worn tyres before tick %d", what, event.Subject, event.Tick)
			}
		}
	}
}

// The solved lap knows nothing of coins or boosts, so an ace is held to it with those made worthless, and must
// beat it with them.
func TestALoneAceLapsWithin5PercentOfTheSolvedLap(t *testing.T) {
	for _, id := range kartTracks() {
		share := func(edit func(*kartClass)) fixed.Num {
			r := newRace(t, 1, 1, Setup{Track: id, Bots: Ace, Field: 1})
			edit(r.karts())
			r.until(r.match.Over)
			return fixed.Ratio(r.Racers[0].BestLap, second).Div(r.Track.LapTime)
		}
		bare := share(func(kc *kartClass) {
			kc.coinGain, kc.orange, kc.red, kc.pad, kc.item = 0, boost{}, boost{}, boost{}, boost{}
		})
		full := share(func(*kartClass) {})
		t.Logf("%s: %.3f of the solved lap bare, %.3f with coins and boosts", id, bare.Float(), full.Float())
		about(t, id+", bare", bare, 1, 0.05)
		below(t, id+", with coins and boosts", full, whole)
	}
}

func TestBotsRecoverFromAnywhere(t *testing.T) {
	for seed := range *seeds {
		setup, draws := seededSetup(seed), rand.New(rand.NewPCG(uint64(seed), 1))
		setup.Laps, setup.Tyres = 9, false
		r := newRace(t, uint64(seed), 1, setup)
		r.run(5 * second)
		var from [MaxKarts]fixed.Num
		for i := range r.Racers {
			from[i] = r.scatter(i, draws).Distance
		}
		r.run(25 * second)
		for i := range r.Racers {
			below(t, fmt.Sprintf("seed %d, racer %d", seed, i), from[i]+150*metre, r.Racers[i].Distance)
		}
	}
}

// scatter stands a kart anywhere between the walls, facing any way.
func (r *rig) scatter(i int, draws *rand.Rand) kart {
	spot := r.Track.Spot(fixed.Num(draws.Int64N(int64(r.Track.Length))), 0)
	low, high := r.Track.Walls(spot, num(draws.Float64()*40-20))
	k := r.place(i, spot.Progress.Float(), fixed.Lerp(low+metre, high-metre, num(draws.Float64())).Float(), 0)
	k.Heading = fixed.Angle(draws.Uint32())
	k.dir = k.Heading.Unit()
	return k
}

func TestAskingABotChangesNothingAndMatchesWhatItDoes(t *testing.T) {
	asked, alone := newRace(t, 1, 1, Setup{Bots: Ace, Laps: 1}), newRace(t, 1, 1, Setup{Bots: Ace, Laps: 1})
	for !alone.match.Over() {
		want := asked.BotInput(asked.State, 3)
		asked.run(1)
		alone.run(1)
		equal(t, "input", alone.Racers[3].Input, want)
	}
	equal(t, "checksum", asked.match.Checksum(), alone.match.Checksum())
}

func TestASnapshotHoldsTheWholeRace(t *testing.T) {
	setup := Setup{Track: "airfield", Bots: Ace, Tyres: true, Rain: true}
	whole, relayed := newRace(t, 1, 1, setup), newRace(t, 1, 1, setup)
	for !whole.match.Over() {
		fresh := newRace(t, 1, 1, setup)
		equal(t, "restore", fresh.match.Restore(relayed.match.AppendSnapshot(nil), relayed.match.Tick()), nil)
		relayed = fresh
		for range 599 {
			if !whole.match.Over() {
				whole.run(1)
				relayed.run(1)
			}
		}
		equal(t, "checksum", relayed.match.Checksum(), whole.match.Checksum())
	}
}

// The driver here has three keys and slow hands: it never brakes or drifts, and acts on what it saw 0.1 s ago.
func TestAClumsyKeyboardDriverGetsRound(t *testing.T) {
	for _, id := range kartTracks() {
		r := newRace(t, 1, 1, Setup{Track: id, Bots: NoBots})
		r.frame.Marks = core.AllPresent(1)
		r.karts().level.driftFrom = noLimit
		var seen [second / 10]int8
		for !r.match.Over() {
			slot := &seen[int(r.Tick)%len(seen)]
			r.run(1, input.Input{Steer: *slot, Throttle: input.Full * uint8(min(r.Phase, 1))})
			*slot = r.BotInput(r.State, 0).Steer / 64 * input.FullRight
		}
		share := fixed.Ratio(r.Results()[0].Ticks, 3*second).Div(r.Track.LapTime)
		t.Logf("%s: %.2f of the solved lap, %d walls", id, share.Float(), r.count(EventWall))
		about(t, id, share, 1.1, 0.2)
	}
}
