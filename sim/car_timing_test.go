package sim

import (
	"slices"
	"testing"

	"github.com/retick/retick/core"
)

func TestSectorsAddUpToTheLapAndGapsToTheFinish(t *testing.T) {
	r := venue{name: "esses"}.race(t, 1, Setup{Laps: 2, Field: 4})
	r.until(r.match.Over)
	equal(t, "sectors told", r.count(EventSector), 4*2*SectorCount)
	for rank, i := range r.Order {
		racer, car := &r.Racers[i], &r.Cars[i]
		equal(t, "sum of sectors", car.Sectors[0]+car.Sectors[1]+car.Sectors[2], racer.LastLap)
		equal(t, "gap", car.Gap, racer.FinishTicks-r.Racers[r.Order[0]].FinishTicks)
		equal(t, "interval", car.Interval, racer.FinishTicks-r.Racers[r.Order[max(rank-1, 0)]].FinishTicks)
		equal(t, "rated the best", r.RateSector(int(i), 0) == OverallBest, car.Sectors[0] == r.BestSectors[0])
	}
}

func TestInATimedSessionCarsLeaveTheGarageAndRankByBestLap(t *testing.T) {
	tracks := []venue{{name: "oval"}, {name: "esses"}}
	if *carFolder != "" {
		tracks = venues(t)
	}
	for _, v := range tracks {
		r := v.race(t, 1, Setup{Session: Qualifying2, Bots: Ace})
		r.run(5 * second)
		for i := range r.Racers {
			equal(t, "in the pit lane", r.Racers[i].Pit != OnTrack, r.Track.HasPit())
		}
		r.until(r.match.Over)
		results, runners := r.Results(), Qualifying2.Runners(len(r.Racers))
		equal(t, "sorted by lap", slices.IsSortedFunc(results[:runners], func(a, b Result) int { return a.BestLapTicks - b.BestLapTicks }), true)
		for rank, result := range results {
			equal(t, "sat out", result.SatOut, rank >= runners)
			equal(t, v.name+": has a lap", len(result.Laps) > 0, rank < runners)
			for _, lap := range result.Laps {
				below(t, "a whole lap", r.SolvedLap(0).Float()*second, float64(lap.Ticks))
			}
		}
		below(t, v.name+": it ends before its cap", 0, r.TicksLeft)
	}
}

func TestAHumanWhoStaysInTheGarageQualifiesLast(t *testing.T) {
	r := venue{name: "esses"}.race(t, 1, Setup{Session: Qualifying1, Field: 3, Minutes: 2})
	r.frame.Marks.Present = 1
	r.until(r.match.Over)
	equal(t, "in the garage", r.Cars[0].InGarage, true)
	equal(t, "place", r.Racers[0].Place, 3)
}

func TestQuitting(t *testing.T) {
	quit := func(setup Setup, data []byte) *rig {
		r := newRace(t, 1, 1, setup)
		r.frame.Marks.Present = 1
		r.run(6 * second)
		r.frame.Commands = []core.Command{{Data: data}}
		r.run(1)
		return r
	}
	equal(t, "status after another command", quit(Setup{}, []byte{1, 1}).Racers[0].Status, Running)
	r := quit(Setup{}, QuitCommand())
	equal(t, "status in a race", r.Racers[0].Status, Retired)
	equal(t, "phase", r.Phase, Outro)
	r = quit(Setup{Class: CircuitClass, Track: "esses", Session: Qualifying1}, QuitCommand())
	equal(t, "status in qualifying", r.Racers[0].Status, Flagged)
	equal(t, "phase", r.Phase, Racing)
}
