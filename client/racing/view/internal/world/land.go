package world

import (
	"slices"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/theme"
	"github.com/retick/retick/sim/track"
)

// shapeLand triangulates the ground. The feet of the walls are among its points, so it meets the road exactly.
func (s *site) shapeLand() {
	for i := range s.Track.Scenery {
		prop := &s.Track.Scenery[i]
		p := plotOf(prop)
		switch prop.Kind {
		case track.Water:
			s.waters = append(s.waters, p)
		case track.Airship, track.Peak:
		default:
			s.claim(p)
		}
	}
	for _, side := range sides {
		s.each(len(s.spans), func(i int) {
			if sp, before := &s.spans[i], &s.spans[(i+len(s.spans)-1)%len(s.spans)]; sp.from.Flags&before.from.Flags&track.Bridge == 0 {
				s.land.Add(sp.from.At(sp.from.WallAt(side, wallThickness)))
			}
		})
	}
	// Facets grow with their distance from the road.
	for _, band := range [...]struct{ from, to, step float32 }{{3.5, 22, 11}, {26, 90, 24}, {100, landReach, 62}} {
		s.sow(band.step, band.to, func(p geom.Vec, clearance float32, nearest *Section) {
			if clearance > band.from {
				s.land.Add(geom.V(p.X, p.Y, s.landHeight(p, clearance, nearest)))
			}
		})
	}
}

// sow schedules visits to the points of a ragged grid that are within reach of the walls. Bridges count as open ground.
func (s *site) sow(step, reach float32, visit func(p geom.Vec, clearance float32, nearest *Section)) {
	// Each word of seen holds a bit for 64 points of a column.
	seen := map[square]uint64{}
	s.each(len(s.blocks), func(i int) {
		b := &s.blocks[i]
		r := b.radius + reach
		for x := geom.Floor((b.centre.X - r) / step); float32(x)*step < b.centre.X+r; x++ {
			for y := geom.Floor((b.centre.Y - r) / step); float32(y)*step < b.centre.Y+r; y++ {
				word, bit := squareAt(x, y>>6), uint64(1)<<(y&63)
				if seen[word]&bit != 0 {
					continue
				}
				seen[word] |= bit
				p := geom.V(float32(x)+0.7*geom.Hash(x, y), float32(y)+0.7*geom.Hash(y+99, x), 0).Scale(step)
				if clearance, nearest := s.nearestWithin(reach, p, track.Bridge); clearance < reach {
					visit(p, clearance, nearest)
				}
			}
		}
	})
}

func (s *site) landHeight(p geom.Vec, clearance float32, nearest *Section) float32 {
	var sum, weights float32
	for i := range s.blocks {
		d := p.Sub(s.blocks[i].centre).Level()
		weight := 1e4 / (d.Dot(d) + 400)
		sum, weights = sum+weight*weight*s.blocks[i].centre.Z, weights+weight*weight
	}
	height := geom.Lerp(nearest.Centre.Z, sum/weights, geom.Ease(clearance, 0, 70))
	swell := 0.7*geom.Noise(p.X/170, p.Y/170) + 0.3*geom.Noise(p.X/55, p.Y/55)
	height += s.Theme.Hills * (swell*swell*1.9*geom.Ease(clearance, 12, 240) + 0.035*(geom.Noise(p.X/13, p.Y/13)-0.3)*geom.Ramp(clearance, 3, 20))

	s.plots.near(p, 12, func(pl *plot) { height = geom.Lerp(height, pl.Origin.Z, geom.Ease(pl.depth(p), -12, -3)) })
	if water := s.waterAt(p); water != nil {
		depth := water.depth(p)
		shore := geom.Lerp(height, water.Origin.Z+1, geom.Ease(depth, -shoreReach, 0)*geom.Ease(clearance, 0, 40))
		height = geom.Lerp(max(shore, water.Origin.Z+0.3), water.Origin.Z-4, geom.Ease(depth, -6, 6)*geom.Ease(clearance, 0, 9))
	}
	// Nothing may rise through a bridge, or this close beside it.
	const headroom = 8
	if gap, above := s.nearestWithin(headroom, p, 0); above.Flags&track.Bridge != 0 && gap < headroom {
		height = min(height, above.Centre.Z-2*deckThickness)
	}
	return height
}

