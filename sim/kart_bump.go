package sim

import "github.com/retick/retick/core/fixed"

// touch runs what happens between two karts that are very near.
func (r *kartRace) touch(a, b kart) {
	if !a.Solid() || !b.Solid() || !r.meets(&a.Position, &b.Position) {
		return
	}
	r.brushTrail(a, b)
	r.brushTrail(b, a)
	switch {
	case r.Setup.Ghost || !closer(a.Pos, b.Pos, 2*r.radius):
	case a.Star > 0 && b.Star == 0:
		r.spinOut(b, SpunByStar, a.index)
	case b.Star > 0 && a.Star == 0:
		r.spinOut(a, SpunByStar, b.index)
	default:
		r.bump(a, b)
	}
}

// meets reports whether two things that overlap from above really meet.
func (r *kartRace) meets(a, b *Position) bool {
	return (a.Z-b.Z).Abs() < r.headroom && r.sameRoad(a, b)
}

func (r *kartRace) bump(a, b kart) {
	toB := b.Pos.Sub(a.Pos).Unit()
	if toB == (fixed.Vec{}) {
		toB = a.Heading.Unit().Left()
	}
	a.push, b.push = toB.Scale(-r.bumpPush), toB.Scale(r.bumpPush)

	aShare, bShare := a.dir.Dot(toB), -b.dir.Dot(toB)
	aClosing, bClosing := a.Speed.Mul(aShare), b.Speed.Mul(bShare)
	rammer, rammed, share := a, b, aShare
	if bClosing > aClosing {
		rammer, rammed, share = b, a, bShare
	}
	// Head on, the closing speed is more than the rammer has to lose.
	closing := max(min(aClosing+bClosing, max(aClosing, bClosing)), 0)
	rammer.Speed -= closing.Mul(share).Mul(r.rammerLoss)
	if rammer.bumpTicks == 0 {
		r.tell(EventBump, rammer.index, int32(rammed.index), strength(closing))
	}
	a.bumpTicks, b.bumpTicks = r.bumpQuiet, r.bumpQuiet
}

func (r *kartRace) fadePush(k kart) {
	const negligible = perSecond / 20
	if k.push = k.push.Scale(r.pushDecay); within(k.push, fixed.Vec{}, negligible) {
		k.push = fixed.Vec{}
	}
}
