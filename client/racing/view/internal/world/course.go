package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

const (
	spacing = float32(track.Spacing) / float32(fixed.One)
	covered = track.Tunnel | track.Hangar
)

// Float converts one of the rules' numbers.
func Float(n fixed.Num) float32 { return float32(n) / float32(fixed.One) }

// Point converts one of the rules' positions.
func Point(p fixed.Vec, z fixed.Num) geom.Vec { return geom.V(Float(p.X), Float(p.Y), Float(z)) }

// Section is a station in the view's numbers.
type Section struct {
	*track.Station
	Centre, Ahead, Across geom.Vec
	// Gloom is how much of the light a roof takes.
	Gloom float32
}

// At is the point at an offset to the left.
func (s *Section) At(offset float32) geom.Vec { return s.Centre.Along(s.Across, offset) }

// WallAt is the offset of a wall's face, or of a line some way beyond it.
func (s *Section) WallAt(side track.Side, beyond float32) float32 {
	return sign(side) * (Float(s.Edges[side].Wall) + beyond)
}

// Covered reports whether the section has a roof.
func (s *Section) Covered() bool { return s.Flags&covered != 0 }

func sign(side track.Side) float32 { return Float(side.Offset(fixed.One)) }

var sides = [...]track.Side{track.Left, track.Right}

// Course is a track's centreline in the view's numbers.
type Course struct {
	Track    *track.Track
	Sections []Section
}

func newCourse(t *track.Track) *Course {
	c := &Course{Track: t, Sections: make([]Section, len(t.Stations))}
	for i := range t.Stations {
		s := &t.Stations[i]
		c.Sections[i] = Section{Station: s, Centre: Point(s.Pos, s.Height), Ahead: Point(s.Dir, 0), Across: Point(s.Dir.Left(), 0)}
	}
	// Daylight reaches some way in at each end.
	const spill = 4
	for i := range c.Sections {
		if !c.Sections[i].Covered() {
			continue
		}
		for j := i - spill; j <= i+spill; j++ {
			switch flags := c.Section(j).Flags; {
			case flags&track.Tunnel != 0:
				c.Sections[i].Gloom += 0.55 / (2*spill + 1)
			case flags&track.Hangar != 0:
				c.Sections[i].Gloom += 0.38 / (2*spill + 1)
			}
		}
	}
	return c
}

// Section returns a section by any index, which it wraps.
func (c *Course) Section(i int) *Section {
	n := len(c.Sections)
	return &c.Sections[(i%n+n)%n]
}

// Confine moves a point to within a margin of the walls near a station, and gives the road's height there.
func (c *Course) Confine(p geom.Vec, near int32, margin float32) (inside geom.Vec, road float32, section *Section) {
	spot := c.Track.Locate(fixed.VecFromFloat(float64(p.X), float64(p.Y)), near)
	section = &c.Sections[spot.Station]
	offset := Float(spot.Offset)
	held := geom.Clamp(offset, section.WallAt(track.Right, -margin), section.WallAt(track.Left, -margin))
	return p.Along(section.Across, held-offset), Float(c.Track.Height(spot)), section
}

// DrawLine queues the racing line ahead of a station: red where it brakes, amber just before, and green elsewhere.
func (c *Course) DrawLine(s *render.Scene, station int) {
	const shown, warning = 60, 5
	braking := func(i int) bool { return c.Section(i+1).Speed < c.Section(i).Speed-fixed.One/20 }
	for i := station; i < station+shown; i++ {
		colour := geom.Green
		switch {
		case braking(i):
			colour = geom.Red
		case braking(i + warning):
			colour = geom.Gold
		}
		colour = colour.Fade(0.75 * geom.Ramp(float32(i-station), shown, shown-15))
		here, next := c.Section(i), c.Section(i+1)
		tail := Point(here.LinePos, here.Height)
		ahead := Point(next.LinePos, next.Height).Sub(tail).Unit()
		for _, side := range sides {
			wing := tail.Along(here.Across, 0.55*sign(side))
			s.Polygon(colour, render.MarkLead, wing, tail.Along(ahead, 0.55), tail.Along(ahead, 1.3), wing.Along(ahead, 0.75))
		}
	}
}
