package sim

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/sim/trackbuild"
)

var (
	carSeeds   = flag.Int("car-seeds", 1, "how many seeds the circuit bots race on each track")
	carFolder  = flag.String("circuits", "", "a folder of GeoJSON circuits for the circuit bots to race on as well")
	carVehicle = flag.String("vehicle", "formula", "what the circuit bots race on each track")
)

// venue is a track to race on: a built-in one, or an asset.
type venue struct {
	name   string
	assets [][]byte
}

func (v venue) race(tb testing.TB, seed uint64, setup Setup) *rig {
	tb.Helper()
	setup.Class = CircuitClass
	if setup.Track = v.name; v.assets != nil {
		setup.Track, setup.CustomTrack = "", core.AssetIDOf(v.assets[0])
	}
	return newRace(tb, seed, 1, setup, v.assets...)
}

func venues(tb testing.TB) []venue {
	tb.Helper()
	var all []venue
	for _, info := range track.Builtins() {
		if info.Class == track.Circuit {
			all = append(all, venue{name: info.ID})
		}
	}
	if *carFolder == "" {
		return all
	}
	paths, _ := filepath.Glob(filepath.Join(*carFolder, "*.geojson"))
	if len(paths) == 0 {
		tb.Fatalf("%s holds no GeoJSON", *carFolder)
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		built, err := trackbuild.Build(source, trackbuild.Options{})
		if err != nil {
			tb.Fatal(err)
		}
		all = append(all, venue{strings.TrimSuffix(filepath.Base(path), ".geojson"), [][]byte{built.File}})
	}
	return all
}

// tally sums up races of bots.
type tally struct {
	starters, finishers, passes, walls, bumps, damage, resets, stops int
	// worstGap is the most by which a race's best lap missed the solved lap, and meanGap the mean over every car's best.
	worstGap, meanGap, leastGap float64
}

func (y *tally) add(r *rig) {
	for !r.match.Over() {
		r.run(second)
	}
	solved, best := r.SolvedLap(0).Float()*second, 1.0
	for _, result := range r.Results() {
		y.starters++
		y.stops += result.Stops
		if result.Finished {
			gap := float64(result.BestLapTicks)/solved - 1
			y.finishers++
			y.meanGap += (gap - y.meanGap) / float64(y.finishers)
			best = min(best, gap)
		}
	}
	y.worstGap, y.leastGap = max(y.worstGap, best), min(y.leastGap, best)
	y.passes += placesGained(r)
	y.walls += r.count(EventWall)
	y.bumps += r.count(EventBump)
	y.damage += r.count(EventDamage)
	y.resets += r.count(EventRespawn)
}

// placesGained counts the places that cars gained from one lap's end to the next, which leaves out the start and any
// pass that did not stick.
func placesGained(r *rig) int {
	gained := 0
	for i := range r.Racers {
		laps := r.LapsDone(i)
		for n := 1; n < len(laps); n++ {
			gained += max(int(laps[n-1].Place)-int(laps[n].Place), 0)
		}
	}
	return gained
}

func (y *tally) String() string {
	return fmt.Sprintf("%d/%d finish, best lap %+.1f%% (each car's %+.1f%%), %d passes, %d walls, %d bumps, %d damage, %d resets, %d stops",
		y.finishers, y.starters, 100*y.worstGap, 100*y.meanGap, y.passes, y.walls, y.bumps, y.damage, y.resets, y.stops)
}

func TestAceCarsRaceEveryCircuit(t *testing.T) {
	setup := Setup{Bots: Ace, Laps: 3}
	if err := setup.Vehicle.UnmarshalText([]byte(*carVehicle)); err != nil {
		t.Fatal(err)
	}
	for _, v := range venues(t) {
		t.Run(v.name, func(t *testing.T) {
			var sum tally
			for seed := range uint64(*carSeeds) {
				sum.add(v.race(t, seed, setup))
			}
			t.Log(&sum)
			if sum.finishers*100 < sum.starters*95 || sum.worstGap > 0.04 || sum.passes == 0 {
				t.Error("want 95% to finish, a best lap within 4% of the solved one, and passes")
			}
			if sum.leastGap < -0.01 {
				t.Errorf("a lap beat the solved one by %.1f%%, so a bot has grip that the solver lacks", -100*sum.leastGap)
			}
		})
	}
}

func TestBotsRaceEveryVehicleAtEveryLevel(t *testing.T) {
	for vehicle := range VehicleCount {
		var gaps [NoBots]float64
		for level := range NoBots {
			var sum tally
			sum.add(venue{name: "esses"}.race(t, 1, Setup{Vehicle: vehicle, Bots: level, Laps: 2, Field: 6, Assist: level == Pro}))
			t.Log(vehicle, level, &sum)
			equal(t, "finishers", sum.finishers, sum.starters)
			gaps[level] = sum.worstGap
		}
		below(t, "an ace's gap", gaps[Ace], 0.04)
		below(t, "an ace against a pro", gaps[Ace]+0.01, gaps[Pro])
		below(t, "a pro against a basic bot", gaps[Pro]+0.01, gaps[Basic])
	}
}

func TestCarBotsStopInALongWetRace(t *testing.T) {
	for _, v := range venues(t) {
		if v.name != "esses" && *carFolder == "" {
			continue
		}
		var sum tally
		r := v.race(t, 2, Setup{Bots: Ace, Laps: 9, Tyres: true, Rain: true})
		sum.add(r)
		t.Log(v.name, &sum)
		below(t, v.name+" finishers", 18, sum.finishers)
		for _, result := range r.Results() {
			if result.Finished && result.Stops == 0 {
				t.Errorf("%s: racer %d never stopped", v.name, result.Racer)
			}
		}
	}
}

func TestQuickerVehiclesComeThroughAMixedField(t *testing.T) {
	var sum tally
	r := venue{name: "causeway"}.race(t, 1, mixedField(Setup{Bots: Ace}))
	sum.add(r)
	t.Log(&sum)
	below(t, "finishers", 18, sum.finishers)
	for _, i := range r.Order[:4] {
		equal(t, "a leader's vehicle", r.Cars[i].Vehicle, Formula)
	}
}

func TestCarsRaceOnKartTracks(t *testing.T) {
	for _, id := range kartTracks() {
		var sum tally
		sum.add(venue{name: id}.race(t, 1, mixedField(Setup{Bots: Ace, Laps: 2})))
		t.Log(id, &sum)
		equal(t, id+" finishers", sum.finishers, sum.starters)
	}
}

func TestACarBotRecoversFromAnywhere(t *testing.T) {
	for vehicle := range VehicleCount {
		for degrees := 0.0; degrees < 360; degrees += 45 {
			r := venue{name: "fjord"}.race(t, 1, Setup{Vehicle: vehicle, Field: 1, Bots: Pro})
			r.run(6 * second)
			k := r.placeCar(0, 600, r.Track.At(600 * metre).Edges[track.Left].Wall.Float()*(0.9-degrees/400), 0, degrees)
			below(t, "ticks to get going", r.until(func() bool { return k.Distance > 700*metre && !k.offTrack() }), 20*second)
		}
	}
}
