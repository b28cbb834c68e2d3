package render

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

// Backdrop at once adds a polygon that is infinitely far away, given as directions from the eye.
// Its colour goes from one at the height of its first corner to another at the height of its third.
func (s *Scene) Backdrop(low, high geom.Colour, directions ...geom.Vec) {
	s.backdrop(low, high, geom.Up(1), directions)
}

// Curtain is a Backdrop that rises from a hem, which may slope, and whose colour goes from the hem to the top.
func (s *Scene) Curtain(hem, top geom.Colour, from, to, rise geom.Vec) {
	s.backdrop(hem, top, from.Level().Cross(to.Sub(from)), []geom.Vec{from, to, to.Add(rise), from.Add(rise)})
}

func (s *Scene) backdrop(low, high geom.Colour, axis geom.Vec, directions []geom.Vec) {
	const nearest = 0.01
	points := s.face[:len(directions)]
	var left, right, above, below, behind int
	for i, d := range directions {
		p := s.Resolve(d)
		points[i] = p
		left, right = left+geom.Count(p.Y > p.X*s.wide), right+geom.Count(-p.Y > p.X*s.wide)
		above, below = above+geom.Count(p.Z > p.X*s.Spread), below+geom.Count(-p.Z > p.X*s.Spread)
		behind += geom.Count(p.X < nearest)
	}
	if max(left, right, above, below, behind) == len(points) {
		return
	}
	if behind > 0 {
		s.clipped = mesh.Clip(s.clipped[:0], points, mesh.Plane{Normal: geom.Vec{X: 1}, Offset: nearest})
		if points = s.clipped; len(points) < 3 {
			return
		}
	}
	up, from, to := s.Resolve(axis), directions[0].Dot(axis), directions[2].Dot(axis)
	vertices := s.out.Fan(len(points))
	for i, p := range points {
		c := low
		if low != high {
			c = low.Mix(high, geom.Ramp(p.Dot(up), from, to))
		}
		v := &vertices[i]
		v.DstX, v.DstY = s.centreX+p.Y/p.X*s.focalX, s.centreY+p.Z/p.X*s.focalY
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = c.R*c.A, c.G*c.A, c.B*c.A, c.A
	}
}
