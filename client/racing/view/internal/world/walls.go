package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/sim/track"
)

const (
	wallHeight    = 0.95
	wallThickness = 0.45
	deckThickness = 0.8
)

func (s *site) buildWalls() {
	s.each(len(s.spans), func(i int) {
		sp := &s.spans[i]
		colour := [...]geom.Colour{s.Theme.Wall, geom.RGB(0xeceef2)}[sp.index/4%2]
		for _, side := range sides {
			st := sp.strip(func(sec *Section) float32 { return sec.WallAt(side, 0) }, func(sec *Section) float32 { return sec.WallAt(side, wallThickness) })
			s.buildWall(st, colour, s.dropBehind(st), s.fenced(sp.from, side))
		}
		if sp.from.Flags&track.PitWall != 0 {
			middle, half := Float(s.Track.Pit.Wall), Float(track.PitWallHalfWidth)
			st := strip{sp, [2]float32{middle - half, middle - half}, [2]float32{middle + half, middle + half}}
			s.buildWall(st, [...]geom.Colour{geom.Gold, geom.RGB(0xeceef2)}[sp.index/2%2], 0, false)
		}
		if sp.from.Flags&track.Bridge != 0 {
			s.buildDeck(sp)
		}
	})
}

// dropBehind is how far a wall's back reaches below its road: to a lower road that it stands against, or just into the ground.
func (s *site) dropBehind(wall strip) float32 {
	if wall.from.Flags&track.Bridge != 0 {
		return deckThickness
	}
	c := wall.corners()
	behind := c[1].Lerp(c[2], 0.5).Along(c[1].Sub(c[0]).Unit(), 1.5)
	if gap, other := s.nearestWithin(1, behind, track.Bridge); gap < 0.8 {
		return max(behind.Z-other.Centre.Z, 0)
	}
	return 0
}

// buildWall raises a wall on a strip.
func (s *site) buildWall(st strip, colour geom.Colour, drop float32, fenced bool) {
	foot := st.corners()
	var top [4]geom.Vec
	for i, p := range foot {
		top[i] = p.Add(geom.Up(wallHeight))
	}
	outward, below := foot[1].Sub(foot[0]), geom.Up(-drop)
	paint := func(fine bool) *mesh.Mesh {
		s.b.Colour(colour).Face(outward.Scale(-1), foot[0], foot[3], top[3], top[0])
		if fine {
			s.b.Colour(colour.Shade(0.68)).Decal(foot[0], foot[3], foot[3].Lerp(top[3], 0.16), foot[0].Lerp(top[0], 0.16))
			s.b.Colour(colour.Mix(geom.White, 0.25)).Floor(top[:]...)
		}
		s.b.Colour(colour).Face(outward, foot[1], foot[2], top[2], top[1])
		s.b.Colour(s.Theme.Rock.Mix(geom.White, 0.4)).Decal(foot[1], foot[2], foot[2].Add(below), foot[1].Add(below))
		if fine && fenced {
			fence(s.b, outward.Scale(-1), top[1], top[2])
		}
		before, after := s.Section(st.index-1), st.to
		if (before.Flags^st.from.Flags|after.Flags^st.from.Flags)&track.PitWall != 0 {
			s.b.Colour(colour).Face(foot[0].Sub(foot[3]), foot[0], foot[1], top[1], top[0])
			s.b.Face(foot[3].Sub(foot[0]), foot[3], foot[2], top[2], top[3])
		}
		return s.b.Layers()
	}
	p := s.fix(paint(true), 0)
	p.meshes.Far, p.anchors[0], p.Gloom = paint(false), geom.Centre(foot), st.from.Gloom
	p.layer, p.deck = st.layer(wallLayer), st.from.Flags&track.Bridge != 0
	// A parapet must hide the racers on its bridge from below, and a pit wall those behind it.
	if st.from.Flags&(track.Bridge|track.PitWall) != 0 {
		p.lead = 1
	}
	if outward.Dot(s.sun) > 0 {
		s.cast(foot[0].Z, foot[0], foot[3], top[3], top[0])
	} else {
		s.cast(foot[0].Z, foot[1], foot[2], top[2], top[1])
	}
}

// buildDeck adds the underside of a bridge, its shadow and its piers.
func (s *site) buildDeck(sp *span) {
	wall := func(side track.Side) func(*Section) float32 {
		return func(sec *Section) float32 { return sec.WallAt(side, wallThickness) }
	}
	under := sp.strip(wall(track.Left), wall(track.Right)).corners()
	for i := range under {
		under[i].Z -= deckThickness
	}
	concrete := s.Theme.Rock.Mix(geom.White, 0.4)
	s.b.Colour(concrete.Shade(0.85+0.12*float32(sp.index/2%2))).Face(geom.Up(-1), under...)
	m := s.b.Layers()
	// It is only seen from below, where nothing that drives is in front of it.
	s.fix(m, m.Radius+render.BodyLead)

	_, below := s.nearest(m.Centre, track.Bridge)
	// Near its ends a deck is so low that it would take its own shadow.
	const low = 2.5
	if ground := min(below.Centre.Z, s.land.On(m.Centre).Z); m.Centre.Z-ground > low {
		s.cast(ground, under...)
	}
	if sp.index%4 != 0 {
		return
	}
	for _, share := range [...]float32{0.06, 0.94} {
		top := under[0].Lerp(under[1], share)
		foot := s.land.On(top)
		if gap, _ := s.nearest(top, track.Bridge); gap > 1.2 && top.Z-foot.Z > low {
			s.b.Colour(concrete).Cone(foot.Sub(geom.Up(0.5)), geom.V(foot.X, foot.Y, top.Z), 0.8, 0.7, 6)
			s.fix(s.b.Layers(), -outsideLag).anchors[0] = foot
		}
	}
}
