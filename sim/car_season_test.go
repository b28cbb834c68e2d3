package sim

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/input"
)

var longRaces = flag.Int("long-races", 2, "how many races of 15 laps to run with every pick on; some checks need 50")

// everyPick returns twenty rated cars on a drawn grid with every pick on, but for those that a seed turns off.
func everyPick(seed uint64) Setup {
	draws := core.NewRand(seed, 99)
	setup := Setup{
		Class: CircuitClass, Laps: 15, Bots: BotLevel(2 - seed%5/2), Rain: seed%2 == 1, Reset: seed%7 == 6, Assist: true,
		Tyres: true, RaceControl: true, Compounds: true, ManualGears: true, BatteryModes: true,
	}
	rating := func() uint8 { return uint8(draws.Between(1, MaxRating)) }
	var team Ratings
	for i := range uint8(MaxRacers) {
		if i%2 == 0 {
			team = Ratings{Power: rating(), Grip: rating(), Reliability: rating()}
		}
		team.Pace, team.Consistency, team.Racecraft = rating(), rating(), rating()
		setup.Drivers = append(setup.Drivers, Driver{Livery: i % LiveryCount, Ratings: team})
		setup.Grid = slices.Insert(setup.Grid, int(draws.Below(int32(i)+1)), i)
	}
	return setup
}

// longTally sums up long races.
type longTally struct {
	races, starters, finishers, penalties, warnings, safetyCars, punctures, stops, passes int
	retirements                                                                           map[Retirement]int
	// The longest that one yellow, one blue and one safety car lasted, in seconds.
	yellow, blue, safetyCar int
	// byMerit and byGrid sum the rank correlations of the finishers' order with their ratings and with the grid.
	byMerit, byGrid float64
	dryWins         map[input.Compound]int
}

func (y *longTally) add(r *rig) {
	var yellow [maxMarshalSectors]int
	var blue [MaxRacers]int
	var safetyCar int
	lasting := func(out bool, seconds, longest *int) {
		if *seconds++; !out {
			*seconds = 0
		}
		*longest = max(*longest, *seconds)
	}
	for !r.match.Over() {
		r.events = r.events[:0]
		r.run(second)
		y.penalties += r.count(EventPenalty)
		y.warnings += r.count(EventTrackLimits)
		y.punctures += r.count(EventPuncture)
		for sector := range yellow {
			lasting(r.Control.Yellow>>sector&1 != 0, &yellow[sector], &y.yellow)
		}
		for i := range r.Cars {
			lasting(r.Cars[i].Flag == BlueFlag, &blue[i], &y.blue)
		}
		lasting(r.Control.SafetyCar.Phase != SafetyCarIn, &safetyCar, &y.safetyCar)
	}
	equal(r.tb, "the safety car at the end", r.Control.SafetyCar.Phase, SafetyCarIn)
	y.races, y.starters, y.safetyCars, y.passes = y.races+1, y.starters+len(r.Racers), y.safetyCars+int(r.Control.SafetyCars), y.passes+placesGained(r)
	var merit, grid []int
	for _, result := range r.runOut() {
		if y.stops += result.Stops; !result.Finished {
			y.retirements[result.Why]++
			continue
		}
		rated := r.Setup.Drivers[result.Racer].Ratings
		merit, grid = append(merit, -int(rated.Power)-int(rated.Grip)-int(rated.Pace)), append(grid, result.GridPlace)
	}
	y.finishers += len(grid)
	y.byMerit += rankCorrelation(merit)
	y.byGrid += rankCorrelation(grid)
	for compound := input.Soft; compound <= input.Hard && !r.Setup.Rain; compound++ {
		if slices.Contains(r.Results()[0].Stints, compound) {
			y.dryWins[compound]++
		}
	}
}

// rankCorrelation is Kendall's: one if the values rise, and minus one if they fall.
func rankCorrelation(values []int) float64 {
	var agree, pairs int
	for i, later := range values {
		for _, earlier := range values[:i] {
			agree, pairs = agree+min(max(later-earlier, -1), 1), pairs+1
		}
	}
	return float64(agree) / float64(max(pairs, 1))
}

func (y *longTally) String() string {
	each := func(sum int) float64 { return float64(sum) / float64(y.races) }
	return fmt.Sprintf("%d races: %d of %d finish, the rest %v. In a race: %.2f penalties, %.1f warnings, %.2f safety cars, %.2f punctures, "+
		"%.0f stops, %.0f passes. Longest yellow %d s, blue %d s, safety car %d s. The order follows ratings by %.2f and the grid by %.2f. Dry wins on %v",
		y.races, y.finishers, y.starters, y.retirements, each(y.penalties), each(y.warnings), each(y.safetyCars), each(y.punctures),
		each(y.stops), each(y.passes), y.yellow, y.blue, y.safetyCar, y.byMerit/float64(y.races), y.byGrid/float64(y.races), y.dryWins)
}

func TestLappedCarsHoldNobodyUp(t *testing.T) {
	// In the streets the leaders lap a train between the walls. On the causeway they come upon two cars side by side.
	for name, seed := range map[string]uint64{"streets": 137, "causeway": 69} {
		sum := longTally{retirements: map[Retirement]int{}, dryWins: map[input.Compound]int{}}
		sum.add(venue{name: name}.race(t, seed, everyPick(seed)))
		below(t, name+": seconds of one blue", 0, sum.blue)
		below(t, name+": seconds of one blue", sum.blue, 60)
	}
}

func TestLongRacesWithEveryPick(t *testing.T) {
	sum, all := longTally{retirements: map[Retirement]int{}, dryWins: map[input.Compound]int{}}, venues(t)
	for seed := range uint64(*longRaces) {
		v, before := all[int(seed)%len(all)], sum
		r := v.race(t, seed, everyPick(seed))
		sum.blue = 0
		sum.add(r)
		t.Logf("seed %d, %s, %s, rain on lap %d: %d finish, %d penalties, %d safety cars, %d stops, a blue of %d s, won on %v", seed, v.name, r.Setup.Bots, r.RainLap,
			sum.finishers-before.finishers, sum.penalties-before.penalties, r.Control.SafetyCars, sum.stops-before.stops, sum.blue, r.Results()[0].Stints)
		sum.blue = max(sum.blue, before.blue)
	}
	t.Log(&sum)
	below(t, "85% of the starters", sum.starters*85, sum.finishers*100+1)
	below(t, "penalties", sum.penalties, sum.races)
	below(t, "seconds of one yellow", sum.yellow, 3*60)
	below(t, "seconds of one blue", sum.blue, 60)
	below(t, "seconds of one safety car", sum.safetyCar, 15*60)
	below(t, "the grid's say against that of the ratings", sum.byGrid, sum.byMerit)
	if sum.races >= 50 {
		equal(t, "slicks in a winning strategy", len(sum.dryWins), 3)
		below(t, "safety cars", 0, sum.safetyCars)
	}
}
