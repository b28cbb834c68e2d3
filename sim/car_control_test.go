package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/input"
)

var controlled = Setup{RaceControl: true, Assist: true, Laps: 9}

// botsRacing is a race of eight reliable aces at the Esses under race control, twenty seconds in.
func botsRacing(t *testing.T, setup Setup) *rig {
	setup.Bots, setup.Field, setup.RaceControl, setup.Laps = Ace, 8, true, 9
	r := venue{name: "esses"}.race(t, 1, setup)
	for i := range r.Cars {
		r.Cars[i].breaksAt = 0
	}
	r.run(25 * second)
	return r
}

func (r *rig) carRules() *carRace {
	return &carRace{race{r.State, r.Course, new(core.Frame[input.Input])}, r.cars()}
}

// underYellow keeps a piece of debris in the grass, in the proving ground's sector from 260 m to 390 m.
func (r *rig) underYellow() {
	r.Control.Debris[0] = Debris{r.positionAt(r.Track.Spot(385*metre, 50*metre)), 60_000}
}

func TestAStoppedCarBringsOutAYellowAndThenAGreen(t *testing.T) {
	r := carsUnderWay(t, 2, controlled)
	r.run(8 * second)
	equal(t, "yellows in the getaway", r.Control.Yellow, 0)
	r.placeCar(0, 300, 0, 0, 0)
	r.placeCar(1, 270, 20, 0, 0)
	r.run(3 * second)
	equal(t, "yellows", r.Control.Yellow, 0b111)
	equal(t, "flag", r.Cars[1].Flag, YellowFlag)
	r.until(func() bool { return r.Control.Yellow == 0 }, flatOut, flatOut)
	r.run(slowTicks, flatOut, flatOut)
	equal(t, "greens", r.Control.Green&0b110, 0b110)
	equal(t, "flag", r.Cars[1].Flag, GreenFlag)
	r.run(5*second, flatOut, flatOut)
	equal(t, "greens later", r.Control.Green, 0)
}

func TestMarshalsTakeAwayACarThatStandsForAMinute(t *testing.T) {
	r := carsUnderWay(t, 1, controlled)
	about(t, "seconds", num(float64(r.until(r.saw(EventRetire)))/second), 68, 0.2)
	equal(t, "why", r.Racers[0].Why, Stranded)
}

func TestAHardBlowShedsDebrisThatMarshalsClear(t *testing.T) {
	for _, control := range []bool{false, true} {
		r := carsUnderWay(t, 1, Setup{RaceControl: control, Assist: true})
		r.placeCar(0, 200, 53, 13, 90)
		r.until(r.saw(EventWall))
		equal(t, "debris", r.count(EventDebris) == 1, control)
		if control {
			r.run(slowTicks)
			equal(t, "yellow", r.Control.Yellow>>1&1, 1)
			about(t, "seconds", num(float64(r.until(func() bool { return r.Control.Debris[0].Ticks == 0 }))/second), 30, 0.2)
		}
	}
}

func TestDebrisPuncturesOrDamages(t *testing.T) {
	r := carsUnderWay(t, 1, controlled, withPit)
	for range 12 {
		r.Control.Debris[0] = Debris{r.positionAt(r.Track.Spot(110*metre, 0)), 10 * second}
		r.placeCar(0, 100, 0, 40, 0)
		r.until(r.saw(EventDebrisHit), flatOut)
	}
	punctures, k := r.count(EventPuncture), r.placeCar(0, 0, 0, 30, 0)
	if punctures == 0 || punctures == 12 || k.Damage.Nose == 0 {
		t.Errorf("%d punctures, and a nose damaged by %v", punctures, k.Damage.Nose)
	}
	r.run(5 * second)
	below(t, "grip on a flat", min(k.Axles[Front].condition, k.Axles[Rear].condition), percent(66))
}

func TestABotWithAPunctureStopsForTyres(t *testing.T) {
	r := botsRacing(t, Setup{})
	r.Cars[3].Axles[Rear].Puncture = 1
	r.until(r.saw(EventPitGo))
	equal(t, "stops", r.Racers[3].Stops, 1)
	equal(t, "punctured", r.Cars[3].Punctured(), false)
}

func TestABotThatIsBeingLappedSeesBlueAndGivesWay(t *testing.T) {
	r := botsRacing(t, Setup{})
	slow, quick := int(r.Order[0]), int(r.Order[1])
	lapper := &r.Racers[quick]
	lapper.Distance, lapper.Lap = lapper.Distance+r.Track.Length, 2
	r.until(func() bool { return r.Cars[slow].Flag == BlueFlag })
	below(t, "ticks to let it by", r.until(func() bool { return r.Track.Gap(r.Racers[slow].Progress, lapper.Progress) > 0 }), 10*second)
	r.run(second)
	equal(t, "flag", r.Cars[slow].Flag, NoFlag)
}

func TestTheSafetyCarBunchesTheFieldAndTheRaceRestartsAtTheLine(t *testing.T) {
	r := botsRacing(t, Setup{})
	sc, wreck := &r.Control.SafetyCar, r.cars().car(r.State, int(r.Order[7]))
	r.placeCar(int(r.Order[6]), r.Racers[r.Order[6]].Distance.Float()-900, 0, 0, 0)
	r.carRules().wreck(r.placeCar(wreck.index, wreck.Distance.Float(), 0, 0, 0))
	r.until(func() bool { return sc.Phase == SafetyCarLeading })
	leader, order := &r.Racers[r.Order[0]], string(r.Order)
	r.until(func() bool {
		below(t, "the leader against the safety car", leader.Distance, sc.Distance)
		return sc.Phase == SafetyCarComingIn
	})
	equal(t, "recovered", wreck.Recovered, true)
	below(t, "the gap to the leader", sc.Distance-leader.Distance, 100*metre)
	below(t, "the length of the field", leader.Distance-r.Racers[r.Order[6]].Distance, 300*metre)
	r.until(func() bool { return sc.Phase == SafetyCarIn })
	below(t, "the leader's progress at the restart", leader.Progress, 15*metre)
	equal(t, "order", string(r.Order), order)
	equal(t, "calls and penalties", [2]int{int(r.Control.SafetyCars), r.count(EventPenalty)}, [2]int{1, 0})
	r.run(2 * slowTicks)
	equal(t, "flag", r.Cars[r.Order[0]].Flag, GreenFlag)
}

