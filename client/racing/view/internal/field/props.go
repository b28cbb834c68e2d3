package field

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/scenery"
	"github.com/retick/retick/client/racing/view/internal/vehicle"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

// props holds the palettes of things that are not racers.
type props struct {
	boxes   [track.BoxesInRow]mesh.Palette
	marshal mesh.Palette
}

// itemReach is how far away small things on the road are drawn.
const itemReach = 190

func (f *Field) place(s *render.Scene, m *mesh.Mesh, frame geom.Frame, palette *mesh.Palette, road, shadow float32) {
	distance := s.Origin.To(frame.Origin)
	if distance > itemReach {
		return
	}
	s.Place(&render.Model{Mesh: m, Frame: frame, Palette: palette, Clear: geom.Ramp(distance, 2.6, 1.2)}, render.BodyLead)
	if distance < itemReach/3 {
		s.Disc(shadowColour.Fade(0.7), 2*render.MarkLead, geom.V(frame.Origin.X, frame.Origin.Y, road), geom.V(shadow, 0, 0), geom.V(0, shadow, 0))
	}
}

func (f *Field) drawPickups(s *render.Scene) {
	// A pickup swells back into place.
	grown := func(back core.Tick) float32 {
		if back == 0 {
			return 1
		}
		return geom.Ease(float32(f.State.Tick-back)+f.fraction, 0, 12)
	}
	t := f.Course.Track
	for i := range t.Coins {
		if size := grown(f.State.CoinsBack[i]); size > 0 {
			at := world.Point(t.Coins[i].Pos, t.Coins[i].Height)
			frame := geom.Facing(at.Add(geom.Up(0.75+0.08*geom.Sin(f.Seconds*3+float32(i)))), f.Seconds*3+float32(i)*0.5)
			f.place(s, f.items.Coin, frame.Scaled(size), nil, at.Z, 0.3*size)
		}
	}
	for i := range t.Boxes {
		if size := grown(f.State.BoxesBack[i]); size > 0 {
			column := i % track.BoxesInRow
			palette, hue := &f.props.boxes[column], f.Seconds*0.25+float32(column)/track.BoxesInRow
			palette[vehicle.BodySlot], palette[vehicle.AccentSlot] = geom.Rainbow(hue).Shade(0.9), geom.Rainbow(hue+0.1).Shade(0.9)
			at := world.Point(t.Boxes[i].Pos, t.Boxes[i].Height)
			frame := geom.Facing(at.Add(geom.Up(1.05+0.12*geom.Sin(f.Seconds*2.5+float32(i)))), f.Seconds*1.4+float32(i)).Rolled(0.25)
			f.place(s, f.items.Box, frame.Scaled(size), palette, at.Z, 0.55*size)
		}
	}
}

func (f *Field) drawHazard(s *render.Scene, at geom.Vec) {
	f.place(s, f.items.Hazard, geom.At(at), nil, at.Z, 0.6)
}

// HomingFrame places a homing item between ticks.
func (f *Field) HomingFrame(h *sim.Homing) geom.Frame {
	velocity := world.Point(h.Vel, 0)
	return geom.Facing(world.Point(h.Pos, h.Z).Along(velocity, (f.fraction-1)/sim.TickRate).Add(geom.Up(0.7)), velocity.Angle())
}

func (f *Field) drawItems(s *render.Scene) {
	for i := range f.State.Hazards {
		f.drawHazard(s, world.Point(f.State.Hazards[i].Pos, f.State.Hazards[i].Z))
	}
	for i := range f.State.Homings {
		frame := f.HomingFrame(&f.State.Homings[i])
		f.place(s, f.items.Homing, frame.Rolled(f.Seconds*9), nil, frame.Origin.Z-0.7, 0.5)
	}
}

// drawRunaway draws the marshal, and the wheel while it crosses.
func (f *Field) drawRunaway(s *render.Scene) {
	zones := f.Course.Track.WheelZones
	if len(zones) == 0 {
		return
	}
	section := f.World.Section(int(zones[0].Progress / track.Spacing))
	f.props.marshal[scenery.Overalls], f.props.marshal[scenery.Cloth] = geom.Orange, geom.Gold
	f.props.marshal[vehicle.RimSlot], f.props.marshal[vehicle.BandSlot] = geom.Red, vehicle.Rubber
	for _, side := range [...]track.Side{track.Left, track.Right} {
		// A marshal stands on each wall, to be seen over it.
		post := geom.Facing(section.At(section.WallAt(side, 0.25)).Add(geom.Up(0.95)), section.Ahead.Scale(-1).Angle()).Scaled(1.25)
		model := f.crew.Near
		if (f.Wheel.Warning || f.Wheel.Rolling) && f.Wheel.From == side {
			model, post = f.flags.Near, post.Rolled(0.3*geom.Sin(f.Seconds*11))
		}
		f.place(s, model, post, &f.props.marshal, post.Origin.Z, 0.1)
	}
	if f.Wheel.Rolling {
		at := f.runaway.at(f.fraction, 0).pos
		frame := geom.Facing(at.Add(geom.Up(0.6)), f.runaway.stride.pos.Angle()).Rolled(0.15 * geom.Sin(f.Seconds*9)).Pitched(-f.Seconds * 12)
		f.place(s, f.items.Wheel, frame, &f.props.marshal, section.Centre.Z, 0.55)
	}
}

// drawCrews draws each team's mechanics, who wait by the garage and close in on a stopped racer.
func (f *Field) drawCrews(s *render.Scene) {
	pit := &f.Course.Track.Pit
	for i := range min(len(pit.Boxes), len(f.Racers)) {
		box, r := &pit.Boxes[i], &f.Racers[i]
		frame := geom.Facing(world.Point(box.Pos, box.Height), world.Float(box.Heading.Radians()))
		if s.Origin.To(frame.Origin) > 70*s.Detail {
			continue
		}
		garage := float32(1 - 2*int(pit.Side))
		var busy float32
		if r.Pit == sim.PitStopped {
			busy = geom.Ease(float32(min(r.PitTicks, r.PitLength-r.PitTicks)), 0, 14)
		}
		for j := range 2 + 2*int(flag(busy > 0)) {
			end, side := float32(1-j%2*2), garage*float32(1-j/2*2)
			waiting := frame.Point(geom.V(end*(0.8+float32(j/2)*0.9), garage*1.9, 0))
			working := r.Chassis.Point(geom.V(end*r.Shape.Length*0.3, side*(r.Shape.Width/2+0.45), -0.16))
			at := waiting.Lerp(working, busy)
			stance := geom.Facing(at, frame.Left.Scale(-side).Angle()).Pitched(-busy * (0.45 + 0.1*geom.Sin(f.Seconds*25+float32(j))))
			f.place(s, f.crew.Near, stance, &r.livery.plain, at.Z, 0.35)
		}
	}
}
