// Package terrain joins scattered points into a surface of triangles, and finds heights on it.
package terrain

import (
	"iter"

	"github.com/retick/retick/client/racing/view/internal/geom"
)

const (
	// outer is the reach of the three helper corners, well beyond any track.
	outer = 200_000
	// grain is what points are rounded to. It makes the test of which side of an edge a point is on exact.
	grain = 1.0 / 256
	none  = -1
)

// triangle lists corners anticlockwise. Across[i] is the neighbour at the edge from corner i to the next.
type triangle struct{ corners, across [3]int32 }

// Surface is a Delaunay triangulation of points seen from above.
type Surface struct {
	points    []geom.Vec
	triangles []triangle
	// recent is where the next search starts, which makes nearby searches quick.
	recent int32
}

// New returns a surface with no points.
func New() *Surface {
	return &Surface{
		points:    []geom.Vec{{X: -outer, Y: -outer}, {X: outer, Y: -outer}, {Y: outer}},
		triangles: []triangle{{[3]int32{0, 1, 2}, [3]int32{none, none, none}}},
	}
}

// Snap gives the point that Add would store.
func Snap(p geom.Vec) geom.Vec {
	return geom.V(float32(geom.Floor(p.X/grain))*grain, float32(geom.Floor(p.Y/grain))*grain, p.Z)
}

// Add puts a point on the surface, unless there is one in that place.
func (s *Surface) Add(p geom.Vec) {
	p = Snap(p)
	at := s.locate(p)
	old := s.triangles[at]
	for _, corner := range old.corners {
		if s.points[corner].Level().To(p.Level()) < 0.05 {
			return
		}
	}
	added := int32(len(s.points))
	s.points = append(s.points, p)
	fan := [3]int32{at, int32(len(s.triangles)), int32(len(s.triangles) + 1)}
	s.triangles = append(s.triangles, triangle{}, triangle{})
	for i, t := range fan {
		next, last := (i+1)%3, (i+2)%3
		s.triangles[t] = triangle{
			[3]int32{old.corners[i], old.corners[next], added},
			[3]int32{old.across[i], fan[next], fan[last]},
		}
		s.relink(old.across[i], at, t)
	}
	for _, t := range fan {
		s.improve(t)
	}
}

func (s *Surface) relink(t, from, to int32) {
	if t == none {
		return
	}
	for i, neighbour := range s.triangles[t].across {
		if neighbour == from {
			s.triangles[t].across[i] = to
		}
	}
}

// improve flips a triangle's first edge, which faces the newest point, if that makes rounder triangles.
func (s *Surface) improve(t int32) {
	near := s.triangles[t]
	u := near.across[0]
	if u == none {
		return
	}
	far, edge := s.triangles[u], 0
	for far.across[edge] != t {
		edge++
	}
	a, b, p, q := near.corners[0], near.corners[1], near.corners[2], far.corners[(edge+2)%3]
	pa, pb, pp, pq := s.points[a], s.points[b], s.points[p], s.points[q]
	if !inCircle(pa, pb, pp, pq) || leftOf(pa, pq, pp) <= 0 || leftOf(pq, pb, pp) <= 0 {
		return
	}
	s.triangles[t] = triangle{[3]int32{a, q, p}, [3]int32{far.across[(edge+1)%3], u, near.across[2]}}
	s.triangles[u] = triangle{[3]int32{q, b, p}, [3]int32{far.across[(edge+2)%3], near.across[1], t}}
	s.relink(far.across[(edge+1)%3], u, t)
	s.relink(near.across[1], t, u)
	s.improve(t)
	s.improve(u)
}

// locate walks to the triangle that holds a point. It varies the edge that it tries first, so it cannot circle.
func (s *Surface) locate(p geom.Vec) int32 {
	for step := 0; ; step++ {
		t, next := &s.triangles[s.recent], int32(none)
		first := int(geom.Hash(step, 0) * 3)
		for i := first; i < first+3 && next == none; i++ {
			if leftOf(s.points[t.corners[i%3]], s.points[t.corners[(i+1)%3]], p) < 0 {
				next = t.across[i%3]
			}
		}
		if next == none {
			return s.recent
		}
		s.recent = next
	}
}

// On moves a point up or down onto the surface.
func (s *Surface) On(p geom.Vec) geom.Vec {
	p = Snap(p)
	t := s.triangles[s.locate(p)].corners
	a, b, c := s.points[t[0]], s.points[t[1]], s.points[t[2]]
	p.Z = float32((leftOf(b, c, p)*float64(a.Z) + leftOf(c, a, p)*float64(b.Z) + leftOf(a, b, p)*float64(c.Z)) / leftOf(a, b, c))
	return p
}

// Triangles yields the corners of each triangle.
func (s *Surface) Triangles() iter.Seq[[3]geom.Vec] {
	return func(yield func([3]geom.Vec) bool) {
		for _, t := range s.triangles {
			a, b, c := t.corners[0], t.corners[1], t.corners[2]
			if min(a, b, c) >= 3 && !yield([3]geom.Vec{s.points[a], s.points[b], s.points[c]}) {
				return
			}
		}
	}
}

// leftOf is twice the area of a triangle: positive if p is to the left of the line from a to b.
func leftOf(a, b, p geom.Vec) float64 {
	ax, ay := float64(a.X), float64(a.Y)
	return (float64(b.X)-ax)*(float64(p.Y)-ay) - (float64(b.Y)-ay)*(float64(p.X)-ax)
}

func inCircle(a, b, c, p geom.Vec) bool {
	lift := func(v geom.Vec) float64 {
		x, y := float64(v.X)-float64(p.X), float64(v.Y)-float64(p.Y)
		return x*x + y*y
	}
	return lift(a)*leftOf(p, b, c)+lift(b)*leftOf(p, c, a)+lift(c)*leftOf(p, a, b) > 0
}
