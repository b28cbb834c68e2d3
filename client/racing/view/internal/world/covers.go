package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/sim/track"
)

// archPoints is how many points the cross-section of a tunnel or hangar has.
const archPoints = 8

type arch [archPoints]geom.Vec

// arches gives the inside and outside of the roof over a section, from the left wall to the right.
func (s *site) arches(sec *Section, index int, kind track.Flags) (inner, outer arch) {
	across := [archPoints]float32{0, 0, 0.1, 0.36, 0.64, 0.9, 1, 1}
	heights := [archPoints]float32{0, 3.6, 5.6, 6.5, 6.5, 5.6, 3.6, 0}
	left, right := sec.WallAt(track.Left, wallThickness), sec.WallAt(track.Right, wallThickness)
	for i := range inner {
		foot := sec.At(geom.Lerp(left, right, across[i]))
		out := sec.Across.Scale(1 - 2*across[i])
		if kind == track.Hangar {
			inner[i] = foot.Add(geom.Up(heights[i] * (0.7 + heights[i]/7)))
			outer[i] = inner[i].Along(out, 1.2).Add(geom.Up(heights[i] * 0.42))
			continue
		}
		// A tunnel runs through a crag, which is as wide as other roads leave room for.
		room, _ := s.nearest(foot.Along(out, 9), track.Tunnel)
		rough := geom.Noise(float32(index%len(s.Sections))/3, float32(i)*5)
		spread := min(room+0.5, 8) * (1.15 - heights[i]/9) * (0.7 + 0.4*rough)
		inner[i] = foot.Add(geom.Up(heights[i]))
		outer[i] = foot.Along(out, spread).Add(geom.Up(heights[i]*(1.6+0.5*rough) - 1))
	}
	return inner, outer
}

// buildCovers roofs the tunnels and hangars.
func (s *site) buildCovers() {
	s.each(len(s.spans), func(i int) {
		sp := &s.spans[i]
		kind := sp.from.Flags & covered
		if kind == 0 {
			return
		}
		s.buildCover(sp, false)
		if i == 0 || !sameBay(&s.spans[i-1], sp) {
			bay := *sp
			for j := i + 1; j < len(s.spans) && sameBay(sp, &s.spans[j]); j++ {
				bay.to, bay.length = s.spans[j].to, bay.length+s.spans[j].length
			}
			s.buildCover(&bay, true)
		}
		innerFrom, outerFrom := s.arches(sp.from, sp.index, kind)
		s.claim(plot{geom.Facing(sp.from.Centre, sp.from.Ahead.Angle()), 4, outerFrom[0].To(outerFrom[archPoints-1])/2 + 4})
		if s.Section(sp.index-1).Flags&kind == 0 {
			s.buildPortal(kind, sp.from.Ahead.Scale(-1), innerFrom, outerFrom)
		}
		if sp.to.Flags&kind == 0 {
			innerTo, outerTo := s.arches(sp.to, sp.index+int(sp.length/spacing), kind)
			s.buildPortal(kind, sp.to.Ahead, innerTo, outerTo)
		}
	})
}

// baySections is how many sections of a roof are drawn as one from afar.
const baySections = 8

func sameBay(a, b *span) bool {
	return a.index/baySections == b.index/baySections && a.from.Flags&covered == b.from.Flags&covered
}

// buildCover roofs a span for seeing from close by, or a whole bay for seeing from afar.
func (s *site) buildCover(sp *span, whole bool) {
	kind, middle := sp.from.Flags&covered, sp.at(0.5, 0).Add(geom.Up(3))
	innerFrom, outerFrom := s.arches(sp.from, sp.index, kind)
	innerTo, outerTo := s.arches(sp.to, sp.index+int(sp.length/spacing), kind)
	bay := &s.Section(sp.index / baySections * baySections).Centre
	for j := range archPoints - 1 {
		outside := []geom.Vec{outerFrom[j], outerFrom[j+1], outerTo[j+1], outerTo[j]}
		lining, shell := s.buildLining(sp, j, middle, innerFrom[j], innerFrom[j+1], innerTo[j+1], innerTo[j]), s.buildShell(sp, j, middle, outside...)
		lining.bay, lining.whole, shell.bay, shell.whole = bay, whole, bay, whole
		if whole {
			lining.lead, shell.lead = lining.lead-sp.length/4, shell.lead+sp.length/4
		} else if shell.meshes.Near.Faces[0].Normal.Dot(s.sun) > 0 {
			s.cast(sp.from.Centre.Z, outside...)
		}
	}
}

