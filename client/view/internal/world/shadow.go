package world

import (
	"cmp"
	"slices"

	"github.com/retick/retick/client/view/internal/geom"
	"github.com/retick/retick/client/view/internal/mesh"
)

// shadow is a convex patch that is cut into whatever ground lies under it, so it needs no sorting.
type shadow struct {
	edges  []mesh.Plane
	centre geom.Vec
	radius float32
	// Only ground between these heights takes it.
	bottom, top float32
}

// cast adds the shadow that some points throw on ground at a height.
func (s *site) cast(ground float32, points ...geom.Vec) {
	flat := make([]geom.Vec, len(points))
	for i, p := range points {
		flat[i] = p.Along(s.sun, -max(p.Z-ground, 0)/s.sun.Z).Level()
	}
	outline := hull(flat)
	if len(outline) < 3 {
		return
	}
	sh := &shadow{centre: geom.Centre(outline), bottom: ground - 8, top: ground + 2.5}
	for i, p := range outline {
		inward := geom.Up(1).Cross(outline[(i+1)%len(outline)].Sub(p)).Unit()
		sh.edges = append(sh.edges, mesh.Plane{Normal: inward, Offset: inward.Dot(p)})
		sh.radius = max(sh.radius, sh.centre.To(p))
	}
	s.shadows.add(sh, sh.centre, sh.radius)
}

// castModel adds the shadow of a mesh that stands at a frame.
func (s *site) castModel(m *mesh.Mesh, f geom.Frame, ground float32) {
	var points []geom.Vec
	for i := range m.Faces {
		for _, p := range m.Faces[i].Points {
			points = append(points, f.Point(p))
		}
	}
	s.cast(ground, points...)
}

// hull wraps level points in a convex outline, anticlockwise, leaving out corners that hardly show.
func hull(points []geom.Vec) []geom.Vec {
	const leastArea = 0.05
	slices.SortFunc(points, func(a, b geom.Vec) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	points = slices.Compact(points)
	var outline []geom.Vec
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
		radius = max(radius, centre.To(p))
	}
	var done []*shadow
	s.shadows.near(centre, radius, func(sh *shadow) {
		if centre.Level().To(sh.centre) > radius+sh.radius || slices.Contains(done, sh) {
			return
		}
		done = append(done, sh)
		part := ground
		for _, edge := range sh.edges {
			if part = mesh.Clip(nil, part, edge); len(part) < 3 {
				return
			}
		}
		if z := geom.Centre(part).Z; z > sh.bottom && z < sh.top {
			s.b.Paint(mesh.Paint{Colour: geom.White, Slot: shadowSlot, Finish: mesh.Glow}).Floor(part...)
		}
	})
}
