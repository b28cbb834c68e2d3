package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/sim/input"

	"github.com/retick/retick/core/fixed"
)

// stopOnce drives the first kart through the pit lane flat out, and returns how long it stood.
func stopOnce(t *testing.T, r *rig) int {
	t.Helper()
	k := r.place(0, 205, -49, 30)
	k.TyreLife = percent(20)
	limited := func(phase PitPhase) func() bool {
		return func() bool {
			if k.Pit != OnTrack {
				below(t, "speed under the limiter", k.Speed, num(14.7))
			}
			return k.Pit == phase
		}
	}
	r.until(limited(PitStopped), flatOut)
	stood := r.until(limited(PitLeaving), flatOut)
	about(t, "progress in the box", k.Progress, 280, 0.2)
	about(t, "offset in the box", k.Offset, -53, 0.01)
	equal(t, "wrong-way signs", r.count(EventWrongWay), 0)
	equal(t, "tyres", k.TyreLife, whole)
	r.until(limited(OnTrack), flatOut)
	about(t, "progress where the limiter ends", k.Progress, 380, 0.3)
	return stood
}

func TestStopsTakeTheirLengthFromSeedAndCount(t *testing.T) {
	r := underWay(t, 1, Setup{}, withPit)
	first, next := stopOnce(t, r), stopOnce(t, r)
	equal(t, "stops", r.Racers[0].Stops, 2)
	equal(t, "the two stops are alike", first == next, false)
	equal(t, "the first stop again", stopOnce(t, underWay(t, 1, Setup{}, withPit)), first)
	about(t, "seconds", fixed.Ratio(first, second), 2.5, 0.5)
}

func TestNoItemReachesThePitLane(t *testing.T) {
	r := underWay(t, 2, Setup{}, withPit)
	r.place(0, 250, -44, 0)
	inPit := r.place(1, 252, -47, 0)
	r.run(1)
	r.fire(ItemHorn)
	r.run(1)
	r.fire(ItemHoming)
	r.run(second)
	equal(t, "phase", inPit.Pit, PitArriving)
	equal(t, "spins", r.count(EventSpin), 0)
	equal(t, "homing items left", len(r.Homings), 0)
}

func TestRadioCall(t *testing.T) {
	for _, c := range []struct {
		beforeFork, life float64
		laps             uint8
		want             bool
	}{
		{121, 0.29, 2, false}, {119, 0.29, 2, true}, {16, 0.29, 2, true}, {14, 0.29, 2, false},
		{50, 0.31, 2, false}, {50, 0.1, 1, false},
	} {
		r := underWay(t, 1, Setup{Tyres: true, Laps: c.laps}, withPit)
		k := r.place(0, 200-c.beforeFork, 0, 0)
		k.TyreLife = num(c.life)
		r.run(1)
		equal(t, fmt.Sprintf("%+v", c), k.RadioCall, c.want)
	}
}

func TestNothingTouchesAKartInThePitLane(t *testing.T) {
	r := underWay(t, 3, Setup{}, withPit)
	r.place(0, 200, 0, 0)
	k, star := r.place(1, 250, -49, 0), r.place(2, 249, -49, 0)
	r.run(1)
	star.Star, k.Item = 255, ItemBoost
	r.Hazards = append(r.Hazards, Hazard{Position: k.Position, Ticks: 1000})
	r.Homings = append(r.Homings, Homing{Position: r.positionAt(r.Track.Spot(num(230), 0)), Ticks: 1000, Target: 1})
	r.events = nil
	r.run(second/5, input.Input{}, holdItem)
	equal(t, "homing items left", len(r.Homings), 0)
	equal(t, "hazards left", len(r.Hazards), 1)
	equal(t, "its own item", k.Item, ItemBoost)
	star.Star, star.Position, star.bumpTicks, k.bumpTicks = 0, k.Position, 0, 0
	r.run(1)
	equal(t, "spins and bumps", r.count(EventSpin)+r.count(EventBump), 0)
}

func TestNoStopForAKartThatComesInByTheWayOut(t *testing.T) {
	r := underWay(t, 1, Setup{}, withPit)
	k := r.place(0, 383, -49, 0)
	r.until(r.saw(EventPitEnter), input.Input{Brake: input.Full})
	r.until(r.saw(EventPitExit), flatOut)
	equal(t, "stops", k.Stops, 0)
}
