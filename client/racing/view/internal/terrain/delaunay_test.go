package terrain

import (
	"testing"

	"github.com/retick/retick/client/racing/view/internal/geom"
)

func TestSurfaceCoversItsPointsExactlyOnce(t *testing.T) {
	const side = 40
	slope := func(p geom.Vec) geom.Vec { return geom.V(p.X, p.Y, 0.25*(p.X-15000)-0.5*p.Y) }
	s, dice := New(), geom.Dice(3)
	// A grid is the hard case: its points lie in rows and on circles. Each is added twice, far from the origin.
	for i := range 2 * (side + 1) * (side + 1) {
		s.Add(slope(geom.V(15000+float32(i%(side+1)), float32(i/(side+1)%(side+1)), 0)))
	}
	within := func() geom.Vec { return Snap(geom.V(15000+dice.Between(1, side-1), dice.Between(1, side-1), 0)) }
	for range 500 {
		s.Add(slope(within()))
	}
	var area float64
	for c := range s.Triangles() {
		if leftOf(c[0], c[1], c[2]) <= 0 {
			t.Fatalf("the triangle %v is flat or turned over", c)
		}
		area += leftOf(c[0], c[1], c[2]) / 2
	}
	if area != side*side {
		t.Errorf("the triangles cover %v, want %v", area, side*side)
	}
	for range 500 {
		if p := within(); s.On(p).To(slope(p)) > 0.01 {
			t.Fatalf("the surface is at %v, want %v", s.On(p), slope(p))
		}
	}
}