func TestNoSafetyCarComesForAWreckFarFromTheRoadOrNearTheEnd(t *testing.T) {
	for _, test := range []struct {
		offset float64
		laps   uint8
		calls  uint8
	}{{0, 9, 1}, {54, 9, 0}, {0, 2, 0}} {
		r := carsUnderWay(t, 2, Setup{RaceControl: true, Laps: test.laps})
		r.carRules().wreck(r.placeCar(1, 100, test.offset, 0, 0))
		r.run(second)
		equal(t, fmt.Sprint("calls in ", test), r.Control.SafetyCars, test.calls)
		below(t, "ticks until it is recovered", r.until(r.saw(EventRecovered)), 45*second)
	}
}

func TestALimiterHoldsAPlayerBehindTheSafetyCar(t *testing.T) {
	r := carsUnderWay(t, 2, controlled)
	r.carRules().wreck(r.placeCar(1, 100, 30, 0, 0))
	r.run(second)
	k, sc := r.placeCar(0, 1550, 0, 80, 0), &r.Control.SafetyCar
	for range 8 * second {
		r.run(1, flatOut)
		below(t, "the player against the safety car", k.Distance, sc.Distance)
	}
	below(t, "the gap", sc.Distance-k.Distance, 30*metre)
}

func TestTrackLimitsGiveThreeWarningsAndThenFiveSeconds(t *testing.T) {
	r := carsUnderWay(t, 1, controlled)
	visit := func(offset float64) {
		for _, at := range []float64{offset, 0} {
			r.placeCar(0, 100, at, 20, 0)
			r.run(3 * slowTicks)
		}
	}
	visit(44.5)
	equal(t, "warnings with two wheels on the kerb", r.Cars[0].Warnings, 0)
	for range 3 {
		visit(46)
	}
	equal(t, "warnings and penalty", [2]int32{int32(r.Cars[0].Warnings), r.Racers[0].Penalty}, [2]int32{3, 0})
	visit(-46)
	equal(t, "penalty", r.Racers[0].Penalty, 5*second)
	r.Cars[0].shovedLooks = 10
	visit(46)
	equal(t, "penalty after a shove", r.Racers[0].Penalty, 5*second)
}

func TestATimedLapOffTheTrackIsDeleted(t *testing.T) {
	r := carsUnderWay(t, 1, Setup{RaceControl: true, Session: Qualifying1, Minutes: 9})
	r.run(1, flatOut)
	for lap, offset := range []float64{46, 0} {
		r.placeCar(0, 1600*float64(lap)+10, 0, 20, 0)
		r.run(slowTicks)
		r.placeCar(0, 1600*float64(lap)+100, offset, 20, 0)
		r.run(second * (1 + lap))
		r.placeCar(0, 1600*float64(lap)+1595, 0, 20, 0)
		r.until(r.saw(EventLap))
		equal(t, "deleted", r.LapsDone(0)[lap].Deleted, lap == 0)
		equal(t, "best lap", r.Racers[0].BestLap, r.LapsDone(0)[lap].Ticks*int32(lap))
	}
	equal(t, "warnings", r.Cars[0].Warnings, 0)
}

func TestPassingUnderYellowCostsFiveSecondsUnlessThePlaceIsGivenBack(t *testing.T) {
	for _, test := range []struct {
		yellow, givesBack bool
		theirSpeed        float64
		penalty           int32
	}{{true, false, 30, 5 * second}, {true, true, 30, 0}, {true, false, 5, 0}, {false, false, 30, 0}} {
		r := carsUnderWay(t, 2, controlled)
		if test.yellow {
			r.underYellow()
		}
		hold := func(ahead float64, ticks int) {
			for range ticks {
				r.placeCar(0, 300+ahead, 5, 30, 0)
				r.placeCar(1, 300, -5, test.theirSpeed, 0)
				r.run(1)
			}
		}
		hold(-20, second)
		if hold(20, 5*second); test.givesBack {
			equal(t, "owed", r.Cars[0].Owes, 0b10)
			hold(-20, second)
		} else {
			hold(20, 11*second)
		}
		equal(t, fmt.Sprint("penalties in ", test), [2]int32{r.Racers[0].Penalty, r.Racers[1].Penalty}, [2]int32{test.penalty})
		equal(t, "owed at the end", r.Cars[0].Owes, 0)
	}
}

func TestPenaltiesCountInTheResults(t *testing.T) {
	r := carsUnderWay(t, 2, Setup{RaceControl: true, Laps: 1})
	r.placeCar(0, 1598, 5, 40, 0)
	r.placeCar(1, 1560, -5, 40, 0)
	r.Cars[0].Owes, r.Cars[0].OweTicks = 0b10, 10*second
	r.until(r.match.Over, flatOut, flatOut)
	results := r.runOut()
	equal(t, "winner", results[0].Racer, 1)
	equal(t, "time", results[1].Ticks, int(r.Racers[0].FinishTicks)+5*second)
	equal(t, "penalty", results[1].PenaltyTicks, 5*second)
}
