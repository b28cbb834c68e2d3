// Package effects draws the tell of each mechanic: sparks, smoke, flames, tyre marks, weather and fireworks.
package effects

import (
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

type shape uint8

const (
	// puff is a disc that swells and thins.
	puff shape = iota
	// spark is a streak along its path.
	spark
	// flake is a tumbling scrap.
	flake
	// ring spreads along the ground.
	ring
	coin
	star
)

// Cause tells one event from another. The zero value is no event.
type Cause struct {
	kind    core.EventKind
	subject uint16
	key     uint32
	set     bool
}

// CauseOf returns an event's identity, which a rewind does not change.
func CauseOf(e core.Event) Cause { return Cause{e.Kind, e.Subject, e.Key, true} }

type particle struct {
	shape         shape
	pos, velocity geom.Vec
	colour        geom.Colour
	// size is at birth, and swell is how much is added by the end.
	size, swell float32
	age, life   float32
	// gravity is in m/s², and drag is the share of its speed lost in a second.
	gravity, drag float32
	// carried is the part of the velocity that it shares with its racer. It makes no streak and meets no drag.
	carried geom.Vec
	cause   Cause
}

// Effects holds what is in the air and on the road.
type Effects struct {
	// Density is the share of particles that are made.
	Density float32

	field     *field.Field
	items     *vehicle.Items
	particles [900]particle
	live      int
	dice      geom.Dice
	cause     Cause
	marks     marks
	// owed is time for which nothing has been emitted yet.
	owed, untilFirework float32
}

// New makes the effects of a field.
func New(f *field.Field) *Effects { return &Effects{Density: 1, field: f, items: vehicle.ItemModels()} }

// Clear removes everything.
func (e *Effects) Clear() { e.live, e.marks = 0, marks{} }

// Count is the number of particles.
func (e *Effects) Count() int { return e.live }

// Cancel removes what an event made.
func (e *Effects) Cancel(cause Cause) {
	for i := range e.particles[:e.live] {
		if e.particles[i].cause == cause {
			e.particles[i].life = 0
		}
	}
}

func (e *Effects) add(p particle) {
	if e.live < len(e.particles) {
		p.cause = e.cause
		e.particles[e.live] = p
		e.live++
	}
}

// burst adds copies of a particle, each thrown off at up to a speed.
func (e *Effects) burst(count int, speed float32, p particle) {
	for range max(int(float32(count)*e.Density), 1) {
		q := p
		q.velocity = p.velocity.Along(e.dice.Scatter(1).Unit(), speed*e.dice.Between(0.6, 1))
		q.life *= e.dice.Between(0.7, 1.1)
		if p.colour == (geom.Colour{}) {
			q.colour = geom.Rainbow(e.dice.Between(0, 1))
		}
		e.add(q)
	}
}

// Advance moves everything on by the field's step, and emits for racers near those who are watched.
// It reports whether a firework went off.
func (e *Effects) Advance(watched []int) (bang bool) {
	f := e.field
	for i := 0; i < e.live; i++ {
		p := &e.particles[i]
		if p.age += f.Step; p.age >= p.life {
			e.live--
			*p = e.particles[e.live]
			i--
			continue
		}
		p.velocity = p.velocity.Scale(1 / (1 + p.drag*f.Step)).Sub(geom.Up(p.gravity * f.Step))
		p.pos = p.pos.Along(p.velocity.Add(p.carried), f.Step)
	}
	if f.Backwards {
		return false
	}
	const tick, mostTicks = 1.0 / sim.TickRate, 4
	e.owed += f.Step
	ticks := int(e.owed / tick)
	e.owed -= float32(ticks) * tick
	for i := range f.Racers {
		r := &f.Racers[i]
		if r.Car.Recovered || !e.near(r.At, watched) {
			continue
		}
		e.marks.lay(r, e.markColour(r), f.Seconds)
		for back := range min(ticks, mostTicks) {
			e.emit(r, r.Velocity.Scale(-float32(back)*tick))
		}
	}
	for range min(ticks, mostTicks) {
		e.trailHomings()
	}
	return e.celebrate(watched)
}

func (e *Effects) near(p geom.Vec, watched []int) bool {
	for _, i := range watched {
		if e.field.Racers[i].At.To(p) < 60 {
			return true
		}
	}
	return false
}

// Draw queues the particles, marks and flames.
func (e *Effects) Draw(s *render.Scene) {
	e.marks.draw(s, e.field.Seconds)
	for i := range e.field.Racers {
		e.drawFlames(s, &e.field.Racers[i])
	}
	for i := range e.particles[:e.live] {
		if p := &e.particles[i]; p.age < p.life && s.Sees(p.pos, p.size+p.swell+1) {
			e.drawParticle(s, p, float32(i))
		}
	}
}

func (e *Effects) drawParticle(s *render.Scene, p *particle, phase float32) {
	t := p.age / p.life
	size := p.size + p.swell*t*(2-t)
	// What drifts into the lens fades, so it neither blinds the driver nor fills the screen many times over.
	opacity := geom.Ramp(s.Origin.To(p.pos), 1+2*size, 2+4*size)
	switch p.shape {
	case puff:
		if opacity > 0 {
			s.Disc(p.colour.Fade((1-t)*opacity), render.BodyLead, p.pos, s.Left.Scale(size), s.Up.Scale(size))
		}
	case spark:
		s.Streak(p.colour.Mix(geom.White, geom.Ramp(t, 0.3, 0)).Fade(geom.Ramp(t, 1, 0.6)), render.BodyLead,
			p.pos, p.pos.Along(p.velocity, -0.04).Along(p.velocity.Unit(), -2.5*size), size)
	case flake:
		turn := p.age*9 + p.life*400
		u, v := geom.Heading(turn).Scale(size), geom.V(0, geom.Sin(turn*0.7), geom.Cos(turn*0.7)).Scale(size)
		s.Polygon(p.colour.Fade(geom.Ramp(t, 1, 0.8)*opacity), render.BodyLead, p.pos.Add(u), p.pos.Add(v), p.pos.Sub(u), p.pos.Sub(v))
	case ring:
		const sides = 20
		for i := range sides {
			a, b := geom.Heading(float32(i)*geom.Turn/sides), geom.Heading(float32(i+1)*geom.Turn/sides)
			rise, inner := geom.Up(0.07*size), size*0.86
			s.Polygon(p.colour.Fade(geom.Ramp(t, 1, 0.5)), render.BodyLead,
				p.pos.Along(a, inner), p.pos.Along(b, inner), p.pos.Along(b, size).Add(rise), p.pos.Along(a, size).Add(rise))
		}
	case coin, star:
		model := render.Model{Mesh: e.items.Coin, Frame: geom.Facing(p.pos, p.age*14+phase).Scaled(size), Clear: geom.Ramp(t, 0.75, 1)}
		if p.shape == star {
			model.Mesh, model.Frame = e.items.Star, geom.Facing(p.pos, s.Forward.Angle()).Rolled(p.age*6).Scaled(size)
		}
		s.Place(&model, render.BodyLead)
	}
}
