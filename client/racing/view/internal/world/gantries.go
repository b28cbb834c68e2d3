package world

import (
	"slices"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/scenery"
	"github.com/retick/retick/sim/track"
)

// headroom is the height of anything that spans the road.
const headroom = 6.2

// buildGantries spans the road at the start line, and with a banner or bunting here and there.
func (s *site) buildGantries() {
	s.buildStart(&s.Sections[0])
	festive := s.festive()
	gap := 170
	if festive {
		gap = 42
	}
	for i, count := gap/2+10, 0; i < len(s.Sections)-40; i++ {
		if !s.openAround(i) {
			continue
		}
		if count++; festive && count%4 != 0 {
			s.buildBunting(s.Section(i))
		} else {
			s.buildBanner(s.Section(i), count)
		}
		i += gap
	}
}

// festive reports whether the road has bunting and old lamps.
func (s *site) festive() bool {
	return (s.Track.Theme == track.Fairground || s.Track.Theme == track.Harbour) && s.Theme.Venue == 0
}

// openAround reports whether a section has room for posts on both sides and nothing overhead nearby.
func (s *site) openAround(index int) bool {
	for i := index - 10; i <= index+10; i++ {
		if s.Section(i).Flags&(covered|track.Bridge|track.PitLane) != 0 {
			return false
		}
	}
	sec := s.Section(index)
	for _, side := range sides {
		post := sec.At(sec.WallAt(side, 2))
		if gap, _ := s.nearest(post, 0); gap < 1.3 || sec.Edges[side].Wall.Round() > 20 {
			return false
		}
		if _, other := s.nearest(post.Along(sec.Across, 10*sign(side)), 0); other.Flags&track.Bridge != 0 {
			return false
		}
	}
	// A banner would hide an arch.
	const archRoom = 170
	return s.Track.Class != track.Circuit || !slices.ContainsFunc(s.Sections, func(other Section) bool {
		return other.Flags&track.Bridge != 0 && other.Centre.To(sec.Centre) < archRoom
	})
}

// posts stands a post behind each wall, and returns their offsets.
func (s *site) posts(sec *Section, colour geom.Colour, thickness, height float32) (left, right float32) {
	left, right = sec.WallAt(track.Left, wallThickness+thickness/2), sec.WallAt(track.Right, wallThickness+thickness/2)
	for _, offset := range [...]float32{left, right} {
		m := s.across(sec, func(b *mesh.Builder) { b.Colour(colour).Box(geom.V(offset, 0, -0.3), thickness, thickness, height+0.3) })
		s.fix(m, -1.5).anchors[0] = sec.At(offset)
		s.castModel(m, geom.At(geom.Vec{}), sec.Centre.Z)
	}
	return left, right
}

// hang files something that is above the road, where it hides nothing that drives.
func (s *site) hang(sec *Section, add func(b *mesh.Builder)) *piece {
	m := s.across(sec, add)
	s.castModel(m, geom.At(geom.Vec{}), sec.Centre.Z)
	p := s.fix(m, render.BodyLead)
	p.roof = true
	return p
}

func (s *site) buildStart(sec *Section) {
	const tall, deep = 2.3, 0.4
	left, right := s.posts(sec, geom.White, 0.9, headroom)
	s.hang(sec, func(b *mesh.Builder) {
		b.Colour(geom.Ink).Box(geom.V((left+right)/2, 0, headroom), left-right+0.9, 2*deep, tall)
		mesh.Sides(func(side float32) {
			b.Glow(geom.Gold).Text(geom.V(0, side*deep, headroom+tall/2), geom.V(-side, 0, 0), geom.Up(1.25), "RETICK")
			const check = tall / 3
			for column := -40; column < 40; column++ {
				x := (float32(column) + 0.5) * check
				for row := column & 1; row < 3 && geom.Abs(x) > 4.6 && x < left && x > right; row += 2 {
					at := geom.V(x, side*deep, headroom+check*(float32(row)+0.5))
					b.Glow(geom.RGB(0xf0f0f0)).Decal(mesh.Rectangle(at, geom.V(check/2, 0, 0), geom.Up(check/2))...)
				}
			}
		})
		b.Colour(geom.Ink).Box(geom.Up(headroom-1.1), 5.4, 2*deep, 1.1)
		for i := range 5 {
			b.Paint(mesh.Paint{Colour: geom.White, Slot: lightSlot + mesh.Slot(i), Finish: mesh.Glow})
			b.Decal(mesh.Circle(geom.V(float32(2-i), deep, headroom-0.55), geom.V(0, 1, 0), 0.42, 10)...)
		}
	})
}

func (s *site) buildBanner(sec *Section, sponsor int) {
	left, right := s.posts(sec, geom.Steel, 0.5, headroom)
	s.hang(sec, func(b *mesh.Builder) {
		scenery.Board(b, geom.V((left+right)/2, 0, headroom), left-right+0.5, 2.2, sponsor, true)
	})
}

func (s *site) buildBunting(sec *Section) {
	const top, sag = headroom + 1.6, 1.4
	left, right := s.posts(sec, geom.White, 0.2, top)
	flags := int((left - right) / 1.05)
	at := func(i int) geom.Vec {
		t := float32(i) / float32(flags)
		return geom.V(geom.Lerp(right, left, t), 0, top-4*sag*t*(1-t))
	}
	p := s.fix(s.across(sec, func(b *mesh.Builder) {
		for i := range flags {
			b.Glow(scenery.Bright(i).Mix(geom.White, 0.1)).Sheet(at(i), at(i+1), at(i).Lerp(at(i+1), 0.5).Sub(geom.Up(0.95)))
		}
	}), render.BodyLead)
	p.roof, p.reach = true, 260
}
