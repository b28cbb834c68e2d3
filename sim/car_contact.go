package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// A car's body is a capsule: all that lies within half its width of a spine along its middle.
func (m *carModel) halfSpine() fixed.Num { return (m.Length - m.Width) / 2 }

// meetCars lets each pair of cars that touch push each other.
func (r *carRace) meetCars() {
	const longest = 6 * metre
	var all [MaxRacers]fixed.Vec
	places := all[:len(r.Racers)]
	for i := range places {
		here := r.Racers[i].Pos
		places[i] = here
		for j, there := range places[:i] {
			if uint64(here.X-there.X+longest) <= uint64(2*longest) && within(here, there, longest) {
				r.touch(r.car(i), r.car(j))
			}
		}
	}
}

func (r *carRace) touch(a, b car) {
	const (
		mostShove = metre / 8
		bounce    = whole * 115 / 100
		// A blow off the middle turns a car less than it would a free body, since the tyres resist.
		twist = 6
		// A truck could fling a kart so fast that it would be behind a wall in one tick.
		fastest = 120 * perSecond
	)
	if !a.touchable() || !b.touchable() || !r.sameRoad(&a.Position, &b.Position) {
		return
	}
	// Projecting each spine's nearest point on the other in turn comes close enough to the nearest pair.
	apart, reachA, reachB := b.Pos.Sub(a.Pos), a.model.halfSpine(), b.model.halfSpine()
	alongA := (apart.Dot(a.nose) / 2).Clamp(-reachA, reachA)
	alongB := a.nose.Scale(alongA).Sub(apart).Dot(b.nose).Clamp(-reachB, reachB)
	alongA = apart.Add(b.nose.Scale(alongB)).Dot(a.nose).Clamp(-reachA, reachA)
	between, width := apart.Add(b.nose.Scale(alongB)).Sub(a.nose.Scale(alongA)), (a.model.Width+b.model.Width)/2
	if between.LenSq() >= width.Mul(width) {
		return
	}
	normal := between.Unit()
	if normal == (fixed.Vec{}) {
		normal = a.nose.Left()
	}
	a.shovedLooks, b.shovedLooks = r.control.shovedLooks, r.control.shovedLooks
	shareA := b.model.mass.Div(a.model.mass + b.model.mass)
	shareB := whole - shareA
	shove := min(width-between.Dot(normal), mostShove)
	a.Pos, b.Pos = a.Pos.Sub(normal.Scale(shove.Mul(shareA))), b.Pos.Add(normal.Scale(shove.Mul(shareB)))

	closing := a.Vel.Sub(b.Vel).Dot(normal)
	if closing <= 0 {
		return
	}
	rammer, rammed := a, b
	if a.Vel.Dot(normal) < -b.Vel.Dot(normal) {
		rammer, rammed = b, a
	}
	if rammer.bumpTicks == 0 {
		r.tell(EventBump, rammer.index, int32(rammed.index), strength(closing))
	}
	rammer.bumpTicks = second / 3
	knock := func(k car, share, along fixed.Num, push fixed.Vec) {
		blow := closing.Mul(bounce).Mul(share)
		k.Vel = k.Vel.Add(push.Scale(blow))
		if speed := k.Vel.Len(); speed > fastest {
			k.Vel = k.Vel.Scale(fastest.Div(speed))
		}
		k.YawRate += k.nose.Cross(push).Mul(blow).MulDiv(along, k.model.Length) / twist
		r.hurt(k, blow, push, false)
	}
	knock(a, shareA, alongA, normal.Neg())
	knock(b, shareB, alongB, normal)
}

// meetTrack finds a car on the track, and holds it off the walls and tyre stacks.
func (r *carRace) meetTrack(k car) {
	const mostOverhang = metre * 7 / 10 // keeps a truck narrower than the narrowest corridor
	m, onRaisedKerb := k.model, false
	near := r.Track.Near(k.Station)
	for i := range near {
		switch feature := &near[i]; {
		case feature.Kind == track.RaisedKerb:
			onRaisedKerb = onRaisedKerb || r.Track.Covers(feature, k.Progress, k.Offset, 0)
		case feature.Kind == track.Stack && closer(k.Pos, feature.Pos, feature.HalfWidth+m.Width/2):
			out := k.Pos.Sub(feature.Pos).Unit()
			k.Pos = feature.Pos.Add(out.Scale(feature.HalfWidth + m.Width/2))
			r.strike(k, out)
		}
	}
	overhang := r.Track.Stations[k.Station].Dir.Cross(k.nose).Abs().Mul(m.halfSpine())
	met := r.settle(k.index, m.Width/2+min(overhang, mostOverhang))
	switch {
	case met.respawned:
		r.standUp(k)
	case k.OnWall:
		r.strike(k, met.normal())
	case onRaisedKerb:
		k.Surface = track.Kerb
	}
}

// strike stops a car's motion into a barrier, scrubs off speed along it, and turns the car to lie along it.
func (r *carRace) strike(k car, normal fixed.Vec) {
	const mostTurn = 2 * perSecond
	blow := -k.Vel.Dot(normal)
	if blow <= 0 {
		return
	}
	along := normal.Left()
	sliding := k.Vel.Dot(along)
	k.Vel = along.Scale(sliding.Toward(0, blow*2/5))
	// The end that leads into the barrier is pushed out. That also frees a car that is driven straight at it.
	facing := k.nose.Dot(normal)
	turn := k.nose.Cross(normal).Sign() * -facing.Sign()
	if turn == 0 {
		turn = 1
	}
	if facing*k.Speed < 0 {
		k.YawRate = turn * min(facing.Abs().Mul(4*whole+blow), mostTurn)
	}
	if blow > perSecond && k.bumpTicks == 0 {
		r.tell(EventWall, k.index, strength(blow), 0)
		k.bumpTicks = second / 3
	}
	r.hurt(k, blow, normal, facing < -whole/8)
}
