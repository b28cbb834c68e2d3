package field

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/scenery"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

// signalReach is how far away a light board or the safety car is drawn. No shedding of detail shortens it.
const signalReach = 420

// FlagColour is the colour of a flag, and of an unlit board for none.
func FlagColour(flag sim.Flag) geom.Colour {
	return [...]geom.Colour{
		sim.NoFlag: geom.RGB(0x2c3044), sim.GreenFlag: geom.RGB(0x30f060), sim.BlueFlag: geom.RGB(0x3890ff),
		sim.YellowFlag: geom.RGB(0xffe818), sim.SafetyCarFlag: geom.RGB(0xffe818),
	}[flag]
}

// control holds what race control has out on the track. It is zero without that pick.
type control struct {
	// posts has the top of each wall at the start of each marshal sector, facing the oncoming cars.
	posts                    [][2]geom.Frame
	board, safetyBoard, junk *mesh.Mesh
	signals                  [sim.SafetyCarFlag + 1]mesh.Palette
	beacons                  mesh.Palette
	safetyCar                trace
}

func newControl(c *world.Course) control {
	k := control{board: scenery.SignalBoard(""), safetyBoard: scenery.SignalBoard("SC"), junk: scenery.Shards()}
	for _, progress := range c.Track.Checkpoints {
		section := c.Section(int(progress / track.Spacing))
		var post [2]geom.Frame
		for side := range track.Side(2) {
			offset := section.WallAt(side, 0.2)
			if section.Flags&track.PitWall != 0 && side == c.Track.Pit.Side {
				offset = world.Float(c.Track.Pit.Wall)
			}
			if post[side] = geom.Facing(section.At(offset).Add(geom.Up(0.95)), section.Ahead.Scale(-1).Angle()); section.Covered() {
				post[side] = post[side].Scaled(0.55)
			}
		}
		k.posts = append(k.posts, post)
	}
	return k
}

// SectorFlag is what the marshals of a sector show to every car.
func (f *Field) SectorFlag(sector int) sim.Flag {
	switch c := &f.State.Control; {
	case c.SafetyCar.Phase != sim.SafetyCarIn:
		return sim.SafetyCarFlag
	case c.Yellow>>sector&1 != 0:
		return sim.YellowFlag
	case c.Green>>sector&1 != 0:
		return sim.GreenFlag
	}
	return sim.NoFlag
}

func (f *Field) followSafetyCar(was sim.SafetyCarPhase, rewound bool) {
	car := &f.State.Control.SafetyCar
	heading := world.Float(car.Heading.Radians())
	velocity := geom.Heading(heading).Scale(world.Float(car.Speed) / sim.TickRate)
	f.control.safetyCar.follow(pose{world.Point(car.Pos, car.Z), heading}, velocity, f.ticks, rewound, !f.settled || !was.Visible())
}

func (f *Field) poseSafetyCar() geom.Frame {
	p := f.control.safetyCar.at(f.fraction, f.Step)
	return geom.Facing(p.pos, p.heading).Pitched(world.Float(f.World.Section(int(f.State.Control.SafetyCar.Station)).Slope))
}

// drawControl draws the marshals' posts as one driver sees them, and all that marshals attend to.
func (f *Field) drawControl(s *render.Scene, driver *Racer) {
	for flag := range f.control.signals {
		palette, colour := &f.control.signals[flag], FlagColour(sim.Flag(flag))
		palette[scenery.Overalls], palette[scenery.Cloth] = geom.Orange, colour
		palette[scenery.Signal] = colour.Shade(0.9 + 0.1*geom.Sin(f.Seconds*2*geom.Turn))
	}
	for sector := range f.control.posts {
		flag := f.SectorFlag(sector)
		if driver.Car.Flag == sim.BlueFlag {
			flag = max(flag, sim.BlueFlag)
		}
		for side := range track.Side(2) {
			f.drawPost(s, &f.control.posts[sector][side], side, flag)
		}
	}
	for i := range f.State.Control.Debris {
		if piece := &f.State.Control.Debris[i]; piece.Ticks > 0 {
			f.drawDebris(s, piece)
		}
	}
	for i := range f.Racers {
		if r := &f.Racers[i]; r.Status == sim.Retired && !r.Car.Recovered && r.Pit == sim.OnTrack && r.Pace() < 3 {
			since := float32(f.State.Clock-r.FinishTicks) / sim.TickRate
			f.drawMarshal(s, &r.Position, r.Chassis.Point(geom.V(-r.Shape.Length/2-0.6, 0, 0)), since-4)
			f.drawMarshal(s, &r.Position, r.Chassis.Point(geom.V(0.4, r.Shape.Width/2+0.6, 0)), since-5)
		}
	}
	if phase := f.State.Control.SafetyCar.Phase; phase.Visible() {
		f.drawSafetyCar(s, phase != sim.SafetyCarComingIn)
	}
}

