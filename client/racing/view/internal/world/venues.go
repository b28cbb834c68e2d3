package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/scenery"
	"github.com/retick/retick/client/racing/view/internal/theme"
	"github.com/retick/retick/sim/track"
)

var (
	skyscraper = species{"skyscraper", 8, 60, 15, 1400, func(_ *theme.Theme, v int) scenery.Model {
		return scenery.Tower(size(22, 20, 45+9*float32(v)), v)
	}, true}
	tulips    = species{"tulips", 5, 1, 5.5, 300, func(_ *theme.Theme, v int) scenery.Model { return scenery.FlowerBed(tulipColours[v]) }, true}
	windmill  = species{"windmill", 2, 24, 7, 700, func(_ *theme.Theme, v int) scenery.Model { return scenery.Windmill(v) }, true}
	airliner  = species{"airliner", 4, 10, 16, 700, func(_ *theme.Theme, v int) scenery.Model { return scenery.Jet(size(34, 30, 11), v) }, true}
	blackPine = species{"black pine", 2, 13, 2.6, 380, func(t *theme.Theme, v int) scenery.Model { return scenery.TallPine(t.Leaves[v]) }, false}

	tulipColours = [...]geom.Colour{geom.RGB(0xf03450), geom.RGB(0xffc820), geom.RGB(0xff7cc0), geom.RGB(0x9c54e0), geom.RGB(0xff7c24)}
)

func venueFlora(venue theme.Venue) flora {
	return [...]flora{
		theme.City:     {list{&palm}, list{&skyscraper}, 0.3},
		theme.Polder:   {list{&tulips, &tulips, &tulips, &tulips, &tulips, &tulips, &cypress}, list{&tulips, &cypress, &cypress, &cypress, &cypress, &tulips, &windmill}, 0.42},
		theme.Stadium:  {list{&tent, &palm, &palm}, list{&tent, &palm}, 0.25},
		theme.Runways:  {list{&windsock, &airliner, &airliner, &bush}, list{&airliner, &shed, &shed}, 0.16},
		theme.Pinewood: {list{&blackPine, &blackPine, &blackPine, &blackPine, &blackPine, &blackPine, &boulder}, list{&blackPine}, 0.95},
		theme.Arctic:   {list{&pine, &pine, &pine, &boulder, &boulder, &cabin}, list{&pine, &pine, &boulder}, 0.3},
	}[venue]
}

// crop is the colour of a field at a point: its grass, or a band of tulips.
func crop(grass geom.Colour, at geom.Vec) geom.Colour {
	band := int(geom.Hash(geom.Floor((at.X+at.Y/3)/55), geom.Floor((at.Y-at.X/3)/170)) * 9)
	if band >= len(tulipColours) {
		return grass
	}
	return tulipColours[band].Mix(grass, 0.15)
}

// fenced reports whether a wall carries a catch fence.
func (s *site) fenced(sec *Section, side track.Side) bool {
	pit := s.Track.Pit.Side == side
	switch {
	case sec.Covered() || pit && sec.Flags&track.PitLane != 0:
		return false
	case s.Theme.Venue == theme.Stadium:
		return !pit
	}
	return s.Theme.Venue == theme.City
}

// fence adds a panel of wire, with its post and its rail, along the top of a wall.
func fence(b *mesh.Builder, inward, from, to geom.Vec) {
	rise := geom.Up(2.6)
	panel := []geom.Vec{from, to, to.Add(rise), from.Add(rise)}
	b.Colour(geom.Steel.Fade(0.16)).Face(inward, panel...)
	b.Colour(geom.Steel).Decal(inset(panel, 0, 0.14/from.To(to), 0, 1)...)
	b.Decal(inset(panel, 0, 1, 0.97, 1)...)
}

