package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/scenery"
	"github.com/retick/retick/client/racing/view/internal/terrain"
	"github.com/retick/retick/client/racing/view/internal/theme"
	"github.com/retick/retick/core/fixed"
)

// site is a world while it is being built.
type site struct {
	*World
	schedule
	sun         geom.Vec
	b           *mesh.Builder
	dice        geom.Dice
	spans       []span
	lap         block
	blocks      []block
	waters      []plot
	land        *terrain.Surface
	plots       atlas[plot]
	shadows     atlas[shadow]
	foundations atlas[foundation]
	models      map[modelKey]scenery.Model
	// corners holds each mesh's points, once each.
	corners map[*mesh.Mesh][]geom.Vec
	// scratch and shadings spare the work on shadows from allocating.
	scratch  [2][]geom.Vec
	shadings int
}

// span is a slice of road between two sections: the unit in which road, walls and roofs are built.
type span struct {
	from, to *Section
	index    int
	// start and length are progress.
	start, length float32
}

// at is the point a share of the way along the span, at an offset.
func (sp *span) at(share, offset float32) geom.Vec {
	return sp.from.At(offset).Lerp(sp.to.At(offset), share)
}

func newSite(w *World) *site {
	s := &site{
		World: w, sun: w.Theme.Light(render.Weather{}).Sun, b: mesh.New(), land: terrain.New(),
		plots: atlas[plot]{}, shadows: atlas[shadow]{}, foundations: atlas[foundation]{}, models: map[modelKey]scenery.Model{},
		corners: map[*mesh.Mesh][]geom.Vec{},
	}
	for i := 0; i < len(w.Sections); {
		step := 1
		if i%2 == 0 && i+2 <= len(w.Sections) && plain(w.Section(i), w.Section(i+1), w.Section(i+2)) {
			step = 2
		}
		s.spans = append(s.spans, span{w.Section(i), w.Section(i + step), i, float32(i) * spacing, float32(step) * spacing})
		i += step
	}
	const blockSections = 32
	for i := 0; i < len(w.Sections); i += blockSections {
		s.blocks = append(s.blocks, newBlock(w.Sections[i:min(i+blockSections, len(w.Sections))]))
	}
	s.lap = newBlock(w.Sections)
	return s
}

// middle is the centre of the track's bounds, at no height.
func (s *site) middle() geom.Vec { return Point(s.Track.Min, 0).Lerp(Point(s.Track.Max, 0), 0.5) }

// plain reports whether a section differs so little from its neighbours that it can be left out.
func plain(before, s, after *Section) bool {
	for _, side := range sides {
		a, b, c := before.Edges[side], s.Edges[side], after.Edges[side]
		if (a.Wall+c.Wall-2*b.Wall).Abs() > fixed.One/4 || a.Runoff != b.Runoff || (a.Kerb > a.Road) != (b.Kerb > b.Road) {
			return false
		}
	}
	return before.Flags == s.Flags && s.Curvature.Abs() < fixed.One/28
}

// plot is a rectangle of ground.
type plot struct {
	geom.Frame
	halfLength, halfWidth float32
}

// depth is how far inside the plot a point is, and negative outside.
func (p *plot) depth(point geom.Vec) float32 {
	local := p.Resolve(point.Sub(p.Origin))
	return geom.Min(p.halfLength-geom.Abs(local.X), p.halfWidth-geom.Abs(local.Y))
}

// atlas finds things by the squares of ground that they touch.
type atlas[T any] map[square][]*T

// square names a square of a grid. Maps are far quicker with a key of one word than with a pair.
type square uint64

func squareAt(x, y int) square { return square(uint32(x))<<32 | square(uint32(y)) }

func squares(centre geom.Vec, radius float32, visit func(square)) {
	const size = 24
	for x := geom.Floor((centre.X - radius) / size); x <= geom.Floor((centre.X+radius)/size); x++ {
		for y := geom.Floor((centre.Y - radius) / size); y <= geom.Floor((centre.Y+radius)/size); y++ {
			visit(squareAt(x, y))
		}
	}
}

func (a atlas[T]) add(thing *T, centre geom.Vec, radius float32) {
	squares(centre, radius, func(at square) { a[at] = append(a[at], thing) })
}

// near visits what may be within a radius, perhaps more than once.
func (a atlas[T]) near(centre geom.Vec, radius float32, visit func(*T)) {
	squares(centre, radius, func(at square) {
		for _, thing := range a[at] {
			visit(thing)
		}
	})
}

// fix files a mesh that is already in its place, sorted by its middle less a lead.
func (s *site) fix(m *mesh.Mesh, lead float32) *piece {
	return s.add(&piece{
		meshes: scenery.Model{Near: m, Far: m}, centre: m.Centre, radius: m.Radius,
		fine: groundDetail, reach: always, anchors: []geom.Vec{m.Centre}, lead: lead,
	})
}

// lay files ground, which sorts by the farthest of its corners.
func (s *site) lay(near, far *mesh.Mesh, lead float32, corners ...geom.Vec) *piece {
	p := s.fix(near, lead)
	p.meshes.Far, p.anchors = far, corners
	return p
}

const (
	// groundDetail is how far away markings and shadows are drawn.
	groundDetail = 120
	// shadowReach is how far from the walls the land takes shadows.
	shadowReach = 70
	landReach   = theme.Reach + 60
)
