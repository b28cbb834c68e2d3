package effects

import (
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

// ChargeColour is the colour of a mini-turbo's tier.
func ChargeColour(c sim.Charge) geom.Colour {
	return [...]geom.Colour{sim.NoCharge: geom.RGB(0xfff4d0), sim.OrangeCharge: geom.RGB(0xffa018), sim.RedCharge: geom.RGB(0xff2440)}[c]
}

var smoke = geom.RGB(0xf0f0f4).Fade(0.5)

// contact is where a rear tyre meets the ground.
func contact(r *field.Racer, wheel int) geom.Vec {
	return r.Chassis.Point(r.Shape.Wheels[wheel].Hub.Level())
}

func (e *Effects) chance(p float32) bool { return e.dice.Between(0, 1) < p*e.Density }

// emit makes one tick's particles for a racer, which was some way back at the time.
func (e *Effects) emit(r *field.Racer, back geom.Vec) {
	for wheel := range 2 {
		if r.Grounded() {
			e.emitTyre(r, contact(r, wheel).Add(back).Add(geom.Up(0.12)), float32(1-2*wheel))
		}
	}
	exhaust := r.Body.Point(r.Shape.Exhaust).Add(back)
	switch {
	case r.Kart.Stall > 0 && e.chance(0.2):
		e.burst(1, 0.8, particle{pos: exhaust, velocity: geom.Up(1.6), colour: geom.RGB(0x30303c).Fade(0.7), size: 0.1, swell: 0.3, life: 0.9})
	case e.field.State.Phase == sim.Countdown && e.chance(0.03+0.15*float32(r.Input.Throttle)/255):
		e.burst(1, 0.4, particle{pos: exhaust, velocity: r.Body.Forward.Scale(-1.5), colour: smoke, size: 0.06, swell: 0.18, life: 0.5, gravity: -1.5})
	}
	e.emitCar(r, back)
	if r.Kart.Star > 0 && e.chance(0.45) {
		e.burst(1, 2.2, particle{shape: star, pos: r.At.Add(geom.Up(0.8)).Add(e.dice.Scatter(0.7)), carried: r.Velocity.Scale(0.88), size: 0.2, swell: -0.1, life: 0.5})
	}
	if r.OnWall && r.Pace() > 4 && e.chance(1) {
		wall := e.field.World.Section(int(r.Station)).Across.Scale(r.Shape.Width / 2 * (1 - 2*float32(track.SideOf(r.Offset))))
		e.burst(2, 4, particle{shape: spark, pos: r.At.Add(wall).Add(geom.Up(0.3)), velocity: geom.Up(2).Along(r.Velocity, -0.25), carried: r.Velocity, colour: geom.Gold, size: 0.06, life: 0.3, gravity: 9})
	}
	if (r.Kart.Draft > 10 || r.Kart.Slipstream > 0) && e.chance(0.2+0.3*r.Rush) {
		around := r.Body.Rolled(e.dice.Between(-1.7, 1.7))
		e.add(particle{shape: spark, pos: around.Point(geom.V(2, 0, 1.35)), velocity: r.Body.Forward.Scale(-24), carried: r.Velocity, colour: geom.RGB(0xc8f4ff).Fade(0.7), size: 0.05, life: 0.17})
	}
}

// emitCar makes what only circuit cars do: locked wheels, damage, the limiter, the battery, and the floor striking sparks.
func (e *Effects) emitCar(r *field.Racer, back geom.Vec) {
	car, tail := &r.Car, r.Body.Point(geom.V(-r.Shape.Length/2, 0, 0.3)).Add(back)
	for i, wheel := range r.Shape.Wheels {
		if axle := &car.Axles[sim.Rear-i/2]; (axle.Locked || axle.Spinning) && r.Surface <= track.Kerb && e.chance(0.45) {
			e.burst(1, 0.8, particle{pos: contact(r, i).Add(back).Add(geom.Up(wheel.Radius)), velocity: geom.Up(1).Along(r.Velocity, 0.8), colour: smoke, size: 0.2, swell: 0.5, life: 0.7, drag: 1})
		}
	}
	if harm := world.Float(car.Damage.Chassis); (car.Wrecked || harm > 0.4) && e.chance(0.1+0.2*harm) {
		e.burst(1, 0.5, particle{pos: r.At.Add(geom.Up(r.Shape.Height * 0.7)), velocity: geom.Up(2).Along(r.Velocity, 0.8), colour: geom.RGB(0x383844).Fade(0.6), size: 0.2, swell: 0.6, life: 1.3, drag: 0.5})
	}
	if r.Why == sim.BrokeDown && e.chance(0.3) {
		e.burst(1, 0.6, particle{pos: tail.Add(geom.Up(0.4)), velocity: geom.Up(2).Along(r.Velocity, 0.7), colour: smoke, size: 0.25, swell: 0.8, life: 1.4, drag: 0.5})
	}
	for axle := range car.Axles {
		if world.Float(car.Axles[axle].Puncture) > 0.6 && r.Pace() > 5 && e.chance(0.7) {
			rim := contact(r, min(2*(sim.Rear-axle)+1, len(r.Shape.Wheels)-1)).Add(back)
			e.burst(1, 2, particle{shape: spark, pos: rim, velocity: r.Body.Forward.Scale(-6).Add(geom.Up(1.5)), carried: r.Velocity, colour: geom.Orange, size: 0.05, life: 0.25, gravity: 6})
		}
	}
	if car.Limiting && e.chance(0.25) {
		e.add(particle{pos: r.Body.Point(r.Shape.Exhaust), carried: r.Velocity, velocity: r.Body.Forward.Scale(-4), colour: geom.Orange, size: 0.1, swell: 0.12, life: 0.08})
	}
	if car.Boosting && e.chance(0.8) {
		e.burst(1, 2, particle{shape: spark, pos: tail, velocity: r.Body.Forward.Scale(-7), carried: r.Velocity, colour: geom.Cyan, size: 0.08, life: 0.2})
	}
	if r.Kind == vehicle.Formula && r.Pace() > 68 && e.chance(0.07) {
		e.burst(6, 2.5, particle{shape: spark, pos: tail, velocity: r.Body.Forward.Scale(-9), carried: r.Velocity, colour: geom.Gold, size: 0.04, life: 0.25, gravity: 4})
	}
}

func (e *Effects) emitTyre(r *field.Racer, at geom.Vec, side float32) {
	theme, pace := e.field.World.Theme, geom.Ramp(r.Pace(), 2, 22)
	cloud := particle{pos: at, velocity: geom.Up(1.1).Along(r.Velocity, 0.85), size: 0.1, swell: 0.3, life: 0.5, drag: 1.5}
	switch slip := float32(r.Slip) / 255; {
	case r.Surface == track.Sand || r.Surface == track.Grass:
		cloud.colour = theme.Sand.Mix(geom.White, 0.15).Fade(0.65)
		if r.Surface == track.Grass && e.chance(0.4*pace) {
			e.burst(1, 1.5, particle{shape: flake, pos: at, velocity: geom.Up(3.2), carried: r.Velocity.Scale(0.7), colour: theme.Verge.Shade(0.7), size: 0.08, life: 0.5, gravity: 11})
		}
		if e.chance(0.45 * pace) {
			e.burst(1, 0.9, cloud)
		}
	case e.field.Wetness > 0.1:
		if cloud.colour = geom.RGB(0xdceaf8).Fade(0.3); e.chance(0.4 * pace * e.field.Wetness) {
			cloud.velocity, cloud.carried, cloud.life = geom.Up(1.9).Along(r.Chassis.Forward, -6), r.Velocity, 0.42
			cloud.swell *= r.Shape.Length / 2.3
			e.burst(1, 1, cloud)
		}
	case world.Float(r.TyreLife) < 0.3 && e.chance(0.3*pace):
		cloud.colour = geom.RGB(0x9098b0).Fade(0.55)
		e.burst(1, 0.6, cloud)
	case r.Kart.Spin > 0 && e.chance(0.3), slip > 0.5 && e.chance(0.2*slip):
		cloud.colour = smoke
		e.burst(1, 0.6, cloud)
	}
	if r.Kart.Drift != 0 && e.chance(0.35+0.65*float32(r.Kart.Charge)) {
		tier := float32(r.Kart.Charge)
		spray := r.Chassis.Forward.Scale(-3.2).Along(r.Chassis.Left, side*1.3).Add(geom.Up(1.6 + 0.6*tier))
		e.burst(1+int(tier)/2, 1.8, particle{shape: spark, pos: at, velocity: spray, carried: r.Velocity, colour: ChargeColour(r.Kart.Charge), size: 0.045 + 0.025*tier, life: 0.24, gravity: 9})
	}
}

func (e *Effects) trailHomings() {
	for i := range e.field.State.Homings {
		frame := e.field.HomingFrame(&e.field.State.Homings[i])
		e.burst(1, 0.5, particle{pos: frame.Point(geom.V(-0.9, 0, 0)), colour: smoke, size: 0.16, swell: 0.35, life: 0.45})
		e.burst(1, 1, particle{shape: spark, pos: frame.Point(geom.V(-0.7, 0, 0)), velocity: frame.Forward.Scale(20), colour: geom.Orange, size: 0.3, life: 0.06})
	}
}

// drawFlames draws the fire of a boost, the glow of a charged drift, and the stars round a spun driver's head.
func (e *Effects) drawFlames(s *render.Scene, r *field.Racer) {
	seconds := e.field.Seconds
	for wheel := range 2 {
		flicker := 1 + 0.18*geom.Sin(seconds*63+float32(wheel*2+r.Index))
		if r.Boosting() {
			pipe := r.Shape.Exhaust
			pipe.Y *= float32(1 - 2*wheel)
			from, outer := r.Body.Point(pipe), geom.RGB(0xff7a14)
			if r.Kart.BoostFrom == sim.BoostRed {
				outer = ChargeColour(sim.RedCharge)
			}
			jet := r.Body.Forward.Scale(-0.85*flicker).Along(r.Body.Up, 0.16).Along(r.Body.Left, pipe.Y*0.5)
			for layer, colour := range [...]geom.Colour{outer.Fade(0.9), geom.Gold, geom.White} {
				size, lead := flicker*(1-0.3*float32(layer)), render.BodyLead+0.05*float32(layer)
				s.Streak(colour, lead+0.2*float32(layer), from, from.Along(jet, size), 0.32*size)
				s.Disc(colour, lead+0.5, from.Along(jet, 0.15), s.Left.Scale(0.14*size), s.Up.Scale(0.14*size))
			}
		}
		if r.Kart.Charge != sim.NoCharge && r.Grounded() {
			at := contact(r, wheel).Along(r.Chassis.Forward, -0.35).Add(geom.Up(0.14))
			size := flicker * (0.15 + 0.07*float32(r.Kart.Charge))
			for ray := range 3 {
				angle := seconds*17 + float32(ray)*geom.Turn/6
				reach := s.Left.Scale(size*1.5*geom.Cos(angle)).Along(s.Up, size*1.5*geom.Sin(angle))
				s.Streak(ChargeColour(r.Kart.Charge), render.BodyLead+0.3, at.Sub(reach), at.Add(reach), size*0.55)
			}
			s.Disc(geom.RGB(0xfff8d8), render.BodyLead+0.4, at, s.Left.Scale(size*0.35), s.Up.Scale(size*0.35))
		}
	}
	if r.Kart.Spin > 0 {
		for i := range 4 {
			at := r.At.Along(geom.Heading(seconds*7+float32(i)*geom.Turn/4), 0.7).Add(geom.Up(1.8))
			s.Place(&render.Model{Mesh: e.items.Star, Frame: geom.Facing(at, s.Forward.Angle()).Scaled(0.2)}, render.BodyLead)
		}
	}
}

// celebrate lets off fireworks ahead of a watched racer who is on the last lap, and confetti round one who has finished.
func (e *Effects) celebrate(watched []int) (bang bool) {
	f := e.field
	if e.untilFirework -= f.Step; e.untilFirework > 0 {
		return false
	}
	e.untilFirework = e.dice.Between(0.5, 1.1)
	r := &f.Racers[watched[e.dice.Pick(len(watched))]]
	if r.Status == sim.Flagged {
		e.burst(50, 4, particle{shape: flake, pos: r.At.Add(geom.Up(3.5)), carried: r.Velocity.Scale(0.95), size: 0.09, life: 1.6, gravity: 3, drag: 1})
	} else if !f.LastLap(r) {
		return false
	}
	at := r.At.Along(geom.Heading(r.Facing+e.dice.Between(-0.55, 0.55)), 125).Add(geom.Up(e.dice.Between(20, 34)))
	hue := e.dice.Between(0, 1)
	e.burst(56, 36, particle{shape: spark, pos: at, colour: geom.Rainbow(hue).Mix(geom.White, 0.2), size: 1.35, life: 1.5, gravity: 5, drag: 1.7})
	e.burst(20, 18, particle{shape: spark, pos: at, colour: geom.Rainbow(hue+0.3).Mix(geom.White, 0.5), size: 1.1, life: 1.3, gravity: 5, drag: 1.7})
	return true
}