// lineVenue stands what a venue has all along its walls: a street's towers and lights, or a stadium's bowl.
func (s *site) lineVenue() {
	s.each(len(s.Sections), func(i int) {
		sec := s.Section(i)
		for _, side := range sides {
			// stand tries a model of a size at a gap behind the wall. Its left is towards the road.
			stand := func(name string, variant int, box scenery.Size, gap float32, build func(scenery.Size, int) scenery.Model) {
				at := sec.At(sec.WallAt(side, gap+box.Width/2))
				f := geom.Facing(at, sec.Ahead.Scale(-sign(side)).Angle())
				for _, x := range [...]float32{-0.45, 0, 0.45} {
					if !s.free(f.Point(geom.V(x*box.Length, 0, 0)), box.Width/2*(1-1.2*geom.Abs(x)), gap/2) {
						return
					}
				}
				f.Origin.Z = min(at.Z, s.land.On(at).Z)
				s.claim(plot{f, box.Length / 2, box.Width / 2})
				model := s.model(name, variant, box, func() scenery.Model { return build(box, variant) })
				s.put(model, f, max(box.Length, box.Width)/2, always).fine = 80
			}
			switch venue := s.Theme.Venue; {
			case sec.Covered():
			case venue == theme.City && lampAt(i, side):
				stand("street light", 0, size(0.6, 0.6, 9), 0.6, scenery.StreetLight)
			case venue == theme.City && i%3 == 1:
				variant := s.dice.Pick(12)
				stand("tower", variant, size(20, 14, 16+5*float32(variant%6)), 4.5, scenery.Tower)
			case venue == theme.Stadium && side != s.Track.Pit.Side:
				stand("terrace", i/50%3, size(24, 16, 21), 3, scenery.Terrace)
			}
		}
	})
}

// lampAt reports whether a street has a light beside a section. They take turns at the two sides.
func lampAt(section int, side track.Side) bool { return section%32 == 16*int(side) }

// markVenue paints a street's lanes, crossings and pools of light, or a runway's markings.
func (p *painter) markVenue() {
	straight := func(from, to int) bool {
		for i := from; i <= to; i++ {
			if p.Section(i).Curvature.Abs().Float() > 1.0/400 {
				return false
			}
		}
		return true
	}
	paint := geom.RGB(0xe8e8e4)
	bars := func(progress, half, halfLength float32) {
		for offset := float32(0.8); offset < half-1; offset += 1.5 {
			mesh.Sides(func(side float32) { p.box(paint, progress, side*offset, halfLength, 0.38) })
		}
	}
	// The grid and the start line keep their road to themselves.
	for i := 12; i < len(p.Sections)-100; i++ {
		sec, progress := p.Section(i), float32(i)*spacing
		half, endsSoon := edge(track.Left, 0)(sec), straight(i-30, i+8) && !straight(i+9, i+9)
		switch venue := p.Theme.Venue; {
		case venue == theme.City && endsSoon:
			bars(progress, half, 2)
		case venue == theme.City && i%6 == 0:
			mesh.Sides(func(side float32) { p.box(paint, progress+2, side*half/3, 2, 0.09) })
		case venue == theme.Runways && endsSoon:
			bars(progress-12, half, 12)
			p.lettering([...]string{"09", "18", "27", "36"}[int(geom.Fract(sec.Ahead.Angle()/geom.Turn)*4)%4], progress-42, 0, 5)
		case venue == theme.Runways && i%14 == 0 && straight(i-4, i+40):
			p.add(mark{mesh.Paint{Colour: paint}, box(progress+8, 0, 8, 0.35), true})
		case venue == theme.Runways && i%2 == 0 && !straight(i, i+2):
			p.box(geom.Gold, progress+2, 0, 2, 0.12)
		}
		for _, side := range sides {
			if p.Theme.Venue == theme.City && lampAt(i, side) && !sec.Covered() {
				pool := mesh.Circle(geom.V(progress, sign(side)*(half-2), 0), geom.Up(1), 6.5, 10)
				p.add(mark{paint: mesh.Paint{Colour: geom.RGB(0xffe0a0).Fade(0.1), Finish: mesh.Glow}, outline: pool})
			}
		}
	}
}
