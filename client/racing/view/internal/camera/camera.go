// Package camera decides where each picture is taken from.
package camera

import (
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

// Angle is a kind of shot.
type Angle uint8

// The angles.
const (
	Chase Angle = iota
	Cockpit
	Overhead
	Trackside
	// Portrait looks back at the racer from just ahead.
	Portrait
)

// Rig is a camera that follows a racer. The zero value is ready.
type Rig struct {
	render.Camera
	Racer int
	Angle Angle
	// Rush is how strongly the picture should feel fast.
	Rush float32
	// Blur is how much the edges of the picture smear, from 0 to 1.
	Blur float32

	placed                 bool
	heading, height, slope float32
	// swing turns the chase camera round to face a racer who has finished, from 0 to 1.
	swing, shake float32
}

// Jolt shakes the camera, by a strength of up to one.
func (g *Rig) Jolt(strength float32) { g.shake = max(g.shake, strength) }

// Follow moves the camera for a frame of a picture with an aspect ratio. Calm leaves out all but the following.
func (g *Rig) Follow(f *field.Field, racer int, angle Angle, aspect float32, calm bool) {
	r, step := &f.Racers[racer], f.Step
	if !g.placed || racer != g.Racer || angle != g.Angle {
		*g, step = Rig{Racer: racer, Angle: angle, placed: true}, 60
	}
	// The camera looks where the racer is going more than where it points, which shows off a drift.
	heading := r.Facing
	if r.Speed > 0 {
		heading += 0.85 * geom.Ramp(r.Pace(), 3, 10) * geom.Clamp(geom.Wrap(r.Velocity.Angle()-r.Facing), -0.7, 0.7)
	}
	lag := float32(0.11)
	if angle == Overhead {
		lag = 0.6
	}
	section := f.World.Section(int(r.Station))
	g.heading += geom.Wrap(heading-g.heading) * geom.Settle(step, lag)
	g.height += (geom.Lerp(r.Road, r.At.Z, 0.6) - g.height) * geom.Settle(step, 0.07)
	g.slope += (world.Float(section.Slope)*section.Ahead.Dot(geom.Heading(g.heading)) - g.slope) * geom.Settle(step, 0.2)
	g.shake *= 1 - geom.Settle(step, 0.12)
	if g.swing = min(g.swing+step/2, 1); r.Status == sim.Running || calm {
		g.swing = 0
	}
	g.Rush, g.Blur = r.Rush, min(geom.Ramp(r.Pace(), 20, 85)+0.45*r.Rush, 1)
	if calm || angle > Cockpit || g.swing > 0 {
		g.Rush, g.Blur = 0, 0
	}

	// A narrow picture keeps enough of the road's width, and a very wide one does not stretch at its ends.
	g.Spread = geom.Clamp(0.54, 0.56/aspect, max(1.35/aspect, 0.47)) * (1 + 0.2*g.Rush)
	switch angle {
	case Chase:
		g.chase(f, r, g.orbit(f, calm))
	case Portrait:
		g.chase(f, r, geom.Turn*0.43)
	case Cockpit:
		g.Frame = geom.Looking(r.Body.Point(r.Shape.Eye), geom.Heading(r.Facing).Add(geom.Up(g.slope-0.17)))
		if !calm {
			g.Frame = r.Body.Moved(r.Shape.Eye).Pitched(-0.17)
		}
		g.Spread *= 1.1
	case Overhead:
		ahead, far := geom.Heading(g.heading), 0.75+r.Shape.Length/9
		g.Frame = geom.Looking(r.At.Along(ahead, -9*far).Add(geom.Up(24*far)), ahead.Scale(14).Sub(geom.Up(24)))
	case Trackside:
		g.trackside(f, r)
	}
	if !calm && angle <= Cockpit {
		g.Frame = g.Pitched(0.02 * g.shake * geom.Sin(f.Seconds*55)).Rolled(0.025 * g.shake * geom.Sin(f.Seconds*43))
	}
}

// orbit is how far round the racer the chase camera is: it sweeps in before the start, and to the front after the finish.
func (g *Rig) orbit(f *field.Field, calm bool) float32 {
	if f.State.Phase == sim.Countdown && !calm {
		return geom.Turn * 0.4 * geom.Ease(f.Seconds, 2.4, 0)
	}
	if f.Racers[g.Racer].Status == sim.Retired {
		return 0 // its nose is often in a wall
	}
	return geom.Turn * 0.42 * geom.Ease(g.swing, 0, 1)
}

func (g *Rig) chase(f *field.Field, r *field.Racer, orbit float32) {
	shape := r.Shape
	behind, above := 3.1+0.8*shape.Length-0.55*g.Rush, 1.05+0.85*shape.Height+0.1*shape.Length
	if r.Status == sim.Retired {
		// It draws back, to show the marshals at work.
		back := geom.Ease(g.swing, 0, 1)
		behind, above = behind+4*back, above+2.5*back
	}
	around := geom.Ramp(orbit, 0, 2)
	ahead := geom.Heading(g.heading + orbit).Add(geom.Up(g.slope * geom.Cos(orbit)))
	subject := geom.V(r.At.X, r.At.Y, g.height)

	eye, road, section := f.World.Confine(subject.Along(ahead, -behind).Add(geom.Up(above*(1-0.25*around))), r.Station, 0.3)
	eye.Z = max(eye.Z, road+1.2)
	if section.Covered() {
		eye.Z = min(eye.Z, road+3.4)
	}
	target := subject.Along(ahead, 4*(1-around)).Add(geom.Up(above * geom.Lerp(0.48, 0.4, around)))
	g.Frame = geom.Looking(eye, target.Sub(eye))
}

// trackside films from the next of a row of posts, just inside the wall on the outside of the road's bend.
func (g *Rig) trackside(f *field.Field, r *field.Racer) {
	gap := 36
	if r.Kind != vehicle.Kart {
		gap = 70
	}
	index := (int(r.Station) + gap*7/10) / gap * gap
	post, side := f.World.Section(index), track.Left
	if post.Curvature > 0 {
		side = track.Right
	}
	if post.Flags&track.PitLane != 0 {
		side = 1 - f.Course.Track.Pit.Side
	}
	offset := geom.Clamp(post.WallAt(side, -0.6), -13, 13)
	eye := post.At(offset).Add(geom.Up(1.6 + 1.7*geom.Hash(index, 1)))
	target := r.At.Add(geom.Up(1))
	g.Frame = geom.Looking(eye, target.Sub(eye))
	g.Spread = geom.Clamp((3+r.Shape.Length)/eye.To(target), 0.13, 0.6) * g.Spread / 0.54
}

// Mirror is the view behind a racer.
func Mirror(r *field.Racer) render.Camera {
	back := geom.Heading(r.Facing).Scale(-1)
	eye := r.At.Along(back, r.Shape.Length*0.6).Add(geom.Up(1.5))
	back.Z = -r.Chassis.Forward.Z - 0.04
	return render.Camera{Frame: geom.Looking(eye, back), Spread: 0.2, Mirrored: true}
}