func (f *Field) drawPost(s *render.Scene, post *geom.Frame, side track.Side, flag sim.Flag) {
	distance := s.Origin.To(post.Origin)
	if distance > signalReach || flag == sim.NoFlag && distance > itemReach*s.Detail {
		return
	}
	palette, board := &f.control.signals[flag], render.Model{Mesh: f.control.board, Frame: *post, Looming: 0.7}
	if board.Palette = palette; flag == sim.SafetyCarFlag {
		board.Mesh = f.control.safetyBoard
	}
	s.Place(&board, render.BodyLead)
	if light := post.Point(geom.Up(scenery.SignalHeight)); flag != sim.NoFlag && s.Origin.Sub(light).Dot(post.Forward) > 0 {
		// From afar the glare is all that shows.
		s.Halo(FlagColour(flag).Fade(geom.Ramp(distance, 20, 70)), light, 2.4+distance/90)
	}
	if distance > 110*s.Detail+20 {
		return
	}
	stance, model := post.Moved(geom.V(1.6, 0, 0)).Scaled(1.3), f.crew.Near
	if flag != sim.NoFlag {
		// The flag is held out over the track.
		model, stance = f.flags.Near, stance.Yawed(float32(side)*geom.Turn/2).Rolled(0.28*geom.Sin(f.Seconds*9)-0.2)
	}
	s.Place(&render.Model{Mesh: model, Frame: stance, Palette: palette}, render.BodyLead)
}

func (f *Field) drawDebris(s *render.Scene, piece *sim.Debris) {
	const fetchSeconds = 7
	at := world.Point(piece.Pos, piece.Z)
	f.place(s, f.control.junk, geom.Facing(at, at.X).Scaled(1.25), nil, at.Z, 0)
	// Splinters are too small to see in time, so the road is stained round them.
	s.Disc(geom.Orange.Fade(0.5), render.ShadowLead, at, geom.V(1.4, 0, 0), geom.V(0, 1.4, 0))
	f.drawMarshal(s, &piece.Position, at.Add(geom.V(0.9, 0, 0)), fetchSeconds-float32(piece.Ticks)/sim.TickRate)
}

// drawMarshal draws one who left the nearer wall some seconds ago, to run to a point and bend to work there.
func (f *Field) drawMarshal(s *render.Scene, near *sim.Position, work geom.Vec, seconds float32) {
	const runSeconds = 4
	if seconds < 0 {
		return
	}
	section := f.World.Section(int(near.Station))
	wall := section.At(section.WallAt(track.SideOf(near.Offset), -0.5))
	at, bent := wall.Lerp(work, geom.Ramp(seconds, 0, runSeconds)), geom.Ease(seconds, runSeconds-0.3, runSeconds+0.3)
	heading := world.Point(near.Pos, near.Z).Sub(at).Angle()
	stance := geom.Facing(at.Add(geom.Up(0.1*(1-bent)*geom.Abs(geom.Sin(seconds*9)))), heading).Pitched(-0.15 - bent*(0.35+0.12*geom.Sin(seconds*6)))
	f.place(s, f.crew.Near, stance.Scaled(1.1), &f.control.signals[sim.NoFlag], at.Z, 0.35)
}

func (f *Field) drawSafetyCar(s *render.Scene, flashing bool) {
	car := &f.SafetyCar
	distance := s.Origin.To(car.Origin)
	if distance > signalReach {
		return
	}
	amber, lit := geom.RGB(0xffb018), geom.Count(geom.Fract(f.Seconds*1.5) < 0.5)
	f.control.beacons[vehicle.BodySlot], f.control.beacons[vehicle.AccentSlot] = amber.Shade(0.35), amber.Shade(0.35)
	if flashing {
		f.control.beacons[vehicle.BodySlot+mesh.Slot(lit)] = amber.Shade(1.3)
		beacon := vehicle.Beacon
		beacon.Y *= float32(1 - 2*lit)
		s.Halo(amber, car.Point(beacon), 0.8+distance/90)
	}
	gloom := f.World.Section(int(f.State.Control.SafetyCar.Station)).Gloom
	s.Place(&render.Model{Mesh: vehicle.SafetyCar(), Frame: *car, Palette: &f.control.beacons, Gloom: gloom * 0.75, Fill: f.fill(), Clear: geom.Ramp(distance, 5, 3)}, render.BodyLead)
	s.Disc(shadowColour, render.ShadowLead, car.Origin, car.Forward.Scale(2.5), car.Left.Scale(1.2))
}
