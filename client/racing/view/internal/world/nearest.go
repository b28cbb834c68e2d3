package world

import (
	"math"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/sim/track"
)

// block is a run of sections in a circle, seen from above, so that a search can skip them together.
type block struct {
	centre   geom.Vec
	radius   float32
	sections []Section
	// halves is nil for a run that is short enough to look through.
	halves *[2]block
}

func newBlock(sections []Section) block {
	const short = 4
	b := block{centre: sections[len(sections)/2].Centre, sections: sections}
	for i := range sections {
		edges := &sections[i].Edges
		b.radius = geom.Max(b.radius, b.centre.To(sections[i].Centre)+Float(max(edges[0].Wall, edges[1].Wall))+spacing)
	}
	if half := len(sections) / 2; len(sections) > short {
		b.halves = &[2]block{newBlock(sections[:half]), newBlock(sections[half:])}
	}
	return b
}

// gap is no more than a point's clearance from any of the block's sections.
func (b *block) gap(p geom.Vec) float32 {
	x, y := p.X-b.centre.X, p.Y-b.centre.Y
	return geom.Sqrt(x*x+y*y) - b.radius
}

// search holds the section that is closest to a point so far.
type search struct {
	point     geom.Vec
	skip      track.Flags
	clearance float32
	section   *Section
}

func (s *search) through(b *block) {
	for b.halves != nil {
		near, far := &b.halves[0], &b.halves[1]
		nearGap, farGap := near.gap(s.point), far.gap(s.point)
		if farGap < nearGap {
			near, far, nearGap, farGap = far, near, farGap, nearGap
		}
		if nearGap < s.clearance {
			s.through(near)
		}
		if b = far; farGap >= s.clearance {
			return
		}
	}
	for i := range b.sections {
		if section := &b.sections[i]; section.Flags&s.skip == 0 {
			if d := section.clearance(s.point); d < s.clearance {
				s.clearance, s.section = d, section
			}
		}
	}
}

// nearest finds the section whose walls are closest to a point, seen from above, and how far outside them the point is.
// It passes over sections with any of the flags in skip.
func (s *site) nearest(p geom.Vec, skip track.Flags) (clearance float32, section *Section) {
	return s.nearestWithin(math.MaxFloat32, p, skip)
}

// nearestWithin is nearest, but quicker: it looks no farther than a reach. With nothing there it gives the reach and any section.
func (s *site) nearestWithin(reach float32, p geom.Vec, skip track.Flags) (clearance float32, section *Section) {
	found := search{p, skip, reach, &s.Sections[0]}
	found.through(&s.lap)
	return found.clearance, found.section
}

// clearance is how far a point is from the section's share of the road, walls included.
func (s *Section) clearance(p geom.Vec) float32 {
	d := p.Sub(s.Centre)
	offset := d.Dot(s.Across)
	held := geom.Clamp(offset, s.WallAt(track.Right, wallThickness*0.9), s.WallAt(track.Left, wallThickness*0.9))
	reach := 0.55 * spacing * geom.Clamp(1-Float(s.Curvature)*held, 0.1, 10)
	along, across := geom.Positive(geom.Abs(d.Dot(s.Ahead))-reach), offset-held
	return geom.Sqrt(along*along + across*across)
}
