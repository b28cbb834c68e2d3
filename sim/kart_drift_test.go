package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

func drifting(t *testing.T) (*rig, kart) {
	t.Helper()
	r := underWay(t, 1, Setup{})
	k := r.place(0, 0, -35, 30)
	r.run(1, hopLeft)
	equal(t, "ticks in the hop", r.until(func() bool { return k.Hop == 0 }, hopLeft), 18)
	equal(t, "side", k.Drift, -1)
	return r, k
}

func TestADriftNeedsSpeedAndSteering(t *testing.T) {
	r := underWay(t, 1, Setup{})
	r.place(0, 0, 0, 30)
	r.run(30, input.Input{Throttle: input.Full, Buttons: input.Hop})
	r.run(1)
	r.place(0, 0, 0, 11.9)
	r.run(30, input.Input{Throttle: 100, Steer: input.FullLeft, Buttons: input.Hop})
	equal(t, "hops", r.count(EventHop), 2)
	equal(t, "drifts", r.count(EventDrift), 0)
}

func TestSteeringAndBrakingShapeADriftButKeepItsSide(t *testing.T) {
	var previous fixed.Num
	for _, in := range []input.Input{{Steer: input.FullRight}, {}, {Steer: input.FullLeft}, {Steer: input.FullLeft, Brake: input.Full}} {
		r, k := drifting(t)
		in.Throttle, in.Buttons = input.Full, input.Hop
		r.run(20, in)
		before := k.Heading
		r.run(1, in)
		curvature := (k.Heading - before).Radians().MulDiv(1000*whole, k.Speed)
		below(t, fmt.Sprintf("curvature with %+v", in), previous, curvature)
		previous = curvature
	}
}

func TestMiniTurboTiers(t *testing.T) {
	for held, want := range map[int]int{17: 0, 18: 36, 35: 36, 36: 60, 70: 60} {
		r, k := drifting(t)
		r.run(held, hopLeft)
		r.run(1, flatOut)
		if want > 0 {
			equal(t, "gain", k.BoostGain, percent(30))
			want-- // the tick of release was boosted
		}
		equal(t, fmt.Sprint("boost after ", held), r.until(func() bool { return k.Boost == 0 }, flatOut), want)
	}
}

func TestASlowDriftLosesItsCharge(t *testing.T) {
	r, k := drifting(t)
	r.until(func() bool { return k.Drift == 0 }, input.Input{Brake: input.Full, Steer: input.FullRight, Buttons: input.Hop})
	about(t, "speed", k.Speed, 11.7, 0.3)
	r.run(1)
	equal(t, "tiers reached", r.count(EventCharge), 2)
	equal(t, "boosts", r.count(EventBoost), 0)
}
