package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/scenery"
	"github.com/retick/retick/client/racing/view/internal/theme"
	"github.com/retick/retick/sim/track"
)

// modelKey names a model that many pieces share.
type modelKey struct {
	name    string
	variant int
	size    scenery.Size
}

func (s *site) model(name string, variant int, size scenery.Size, build func() scenery.Model) scenery.Model {
	key := modelKey{name, variant, size}
	if _, built := s.models[key]; !built {
		s.models[key] = build()
	}
	return s.models[key]
}

func plotOf(prop *track.Prop) plot {
	return plot{geom.Facing(Point(prop.Pos, prop.Base), Float(prop.Heading.Radians())), Float(prop.Length) / 2, Float(prop.Width) / 2}
}

// claim keeps other scenery off a plot.
func (s *site) claim(p plot) { s.plots.add(&p, p.Origin, p.halfLength+p.halfWidth) }

func teamPaint(garage int) mesh.Paint {
	if garage < teamCount {
		return mesh.Paint{Colour: geom.White, Slot: teamSlot + mesh.Slot(garage)}
	}
	return mesh.Paint{Colour: geom.Steel}
}

// foundation is the ground under a large model, which is pushed back by a lag.
type foundation struct {
	centre      geom.Vec
	radius, lag float32
}

// leadFor is the lead of a model that must be painted after the ground it stands on and before any wall in front of it.
// No lead does both for a large one, so it sorts late, for the walls, and its ground is made to sort later still.
func (s *site) leadFor(at geom.Vec, footprint float32) float32 {
	const large = 3.5
	if footprint < large {
		return footprint/2 - outsideLag
	}
	s.foundations.add(&foundation{at, footprint, 1.5 * footprint}, at, footprint)
	return -0.3*footprint - outsideLag
}

// put stands a model outside the walls. Footprint is how far it reaches along the ground.
func (s *site) put(m scenery.Model, f geom.Frame, footprint, reach float32) *piece {
	return s.add(&piece{
		Model: render.Model{Frame: f}, meshes: m, fine: 110, reach: reach,
		anchors: []geom.Vec{f.Origin}, lead: s.leadFor(f.Origin, footprint),
	})
}

// stand is put, with a shadow.
func (s *site) stand(m scenery.Model, f geom.Frame, footprint, reach float32) *piece {
	s.castModel(m.Far, f, f.Origin.Z)
	return s.put(m, f, footprint, reach)
}

// loom files a landmark, which shows through the haze. It stays within a radius of its frame's origin, or if that is zero, where it is.
func (s *site) loom(m scenery.Model, f geom.Frame, footprint, radius float32) *piece {
	return s.add(&piece{
		Model: render.Model{Frame: f, Looming: 0.5}, meshes: m, fine: 220, reach: always,
		anchors: []geom.Vec{f.Origin}, lead: s.leadFor(f.Origin, footprint), centre: f.Origin, radius: radius,
	})
}