// shoreReach is how far from water the land starts to fall towards it.
const shoreReach = 70

// waterAt returns the water that a point is in or near, if any.
func (s *site) waterAt(p geom.Vec) (water *plot) {
	deepest := float32(-shoreReach)
	for i := range s.waters {
		if depth := s.waters[i].depth(p); depth > deepest {
			water, deepest = &s.waters[i], depth
		}
	}
	return water
}

// seaward is the direction from the track to its biggest water, or zero.
func (s *site) seaward() (direction geom.Vec) {
	biggest := float32(200 * 200)
	for _, water := range s.waters {
		if area := water.halfLength * water.halfWidth; area > biggest {
			direction, biggest = water.Origin.Sub(s.middle()).Level().Unit(), area
		}
	}
	return direction
}

func (s *site) buildLand() {
	facets := slices.Collect(s.land.Triangles())
	s.each(len(facets), func(facet int) {
		corners := facets[facet]
		centre := geom.Centre(corners[:])
		longest := max(corners[0].To(corners[1]), corners[1].To(corners[2]), corners[2].To(corners[0]))
		clearance, _ := s.nearestWithin(shadowReach, centre, track.Bridge)
		if clearance == 0 || longest > 260 {
			return
		}
		paint := func(shadows bool) *mesh.Mesh {
			dry := s.paintLand(corners[:], centre)
			if shadows && len(dry) >= 3 {
				s.shade(dry...)
			}
			return s.b.Layers()
		}
		far := paint(false)
		near := far
		if clearance < shadowReach {
			near = paint(true)
		}
		if water := s.waterAt(centre); water != nil {
			for i := range corners {
				corners[i].Z = max(corners[i].Z, water.Origin.Z)
			}
		}
		var lag float32
		s.foundations.near(centre, longest/2, func(f *foundation) {
			if centre.Sub(f.centre).Level().Len() < f.radius+longest/2 {
				lag = max(lag, f.lag)
			}
		})
		s.lay(near, far, -outsideLag-lag, corners[:]...).layer = landLayer
	})
}

// paintLand adds a facet, with water in place of any part that is under it, and returns the part that is dry.
func (s *site) paintLand(facet []geom.Vec, centre geom.Vec) []geom.Vec {
	t := s.Theme
	grain := geom.Hash(int(centre.X*7), int(centre.Y*7))
	level := geom.Abs(facet[1].Sub(facet[0]).Cross(facet[2].Sub(facet[0])).Unit().Z)
	colour := t.Land[0].Mix(t.Land[1], geom.Ease(geom.Noise(centre.X/60, centre.Y/60), 0.25, 0.85))
	if t.Venue == theme.Polder {
		colour = crop(colour, centre)
	}
	colour = colour.Mix(t.Rock, geom.Ease(level, 0.86, 0.74)).Shade(0.965 + 0.07*grain)

	band := func(low, high float32) []geom.Vec {
		part := mesh.Clip(nil, facet, mesh.Plane{Normal: geom.Up(1), Offset: low})
		if len(part) < 3 {
			return nil
		}
		return mesh.Clip(nil, part, mesh.Plane{Normal: geom.Up(-1), Offset: -high})
	}
	water := s.waterAt(centre)
	if water == nil || min(facet[0].Z, facet[1].Z, facet[2].Z) > water.Origin.Z+0.7 {
		s.b.Colour(colour).Floor(facet...)
		return facet
	}
	surface := water.Origin.Z
	for _, zone := range [...]struct {
		low, high float32
		colour    geom.Colour
	}{
		{-always, -3, t.Water.Shade(0.96 + 0.08*grain)},
		{-3, -0.35, t.Water.Mix(geom.RGB(0x8cf8e8), 0.4)},
		{-0.35, 0, geom.White},
		{0, 0.7, t.Sand},
		{0.7, always, colour},
	} {
		part := band(surface+zone.low, surface+zone.high)
		if len(part) < 3 {
			continue
		}
		s.b.Colour(zone.colour)
		if zone.high <= 0 {
			s.b.Paint(mesh.Paint{Colour: zone.colour, Slot: rippleSlot + mesh.Slot(grain*1000)%2})
			for i := range part {
				part[i].Z = surface
			}
		}
		s.b.Floor(part...)
	}
	return band(surface, always)
}
