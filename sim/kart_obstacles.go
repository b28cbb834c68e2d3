package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// hitStack bumps a kart straight out from a tyre stack, and turns it a little so that it does not hit it for ever.
func (r *kartRace) hitStack(k kart, stack *track.Feature) {
	if k.lift >= r.headroom || !closer(k.Pos, stack.Pos, r.radius+stack.HalfWidth) {
		return
	}
	out := k.Pos.Sub(stack.Pos).Unit()
	if out == (fixed.Vec{}) {
		out = k.dir.Neg()
	}
	k.push = out.Scale(r.stackPush)
	squareness := -k.dir.Dot(out) * k.Speed.Sign()
	if squareness <= 0 {
		return
	}
	if k.bumpTicks == 0 {
		r.tell(EventTyreStack, k.index, int32(stack.Index), strength(k.Speed.Abs().Mul(squareness)))
	}
	k.bumpTicks = r.bumpQuiet
	k.Speed -= k.Speed.Mul(squareness.Mul(squareness)).Mul(r.stackLoss)
	if k.Speed > 0 {
		k.Heading += r.stackTurn.Scale(squareness.Mul(squareness) * r.wayPast(k, stack))
	}
}

// wayPast returns 1 if a kart gets past a stack by turning left, and -1 if by turning right. It never picks a gap
// by the wall that is too narrow, where the wall would turn the kart back into the stack.
func (r *kartRace) wayPast(k kart, stack *track.Feature) fixed.Num {
	side := ((k.Offset - stack.Offset) | 1).Sign()
	right, left := r.Track.Walls(k.Spot, k.Offset)
	if beside := stack.Offset + side*(stack.HalfWidth+3*r.radius); beside > left || beside < right {
		side = -side
	}
	return side * (k.dir.Dot(r.Track.Stations[k.Station].Dir) | 1).Sign()
}

// hitRaisedKerb throws a kart into a hop. One that is crawling just climbs over.
func (r *kartRace) hitRaisedKerb(k kart, kerb *track.Feature) {
	if k.Hop > 0 || k.Flying || k.Speed < r.kerbSpeed || !r.Track.Covers(kerb, k.Progress, k.Offset, r.radius/2) {
		return
	}
	k.Hop, k.Speed = r.hop, k.Speed.Mul(r.kerbKeeps)
	k.endDrift()
	r.tell(EventRaisedKerb, k.index, 0, 0)
}
