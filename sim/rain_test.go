package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

func TestRainRisesFor20SecondsFromItsLap(t *testing.T) {
	r := underWay(t, 1, Setup{Rain: true})
	r.RainLap = 2
	r.place(0, 1590, 0, 30)
	r.until(r.saw(EventLap), flatOut)
	equal(t, "wetness before", r.Wetness, 0)
	r.run(10 * second)
	equal(t, "wetness after 10 s", r.Wetness, fixed.Half)
	r.run(15 * second)
	equal(t, "wetness after 25 s", r.Wetness, whole)
}

func TestSeedPicksAnyLapForRain(t *testing.T) {
	course, laps := newRace(t, 1, 1, Setup{Rain: true}).Course, map[uint8]bool{}
	for seed := range uint64(30) {
		state := State{Seed: seed}
		course.planRain(&state)
		laps[state.RainLap] = true
	}
	equal(t, "laps", fmt.Sprint(laps), "map[1:true 2:true 3:true]")
}

func TestRainTakesGripAlone(t *testing.T) {
	drive := func(wetness fixed.Num) (speed, turned fixed.Num) {
		r := underWay(t, 1, Setup{})
		r.Wetness = wetness
		k := r.place(0, 0, 0, 20)
		r.run(second, input.Input{Throttle: input.Full, Steer: input.FullLeft})
		return k.Speed, k.Heading.Radians()
	}
	drySpeed, dryTurn := drive(0)
	wetSpeed, wetTurn := drive(whole)
	equal(t, "speed", wetSpeed, drySpeed)
	about(t, "share of the turn", wetTurn.Div(dryTurn), 0.78, 0.01)
}

func TestRainComesBeforeATimedSessionEnds(t *testing.T) {
	for seed := range uint64(12) {
		r := newRace(t, seed, 1, Setup{Class: CircuitClass, Track: "esses", Session: Qualifying1, Field: 2, Rain: true})
		for !r.match.Over() {
			r.run(second)
		}
		equal(t, "wetness at the end", r.Wetness, whole)
	}
}
