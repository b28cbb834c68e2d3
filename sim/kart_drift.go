package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

// hopAndDrift runs the hop, the drift that a landing can start, and the mini-turbo that pays for it.
func (r *kartRace) hopAndDrift(k kart, in input.Input, pressed input.Buttons) {
	countUp(&k.hopPressed)
	if k.Drift != 0 {
		r.holdDrift(k, in)
	}
	if k.Hop > 0 {
		if k.Hop--; k.Hop == 0 {
			r.tryDrift(k, in)
		}
	}
	if !pressed.Has(input.Hop) {
		return
	}
	k.hopPressed = 0
	if k.Hop == 0 && !k.Flying {
		k.Hop = r.hop
		r.tell(EventHop, k.index, 0, 0)
	}
}

// tryDrift is called on landing.
func (r *kartRace) tryDrift(k kart, in input.Input) {
	steer := steering(in)
	if k.Drift != 0 || !in.Buttons.Has(input.Hop) || steer.Abs() < r.driftSteer || k.Speed <= r.driftSpeed {
		return
	}
	k.Drift = int8(steer.Sign())
	r.tell(EventDrift, k.index, int32(k.Drift), 0)
}

func (r *kartRace) holdDrift(k kart, in input.Input) {
	switch {
	case k.Speed < r.driftSpeed:
		k.endDrift()
	case !in.Buttons.Has(input.Hop):
		switch k.Charge {
		case OrangeCharge:
			r.giveBoost(k, r.orange, BoostOrange)
		case RedCharge:
			r.giveBoost(k, r.red, BoostRed)
		case NoCharge:
		}
		k.endDrift()
	case !k.Flying:
		if countUp(&k.driftTicks); k.driftTicks == r.orangeAfter || k.driftTicks == r.redAfter {
			k.Charge++
			r.tell(EventCharge, k.index, int32(k.Charge), 0)
		}
	}
}

// endDrift loses the charge.
func (k *Kart) endDrift() { k.Drift, k.Charge, k.driftTicks = 0, NoCharge, 0 }

// hopArc returns the height of the hop under way.
func (r *kartRace) hopArc(k kart) fixed.Num {
	if k.Hop == 0 {
		return 0
	}
	return arc(fixed.Ratio(k.Hop, r.hop)).Mul(r.hopHeight)
}

// arc is a parabola that is zero at both ends of the way from zero to one, and one in the middle.
func arc(along fixed.Num) fixed.Num { return 4 * along.Mul(whole-along) }
