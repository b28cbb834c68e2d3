package sim

import (
	"fmt"
	"math"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

func TestRecrossingTheLineIsNoLap(t *testing.T) {
	r := underWay(t, 1, Setup{})
	for range 3 {
		r.until(func() bool { return r.Racers[0].Distance > 3*metre }, flatOut)
		r.until(func() bool { return r.Racers[0].Distance < -3*metre }, input.Input{Brake: input.Full})
	}
	equal(t, "checkpoints", r.Racers[0].Checkpoints, 1)
	equal(t, "laps", r.count(EventLap), 0)
}

func TestWrongWayAfterTwoSeconds(t *testing.T) {
	r := underWay(t, 1, Setup{})
	k := r.place(0, 300, 0, 20)
	k.Heading = fixed.HalfTurn
	equal(t, "ticks", r.until(func() bool { return k.WrongWay }, flatOut), 2*second)
	k.Heading = 0
	r.run(1, flatOut)
	equal(t, "wrong way once turned", k.WrongWay, false)
}

func TestLostRacersRespawnAtTheirLastCheckpoint(t *testing.T) {
	for name, pos := range map[string]fixed.Vec{
		"behind a wall": fixed.VecFromFloat(300, -70),
		"off the world": fixed.VecFromFloat(9000, 0),
	} {
		r := underWay(t, 1, Setup{})
		k := r.place(0, 300, 0, 20)
		r.run(1)
		k.Pos, k.Slipstream = pos, 30
		r.run(1)
		about(t, name, k.Distance, 260, 0)
		about(t, name+": x", k.Pos.X, 260, 0.01)
		equal(t, name+": slipstream", k.Slipstream, 0)
		equal(t, name+": respawns", r.count(EventRespawn), 1)
	}
}

func TestLapRecordsAddUpToTheRaceTime(t *testing.T) {
	r := newRace(t, 3, 1, Setup{Bots: Pro})
	r.until(r.match.Over)
	previous := 0
	for _, result := range r.Results() {
		total, best := 0, math.MaxInt
		for _, lap := range result.Laps {
			total, best = total+int(lap.Ticks), min(best, int(lap.Ticks))
		}
		equal(t, "sum of laps", total, result.Ticks)
		equal(t, "best lap", best, result.BestLapTicks)
		equal(t, "place after the last lap", int(result.Laps[2].Place), result.Place)
		below(t, "times rise with places", previous-1, result.Ticks)
		previous = result.Ticks
	}
}

func TestFinishersThenRunnersThenTheRetired(t *testing.T) {
	r := underWay(t, 5, Setup{Laps: 1})
	r.place(0, 900, 0, 0).Status = Retired
	r.place(1, 100, 0, 0)
	r.place(2, 1599.7, 5, 30)
	r.place(3, 1599.9, -5, 30)
	r.place(4, 200, 0, 0)
	r.run(1)
	equal(t, "order", fmt.Sprintf("%d", r.Order), "[3 2 4 1 0]")
	r.place(2, 1700, 0, 30)
	r.run(1)
	equal(t, "order after a pass beyond the flag", fmt.Sprintf("%d", r.Order), "[3 2 4 1 0]")
}

func TestCheckpointsRankBeforeProgress(t *testing.T) {
	r := underWay(t, 2, Setup{})
	r.place(1, 135, 10, 0)
	r.run(1)
	r.place(1, 100, 10, 0)
	r.place(0, 120, 0, 0)
	r.run(1)
	equal(t, "leader", r.Order[0], 1)
}
