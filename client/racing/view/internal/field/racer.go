package field

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// Racer is one racer as it is seen.
type Racer struct {
	sim.Racer
	// Kart and Car are zero outside their own class.
	Kart sim.Kart
	Car  sim.Car

	Index  int
	Name   string
	Colour geom.Colour
	Kind   vehicle.Kind
	Shape  *vehicle.Shape

	// At and Facing are the smooth position and heading. Road is the height of the road below.
	At       geom.Vec
	Facing   float32
	Road     float32
	Velocity geom.Vec
	// Chassis carries the wheels, and Body sways on it. Both show spins and tricks.
	Chassis, Body geom.Frame
	// Rush rises towards one during a boost.
	Rush  float32
	Gloom float32

	trace       trace
	pose        vehicle.Pose
	pitch, dive float32
	twirl, tip  float32
	livery      livery
	parts       [vehicle.MaxParts]render.Part
}

// livery is a racer's paint, and what it looks like in this frame.
type livery struct {
	plain, now mesh.Palette
	clear      float32
}

func (l *livery) haunt() {
	for i := range l.plain {
		l.plain[i] = geom.RGB(0xb8f0ff)
	}
	l.clear = 0.65
}

// markSecondCar tells a racer from a team-mate in the same livery.
func (l *livery) markSecondCar() { l.plain[vehicle.HelmetSlot] = geom.RGB(0xe4ff20) }

func newRacer(index int, name string, kind vehicle.Kind, paint sim.Livery) Racer {
	return Racer{
		Index: index, Name: name, Colour: vehicle.Colour(paint.Body), Kind: kind, Shape: vehicle.Of(kind),
		livery: livery{plain: vehicle.Palette(paint)},
	}
}

func (r *Racer) take(state *sim.State, index, ticks int, rewound, jumped bool) {
	r.Racer = state.Racers[index]
	if index < len(state.Karts) {
		r.Kart = state.Karts[index]
	}
	if index < len(state.Cars) {
		r.Car = state.Cars[index]
	}
	r.Velocity = world.Point(r.Vel, 0)
	r.trace.follow(pose{world.Point(r.Pos, r.Z), world.Float(r.Heading.Radians())}, r.Velocity.Scale(1.0/sim.TickRate), ticks, rewound, jumped)
}

// Pace is the speed in metres a second.
func (r *Racer) Pace() float32 { return r.Velocity.Len() }

// Grounded reports whether the tyres touch the ground.
func (r *Racer) Grounded() bool { return r.Kart.Hop == 0 && !r.Kart.Flying }

// Boosting reports whether flames come from the exhaust.
func (r *Racer) Boosting() bool { return r.Kart.Boost > 0 }

func (r *Racer) animate(f *Field) {
	p := r.trace.at(f.fraction, f.Step)
	section := f.World.Section(int(r.Station))
	r.At, r.Facing, r.Gloom = p.pos, p.heading, section.Gloom
	r.Road = min(r.At.Z, section.Centre.Z+world.Float(section.Slope)*r.At.Sub(section.Centre).Dot(section.Ahead))
	ease := func(value *float32, target, lag float32) { *value += (target - *value) * geom.Settle(f.Step, lag) }

	pace := r.Pace()
	steer := -float32(r.Input.Steer) / input.FullRight
	lean := (steer*0.7 - float32(r.Kart.Drift)*0.6) * geom.Ramp(pace, 2, 18)
	dive := (float32(r.Input.Throttle)/2 - float32(r.Input.Brake)) / input.Full * geom.Ramp(pace, 0, 5)
	if r.Kind != vehicle.Kart {
		// A car's wheels turn very little at speed, so what they do is shown larger.
		steer, lean, dive = world.Float(r.Car.WheelAngle)*(2.4+pace/12), world.Float(r.Car.Accel.Y)/r.Shape.Grip, world.Float(r.Car.Accel.X)/r.Shape.Grip
	}
	ease(&r.pose.Steer, geom.Clamp(steer, -1, 1), 0.07)
	ease(&r.pose.Lean, geom.Clamp(lean, -1, 1), 0.12)
	ease(&r.dive, geom.Clamp(dive, -1, 1), 0.15)
	ease(&r.pose.Flap, flag(r.Car.WingOpen), 0.06)
	ease(&r.tip, world.Float(r.Car.Tip), 0.03)
	r.pose.Broken = world.Float(r.Car.Damage.Nose)
	ease(&r.Rush, flag(r.Boosting() || r.Kart.Star > 0)+0.5*flag(r.Kart.Slipstream > 0 && !r.Boosting() || r.Car.Boosting), 0.22)
	// Past a certain rate a wheel only flickers, so it is shown turning slower than it does.
	if !r.Car.Axles[sim.Front].Locked {
		r.pose.Rolled += geom.Clamp(world.Float(r.Speed), -5, 5) * f.Step * (1 - 2*flag(f.Backwards))
	}

	// The road is level from wall to wall, so it tilts a racer only along its own direction.
	slope := world.Float(section.Slope)
	if r.Air > 0 && r.Kart.Hop == 0 && pace > 3 {
		slope = geom.Clamp(r.trace.stride.pos.Z*sim.TickRate/pace, -0.3, 0.4)
	}
	ease(&r.pitch, slope, 0.06)
	normal := geom.Up(1).Along(section.Ahead, -r.pitch).Unit()
	left := normal.Cross(geom.Heading(r.Facing)).Unit()
	r.Chassis = geom.Frame{Origin: r.At, Forward: left.Cross(normal), Left: left, Up: normal}
	r.perform(f)

	rumble := float32(0.004)
	if r.Surface != track.Asphalt && r.Grounded() {
		rumble += 0.02 * geom.Ramp(pace, 0, 12)
	}
	r.Body = r.Chassis.Moved(geom.Up(rumble * geom.Sin(f.Seconds*70+float32(r.Index)))).
		Rolled(0.06 * r.pose.Lean / r.Shape.Width * 1.7).Pitched((0.03*r.dive + 0.05*r.Rush) * 2.3 / r.Shape.Length)
	r.paint(f)
}

