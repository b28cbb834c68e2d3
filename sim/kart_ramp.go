package sim

import "github.com/retick/retick/sim/track"

// rideRamp lifts a kart that is on a ramp, and launches one that has just left it.
func (r *kartRace) rideRamp(k kart, ramp *track.Feature) {
	if ramp == nil {
		r.leaveRamp(k)
		return
	}
	slope := ramp.Rise.Div(2 * ramp.HalfLength)
	height := slope.Mul(r.Track.Gap(ramp.Progress, k.Progress) + ramp.HalfLength)
	if k.Flying && k.lift > height {
		return
	}
	if k.Flying {
		r.land(k)
	}
	k.onRamp, k.lift = true, height
	// The climb is kept only if the kart is about to pass the lip; off the side or the foot it just drops.
	k.climb = 0
	ahead := k.Vel.Dot(r.Track.Stations[k.Station].Dir)
	if toLip := ramp.HalfLength - r.Track.Gap(ramp.Progress, k.Progress); ahead > 0 && toLip <= ahead/TickRate+metre/4 {
		k.climb = max(ahead.Mul(slope), r.leastClimb)
	}
	r.setAir(k)
}

func (r *kartRace) leaveRamp(k kart) {
	k.onRamp, k.Flying, k.AirTicks, k.Hop = false, true, 0, 0
	if k.climb == 0 {
		return
	}
	k.lipTicks = r.trickWindow
	r.tell(EventJump, k.index, 0, 0)
	r.tryTrick(k)
}

// tryTrick takes a hop from just before the lip or just after it.
func (r *kartRace) tryTrick(k kart) {
	if k.hopPressed <= r.trickWindow {
		k.Trick, k.lipTicks = true, 0
		r.tell(EventTrick, k.index, 0, 0)
	}
}

// fly runs a jump, whose height is taken from the road beneath it.
func (r *kartRace) fly(k kart) {
	countUp(&k.AirTicks)
	if k.lipTicks > 0 {
		k.lipTicks--
		r.tryTrick(k)
	}
	k.climb -= r.jumpGravity / TickRate
	if k.lift += k.climb / TickRate; k.lift <= 0 {
		r.land(k)
	}
}

func (r *kartRace) land(k kart) {
	r.tell(EventLand, k.index, strength(k.climb.Abs()), 0)
	if k.Trick {
		r.giveBoost(k, r.orange, BoostTrick)
	}
	k.Flying, k.Trick, k.lipTicks, k.lift, k.climb = false, false, 0, 0, 0
	r.tryDrift(k, k.Input)
}

func (r *kartRace) setAir(k kart) {
	air := k.lift + r.hopArc(k)
	k.Z, k.Air = k.Z+air-k.Air, air
}
