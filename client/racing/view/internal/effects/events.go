package effects

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// Event shows something that befell a racer.
func (e *Effects) Event(event core.Event) {
	f := e.field
	if int(event.Subject) >= len(f.Racers) {
		return
	}
	e.cause = CauseOf(event)
	r := &f.Racers[event.Subject]
	middle := r.At.Add(geom.Up(0.6))
	impact := particle{shape: spark, pos: middle, velocity: geom.Up(2), carried: r.Velocity, colour: geom.Gold, size: 0.09, life: 0.35, gravity: 9}
	dust := particle{pos: r.At.Add(geom.Up(0.2)), carried: r.Velocity.Scale(0.7), colour: smoke, size: 0.2, swell: 0.4, life: 0.45, drag: 3}

	switch event.Kind {
	case sim.EventCoin:
		e.add(particle{shape: coin, pos: r.At.Add(geom.Up(1.5)), velocity: geom.Up(5), carried: r.Velocity, size: 0.7, life: 0.45, gravity: 14})
		impact.size = 0.05
		e.burst(6, 3, impact)
	case sim.EventCoinsLost:
		for i := range event.Values[0] {
			fling := geom.Heading(r.Facing + float32(i)*2.1 + 0.5).Scale(2.6).Add(geom.Up(6.5))
			e.add(particle{shape: coin, pos: middle, velocity: fling, size: 0.8, life: 0.95, gravity: 14})
		}
	case sim.EventBox:
		e.burst(18, 5, particle{shape: flake, pos: middle.Add(geom.Up(0.5)), velocity: geom.Up(3), carried: r.Velocity.Scale(0.92), size: 0.16, life: 0.55, gravity: 12})
	case sim.EventItem:
		if sim.Item(event.Values[0]) == sim.ItemHorn {
			const reach = 7
			e.add(particle{shape: ring, pos: middle, carried: r.Velocity, colour: geom.Gold.Fade(0.9), size: 1, swell: reach - 1, life: 0.5})
			e.add(particle{shape: ring, pos: middle, carried: r.Velocity, colour: geom.White.Fade(0.8), size: 0.5, swell: reach * 0.55, life: 0.5})
		}
	case sim.EventSpin, sim.EventBlocked, sim.EventCleared:
		e.burst(16, 8, impact)
		dust.colour = geom.Orange.Mix(geom.White, 0.3).Fade(0.8)
		e.burst(6, 3, dust)
	case sim.EventBump:
		if other := int(event.Values[0]); other < len(f.Racers) {
			impact.pos = middle.Lerp(f.Racers[other].At.Add(geom.Up(0.6)), 0.5)
		}
		e.burst(8, 5, impact)
	case sim.EventWall, sim.EventTyreStack, sim.EventRetire:
		e.burst(12, 7, impact)
		e.burst(3, 2, dust)
	case sim.EventDamage, sim.EventWreck:
		e.burst(14, 6, particle{shape: flake, pos: middle, velocity: geom.Up(4), carried: r.Velocity.Scale(0.9), colour: r.Colour, size: 0.14, life: 0.9, gravity: 12})
	case sim.EventDebrisHit:
		e.burst(10, 5, particle{shape: flake, pos: middle, velocity: geom.Up(4), carried: r.Velocity.Scale(0.85), colour: geom.Slate, size: 0.12, life: 0.8, gravity: 12})
	case sim.EventLand, sim.EventRaisedKerb, sim.EventPitGo, sim.EventPuncture, sim.EventRecovered:
		e.burst(8, 3.5, dust)
	case sim.EventTrick:
		e.burst(8, 4, particle{shape: star, pos: middle, carried: r.Velocity, size: 0.22, life: 0.5, drag: 2})
	case sim.EventRespawn:
		e.add(particle{shape: ring, pos: world.Point(r.Pos, r.Z), velocity: geom.Up(3), colour: geom.Cyan, size: 2.6, swell: -1.4, life: 0.6})
	}
	e.cause = Cause{}
}