// placeProps builds the scenery that the track asks for.
func (s *site) placeProps() {
	s.each(len(s.Track.Scenery), func(i int) {
		prop := &s.Track.Scenery[i]
		f, variant := plotOf(prop).Frame, int(prop.Variant)
		size := scenery.Size{Length: Float(prop.Length), Width: Float(prop.Width), Height: Float(prop.Height)}
		footprint := max(size.Length, size.Width) / 2
		shared := func(build func() scenery.Model) scenery.Model {
			return s.model(prop.Kind.String(), variant, size, build)
		}
		landmark := func(m scenery.Model) {
			s.castModel(m.Far, f, f.Origin.Z)
			s.loom(m, f, footprint, 0)
		}
		switch prop.Kind {
		case track.Tree, track.Pine, track.Palm, track.Rock:
			kind := map[track.PropKind]*species{track.Tree: &broadleaf, track.Pine: &pine, track.Palm: &palm, track.Rock: &boulder}[prop.Kind]
			if s.Theme.Venue == theme.Pinewood && kind == &pine {
				kind = &blackPine
			}
			s.plant(kind, variant, s.land.On(f.Origin), size.Height/kind.height)
		case track.Stand:
			s.placeStand(f, size, variant)
		case track.Garage:
			s.stand(scenery.Garage(size, variant, teamPaint(variant)), f, footprint, always)
		case track.Building:
			build := scenery.Building
			if s.Theme.Venue == theme.City {
				build = scenery.Tower
			}
			s.stand(shared(func() scenery.Model { return build(size, variant) }), f, footprint, always)
		case track.Chalet:
			s.stand(shared(func() scenery.Model { return scenery.Chalet(size, variant, s.Track.Theme == track.Alpine) }), f, footprint, always)
		case track.Billboard:
			s.stand(shared(func() scenery.Model { return scenery.Billboard(size, variant) }), f, 1, always)
		case track.Floodlight:
			s.put(shared(func() scenery.Model { return scenery.Floodlight(size.Height) }), f, 1, always)
		case track.Tent:
			s.stand(shared(func() scenery.Model { return scenery.Tent(size, variant) }), f, footprint, always)
		case track.Shed:
			s.stand(shared(func() scenery.Model { return scenery.Shed(size, variant) }), f, footprint, always)
		case track.Jet:
			s.stand(shared(func() scenery.Model { return scenery.Jet(size, variant) }), f, footprint, always)
		case track.Yacht:
			s.float(shared(func() scenery.Model { return scenery.Yacht(size, variant) }), f, footprint)
		case track.ControlTower:
			landmark(scenery.ControlTower(size))
		case track.Casino:
			landmark(scenery.Casino(size))
		case track.Lighthouse:
			landmark(scenery.Lighthouse(size))
		case track.FerrisWheel:
			s.placeFerrisWheel(f, size)
		case track.Turbine:
			s.placeTurbine(f, size.Height)
		case track.Airship:
			s.fly(scenery.Airship(size), f, 40, 0.05)
		case track.Peak:
			s.placePeak(f, footprint, size.Height, i)
		case track.Water:
		}
	})
}

func (s *site) placeThemeProps() {
	switch s.Track.Theme {
	case track.Airfield:
		s.flyPast()
	case track.Fairground:
		s.closeVista()
	}
}

// closeVista stands a Ferris wheel where the grid looks, beyond the first corner, if there is room.
func (s *site) closeVista() {
	start, wheel := &s.Sections[0], size(58, 10, 64)
	for metres := float32(130); metres < 400; metres += 10 {
		at := s.land.On(start.At(-metres/5).Along(start.Ahead, metres))
		if s.free(at, wheel.Length/2, 8) {
			f := geom.Facing(at, start.Across.Angle())
			s.claim(plot{f, wheel.Length / 2, wheel.Width})
			s.placeFerrisWheel(f, wheel)
			return
		}
	}
}

// placePeak sets a mountain back behind the nearer land, with which one large piece could not be sorted,
// and takes its foot down to the lowest road, from where it would otherwise seem to float.
func (s *site) placePeak(f geom.Frame, radius, height float32, seed int) {
	const setBack, step = 330, 25
	summit := f.Origin.Z + height
	for _, b := range s.blocks {
		f.Origin.Z = min(f.Origin.Z, b.centre.Z)
	}
	away := geom.Heading(f.Origin.Sub(s.middle()).Angle())
	for gap, _ := s.nearest(f.Origin, 0); gap < radius+setBack; gap, _ = s.nearest(f.Origin, 0) {
		f.Origin = f.Origin.Along(away, step)
	}
	s.loom(scenery.Peak(radius, summit-f.Origin.Z, s.Theme.Rock, s.Theme.Snowy, seed), f, 0, 0).Looming = 0.76
}

// placeStand builds a grandstand in short bays, which sort better than one long piece.
func (s *site) placeStand(f geom.Frame, size scenery.Size, variant int) {
	s.b.Box(geom.Vec{}, size.Length, size.Width, size.Height)
	s.castModel(s.b.Layers(), f, f.Origin.Z)
	bays := int(size.Length/9) + 1
	size.Length /= float32(bays)
	for bay := range bays {
		// Three crowds take turns along the stand; each has its own colours but the same roof.
		crowd := variant + 7*(bay%3)
		var poses [2]scenery.Model
		for pose := range poses {
			poses[pose] = s.model("stand", 2*crowd+pose, size, func() scenery.Model { return scenery.Stand(size, crowd, pose) })
		}
		p := s.put(poses[0], f.Moved(geom.V(size.Length*(float32(bay)-float32(bays-1)/2), 0, 0)), size.Width/2, always)
		p.fine = 75
		p.animate = func(m *render.Model, seconds float32) {
			if m.Mesh == poses[0].Near && geom.Fract(seconds*1.6+0.3*float32(bay)) > 0.5 {
				m.Mesh = poses[1].Near
			}
		}
	}
}