// inset gives the part of a panel between shares of its two sides.
func inset(panel []geom.Vec, from, to, start, end float32) []geom.Vec {
	at := func(u, v float32) geom.Vec { return panel[0].Lerp(panel[1], u).Lerp(panel[3].Lerp(panel[2], u), v) }
	return []geom.Vec{at(from, start), at(to, start), at(to, end), at(from, end)}
}

func (s *site) buildLining(sp *span, index int, middle geom.Vec, panel ...geom.Vec) *piece {
	// fromFloor counts panels up from the nearer wall: 0 is the wall and 3 the crown.
	fromFloor := min(index, archPoints-2-index)
	lit, tunnel := sp.index/2%2 == 0, sp.from.Flags&track.Tunnel != 0
	colour := geom.RGB(0x56688a).Shade(1 - 0.12*float32(fromFloor))
	if tunnel {
		colour = geom.RGB(0x8a5c44).Mix(geom.RGB(0x2a2438), float32(fromFloor)/3.2)
	}
	if lit {
		colour = colour.Shade(1.12)
	}
	s.b.Glow(colour).Face(middle.Sub(geom.Centre(panel)), panel...)
	if !tunnel && sp.index%2 == 0 {
		s.b.Glow(geom.RGB(0xe8862c).Shade(0.9 - 0.1*float32(fromFloor))).Decal(inset(panel, 0, 1, 0, 0.4/sp.length)...)
	}
	switch {
	case lit && tunnel && fromFloor == 1:
		s.b.Glow(geom.RGB(0xffe2a0)).Decal(inset(panel, 0.4, 0.6, 0.1, 0.9)...)
	case lit && !tunnel && fromFloor == 2:
		s.b.Glow(geom.RGB(0xd8f4ff)).Decal(inset(panel, 0.25, 0.75, 0.25, 0.9)...)
	case tunnel && fromFloor == 0:
		s.b.Glow(geom.RGB(0x28c8d0).Shade(0.8)).Decal(inset(panel, 0.47, 0.53, 0, 1)...)
	}
	lead := float32(render.BodyLead)
	if fromFloor == 0 {
		lead = -0.6 // behind the wall that stands against it
	}
	p := s.fix(s.b.Layers(), lead)
	p.roof = fromFloor > 0
	return p
}

func (s *site) buildShell(sp *span, index int, middle geom.Vec, panel ...geom.Vec) *piece {
	outward := geom.Centre(panel).Sub(middle)
	if sp.from.Flags&track.Hangar != 0 {
		s.b.Colour(geom.RGB(0xc8d2dc).Shade(1-0.08*float32(sp.index/2%2))).Face(outward, panel...)
	} else {
		colour := s.Theme.Rock
		if index >= 2 && index <= 4 {
			colour = s.Theme.Land[0]
		}
		s.b.Colour(colour).Face(outward, panel[0], panel[1], panel[2])
		s.b.Colour(colour.Shade(0.94)).Face(outward, panel[0], panel[2], panel[3])
	}
	// The shell is only seen from outside, and must hide all that is within.
	p := s.fix(s.b.Layers(), 2*render.BodyLead)
	p.roof = true
	return p
}

func (s *site) buildPortal(kind track.Flags, facing geom.Vec, inner, outer arch) {
	face, trim, name := s.Theme.Rock.Mix(geom.White, 0.15), geom.RGB(0xfff4de), "TUNNEL"
	if kind == track.Hangar {
		face, trim, name = geom.RGB(0xf4f4f0), geom.RGB(0xff7a1a), "HANGAR"
	}
	for j := range archPoints - 1 {
		s.b.Colour(face).Face(facing, inner[j], inner[j+1], outer[j+1], outer[j])
		rim := func(i int) geom.Vec { return inner[i].Along(outer[i].Sub(inner[i]).Unit(), 0.7) }
		s.b.Colour(trim).Decal(inner[j], inner[j+1], rim(j+1), rim(j))
		if j == archPoints/2-1 {
			tall := min(inner[j].To(inner[j+1])/7, 1.1)
			s.b.Colour(geom.Ink).Text(inner[j].Lerp(inner[j+1], 0.5).Add(geom.Up(1.7)), geom.Up(1).Cross(facing), geom.Up(tall), name)
		}
		lead := float32(2*render.BodyLead + 1)
		if j == 0 || j == archPoints-2 {
			lead = 1
		}
		s.fix(s.b.Layers(), lead).roof = true
	}
}

// across builds a mesh in a frame whose X is the offset from a section, and whose Y faces the oncoming racers.
func (s *site) across(sec *Section, add func(b *mesh.Builder)) *mesh.Mesh {
	s.b.Within(geom.Facing(sec.Centre, sec.Across.Angle()), func() { add(s.b) })
	return s.b.Mesh()
}