// perform adds the turns that the rules leave to the eye: a spin-out, a trick, tipping over, a flat tyre, a stall and the jacks of a pit stop.
func (r *Racer) perform(f *Field) {
	k := &r.Kart
	if k.Spin > 0 {
		left := (float32(k.Spin) - f.fraction) / sim.TickRate
		r.Chassis = r.Chassis.Moved(geom.Up(1.6 * max(left-0.5, 0) * (1 - left) * 4)).Yawed(-2 * geom.Turn * left * left)
	}
	if r.twirl += f.Step; !k.Trick || !k.Flying {
		r.twirl = 0
	}
	if r.twirl > 0 {
		r.Chassis = r.Chassis.Yawed(geom.Turn * geom.Ease(r.twirl, 0, 0.42)).Rolled(0.35 * geom.Sin(geom.Turn/2*geom.Ramp(r.twirl, 0, 0.42)))
	}
	if r.tip != 0 {
		// It goes over about the wheels that are still on the ground.
		pivot := geom.V(0, r.Shape.Width/2*(2*flag(r.tip < 0)-1), 0)
		r.Chassis = r.Chassis.Moved(pivot).Rolled(r.tip).Moved(pivot.Scale(-1))
	}
	if flat := world.Float(r.Car.Axles[sim.Rear].Puncture - r.Car.Axles[sim.Front].Puncture); r.Car.Punctured() {
		r.Chassis = r.Chassis.Pitched(0.025 * flat).Rolled(geom.Abs(flat) * (0.04 + 0.012*geom.Sin(r.pose.Rolled*4)))
	}
	if k.Stall > 0 {
		r.Chassis = r.Chassis.Yawed(0.06 * geom.Sin(f.Seconds*35))
	}
	if r.Pit == sim.PitStopped {
		r.Chassis = r.Chassis.Moved(geom.Up(0.16 * geom.Ramp(float32(min(r.PitTicks, r.PitLength-r.PitTicks)), 0, 10)))
	}
}

func (r *Racer) paint(f *Field) {
	l := &r.livery
	l.now = l.plain
	l.now[vehicle.LampSlot] = geom.RGB(0x801c28)
	if r.Input.Brake > input.Full/8 || f.Wetness > 0.3 && geom.Fract(f.Seconds*3) < 0.5 {
		l.now[vehicle.LampSlot] = geom.RGB(0xff4838)
	}
	switch {
	case r.Car.Boosting:
		l.now[vehicle.LampSlot] = geom.Cyan
	case r.Car.Harvesting:
		l.now[vehicle.LampSlot] = geom.Green
	}
	if r.Car.Compound != input.Standard && l.clear == 0 {
		l.now[vehicle.BandSlot], l.now[vehicle.RimSlot] = vehicle.CompoundColour(r.Car.Compound), vehicle.CompoundColour(r.Car.Compound)
	}
	scorched := 1 - 0.55*world.Float(r.Car.Damage.Chassis)
	l.now[vehicle.BodySlot] = l.now[vehicle.BodySlot].Shade(scorched)
	if r.Kart.Star > 0 {
		for i := range l.now {
			l.now[i] = geom.Rainbow(f.Seconds*1.6 + float32(i)*0.11).Shade(1.35)
		}
	}
}

