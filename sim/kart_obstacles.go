package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// hitStack bumps a kart straight out from a tyre stack.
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
