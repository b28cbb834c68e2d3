package sim

import "github.com/retick/retick/sim/input"

// waitOnGrid counts how long the throttle has been held, and at Go pays a rocket start or stalls the kart.
func (r *kartRace) waitOnGrid(k kart) {
	const idle = 40
	if k.Input.Throttle > input.Full/2 {
		countUp(&k.revTicks)
	} else {
		k.revTicks = 0
	}
	k.Revs = uint8(min(idle+int32(k.revTicks)*(255-idle)/int32(r.stallAfter), 255))
	if r.PhaseTicks < r.rules.countdown-1 {
		return
	}
	k.dir = k.Heading.Unit()
	switch {
	case k.revTicks > r.stallAfter:
		k.Stall = r.stall
		r.tell(EventStall, k.index, 0, 0)
	case k.revTicks >= r.bigRocketFrom:
		r.giveBoost(k, r.bigRocket, BoostRocketStart)
	case k.revTicks >= r.rocketFrom:
		r.giveBoost(k, r.rocket, BoostRocketStart)
	}
}