func (s *site) placeFerrisWheel(f geom.Frame, size scenery.Size) {
	const turnsPerSecond = 1.0 / 45
	radius := min(size.Length/2, size.Height*0.45)
	hub := f.Moved(geom.Up(size.Height - radius))
	legs := scenery.WheelLegs(size.Height - radius)
	s.loom(legs, hub.Moved(geom.V(0, 2, 0)), radius, 0)
	s.loom(legs, hub.Moved(geom.V(0, -2, 0)), radius, 0)
	s.loom(scenery.WheelRim(radius), hub, radius, radius*1.1).animate = func(m *render.Model, seconds float32) {
		m.Frame = hub.Pitched(seconds * turnsPerSecond * geom.Turn)
	}
	for i := range scenery.Gondolas {
		s.loom(scenery.Gondola(i), hub, radius-0.2, radius*1.3).animate = func(m *render.Model, seconds float32) {
			angle := (seconds*turnsPerSecond + float32(i)/scenery.Gondolas) * geom.Turn
			m.Frame = hub.Moved(geom.V(geom.Cos(angle), 0, geom.Sin(angle)).Scale(radius)).Scaled(radius * 0.21)
		}
	}
}

func (s *site) placeTurbine(f geom.Frame, height float32) {
	f.Origin = s.surface(f.Origin)
	radius := height * 0.36
	size := scenery.Size{Height: height}
	hub := f.Moved(geom.V(0, height*0.045, height-radius))
	s.loom(s.model("mast", 0, size, func() scenery.Model { return scenery.Mast(height - radius) }), f, 2, 0)
	rotor := s.loom(s.model("rotor", 0, size, func() scenery.Model { return scenery.Rotor(radius) }), hub, 2, radius)
	rotor.anchors[0].Z = f.Origin.Z
	rotor.animate = func(m *render.Model, seconds float32) { m.Frame = hub.Pitched(seconds*0.9 + hub.Origin.X) }
}

// surface moves a point onto the land, or the water above it.
func (s *site) surface(p geom.Vec) geom.Vec {
	p = s.land.On(p)
	if water := s.waterAt(p); water != nil {
		p.Z = max(p.Z, water.Origin.Z)
	}
	return p
}

// float moors a boat, which rocks.
func (s *site) float(m scenery.Model, f geom.Frame, footprint float32) {
	s.put(m, f, footprint, always).animate = func(m *render.Model, seconds float32) {
		m.Frame = f.Rolled(0.04 * geom.Sin(seconds+f.Origin.X))
	}
}

// fly sends a model round a circle, at a rate in radians a second.
func (s *site) fly(m scenery.Model, f geom.Frame, radius, rate float32) {
	centre := f.Moved(geom.V(0, radius, 0))
	p := s.loom(m, centre, 0, radius+m.Near.Centre.Len()+m.Near.Radius)
	p.roof = true
	p.animate = func(m *render.Model, seconds float32) {
		m.Frame = centre.Yawed(seconds * rate).Moved(geom.V(0, -radius, 0)).Rolled(-radius * rate * rate / 40)
		p.anchors[0] = m.Frame.Origin
	}
}

// flyPast circles three jets over the track.
func (s *site) flyPast() {
	const radius = 230
	middle := s.middle().Add(geom.Up(s.Sections[0].Centre.Z + 62))
	jet := scenery.Jet(scenery.Size{Length: 17, Width: 15, Height: 5}, 0)
	for wing := float32(-1); wing <= 1; wing++ {
		r := radius + 17*wing
		s.fly(jet, geom.Facing(middle, -0.07*wing*wing).Moved(geom.V(0, -r, 0)), r, 0.27)
	}
}
