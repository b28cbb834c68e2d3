package world

import (
	"slices"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

// shadow is a convex patch that is cut into whatever ground lies under it, so it needs no sorting.
type shadow struct {
	edges  []mesh.Plane
	centre geom.Vec
	radius float32
	// Only ground between these heights takes it.
	bottom, top float32
	// shading counts up to the last patch of ground that it was tried on.
	shading int
}

// cast adds the shadow that some points throw on ground at a height.
func (s *site) cast(ground float32, points ...geom.Vec) {
	flat := s.scratch[0][:0]
	for _, p := range points {
		flat = append(flat, p.Along(s.sun, -geom.Positive(p.Z-ground)/s.sun.Z).Level())
	}
	outline := hull(s.scratch[1][:0], flat)
	s.scratch = [2][]geom.Vec{flat, outline}
	if len(outline) < 3 {
		return
	}
	sh := &shadow{edges: make([]mesh.Plane, 0, len(outline)), centre: geom.Centre(outline), bottom: ground - 8, top: ground + 2.5}
	for i, p := range outline {
		inward := geom.Up(1).Cross(outline[(i+1)%len(outline)].Sub(p)).Unit()
		sh.edges = append(sh.edges, mesh.Plane{Normal: inward, Offset: inward.Dot(p)})
		sh.radius = geom.Max(sh.radius, sh.centre.To(p))
	}
	s.shadows.add(sh, sh.centre, sh.radius)
}

// castModel adds the shadow of a mesh that stands at a frame.
func (s *site) castModel(m *mesh.Mesh, f geom.Frame, ground float32) {
	if s.corners[m] == nil {
		var all []geom.Vec
		for i := range m.Faces {
			all = append(all, m.Faces[i].Points...)
		}
		slices.SortFunc(all, westFirst)
		s.corners[m] = slices.Compact(all)
	}
	points := make([]geom.Vec, len(s.corners[m]))
	for i, p := range s.corners[m] {
		points[i] = f.Point(p)
	}
	s.cast(ground, points...)
}

func westFirst(a, b geom.Vec) int {
	order := func(a, b float32) int { return geom.Count(a > b) - geom.Count(a < b) }
	return 4*order(a.X, b.X) + 2*order(a.Y, b.Y) + order(a.Z, b.Z)
}

// hull appends the convex outline of level points, anticlockwise, leaving out corners that hardly show.
func hull(outline, points []geom.Vec) []geom.Vec {
	const leastArea = 0.05
	slices.SortFunc(points, westFirst)
	points = slices.Compact(points)
	for range 2 {
		first := len(outline)
		for _, p := range points {
			for n := len(outline); n >= first+2 && outline[n-1].Sub(outline[n-2]).Cross(p.Sub(outline[n-2])).Z <= leastArea; n-- {
				outline = outline[:n-1]
			}
			outline = append(outline, p)
		}
		outline = outline[:len(outline)-1]
		slices.Reverse(points)
	}
	return outline
}

// shade adds the parts of a patch of ground that are in shadow.
func (s *site) shade(ground ...geom.Vec) {
	centre, radius := geom.Centre(ground), float32(0)
	for _, p := range ground {
		radius = geom.Max(radius, centre.To(p))
	}
	s.shadings++
	s.shadows.near(centre, radius, func(sh *shadow) {
		if sh.shading == s.shadings || centre.Level().To(sh.centre) > radius+sh.radius {
			return
		}
		sh.shading = s.shadings
		part := ground
		for i, edge := range sh.edges {
			part = mesh.Clip(s.scratch[i%2][:0], part, edge)
			if s.scratch[i%2] = part; len(part) < 3 {
				return
			}
		}
		if z := geom.Centre(part).Z; z > sh.bottom && z < sh.top {
			s.b.Paint(mesh.Paint{Colour: geom.White, Slot: shadowSlot, Finish: mesh.Glow}).Floor(part...)
		}
	})
}