// distantTimes is how many times farther away than its fine reach a racer is drawn as a few blocks.
const distantTimes = 3

// fineReach is how far away the racer is worth drawing in full.
func (r *Racer) fineReach(s *render.Scene) float32 {
	reach := 12 * geom.Sqrt(s.Detail) / s.Spread * geom.Sqrt(r.Shape.Length/2.3)
	if s.Mirrored {
		return 0.3 * reach // it has so few pixels
	}
	return reach
}

func (r *Racer) draw(s *render.Scene, f *Field, fineWithin float32, cockpit, followed bool) {
	shape := r.Shape
	distance := s.Origin.To(r.At)
	// A mirror looks back from behind its own racer.
	if r.Car.Recovered || distance > max(s.Light.Reach/2, 130) || !s.Sees(r.At, shape.Length) || followed && s.Mirrored && !r.Kart.Trailing {
		return
	}
	model := render.Model{Mesh: shape.Far, Frame: r.Body, Palette: &r.livery.now, Gloom: 0.06 + r.Gloom*0.75, Fill: f.fill(), Clear: r.livery.clear}
	// However little detail there is, a rival alongside keeps its shape.
	alongside := distance < 10+shape.Length && !s.Mirrored
	if !alongside && distance > distantTimes*r.fineReach(s)*geom.Clamp(3*s.Detail+0.2, 0, 1) {
		model.Mesh = shape.Distant
	}
	if r.Respawned > 0 {
		model.Clear = 0.45 + 0.25*geom.Sin(f.Seconds*14)
	}
	if r.Car.Wrecked && !followed {
		model.Clear = 0.5 // nobody can hit it
	}
	if !followed && !cockpit {
		// A racer that would fill the screen gets out of the way.
		model.Clear = max(model.Clear, geom.Ramp(distance, shape.Length*0.7+2.4, shape.Length*0.7+1.2))
	}
	if model.Clear >= 1 {
		return
	}
	if distance < fineWithin || followed {
		shape.Arrange(&r.parts, r.Chassis, r.Body, r.pose, cockpit && followed)
		model.Mesh, model.Parts = shape.Near, r.parts[:]
	}
	s.Place(&model, render.BodyLead)

	lift := r.At.Z - r.Road
	ground := r.Chassis
	if ground.Origin.Z = r.Road; r.tip != 0 {
		ground = geom.Facing(ground.Origin, r.Facing)
	}
	if lift > 0 && r.Grounded() {
		ground.Origin.Z = r.At.Z // on a ramp
	}
	cast := ground.Origin.Along(s.Light.Sun.Level(), -0.22*shape.Height*(1-f.Cloud))
	size := 0.5 / (1 + 0.15*lift)
	s.Disc(shadowColour.Fade(1-model.Clear), render.ShadowLead, cast, ground.Forward.Scale(shape.Length*size*1.05), ground.Left.Scale(shape.Width*size*1.1))
	if f.Wetness > 0.2 && distance < fineWithin && r.Surface <= track.Kerb && model.Clear == 0 {
		// A wet road mirrors the racer.
		ground.Origin.Z, ground.Up = ground.Origin.Z-(r.At.Z-ground.Origin.Z), ground.Up.Scale(-1)
		s.Place(&render.Model{Mesh: shape.Far, Frame: ground, Palette: model.Palette, Clear: 1 - 0.2*geom.Ramp(f.Wetness, 0.2, 1)}, render.ShadowLead-0.2)
	}
	if r.Kart.Trailing {
		f.drawHazard(s, r.Chassis.Point(geom.V(-1.9, 0, 0)))
	}
}

// fill is the light from the camera that makes a vehicle stand out. The night needs more.
func (f *Field) fill() float32 { return 0.24 + 0.3*f.World.Theme.Night }

var shadowColour = geom.RGB(0x0a1030).Fade(0.38)

func flag(on bool) float32 {
	if on {
		return 1
	}
	return 0
}
