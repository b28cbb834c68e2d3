// Package geom holds the vectors, frames and colours of the 3D view.
// Lengths are metres and angles radians. Z is up; a model faces +X, with +Y on its left.
package geom

import "math"

// Turn is a full circle.
const Turn = 2 * math.Pi

// Vec is a point or a direction.
type Vec struct{ X, Y, Z float32 }

// V is shorthand for a Vec.
func V(x, y, z float32) Vec { return Vec{x, y, z} }

// Up is the vertical vector of a given length.
func Up(z float32) Vec { return Vec{Z: z} }

// Heading is the level unit vector at an angle anticlockwise from +X.
func Heading(angle float32) Vec { return Vec{Cos(angle), Sin(angle), 0} }

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale returns k·a.
func (a Vec) Scale(k float32) Vec { return Vec{a.X * k, a.Y * k, a.Z * k} }

// Along returns a + k·direction.
func (a Vec) Along(direction Vec, k float32) Vec {
	return Vec{a.X + direction.X*k, a.Y + direction.Y*k, a.Z + direction.Z*k}
}

// Lerp goes from a at 0 to b at 1.
func (a Vec) Lerp(b Vec, t float32) Vec {
	return Vec{a.X + (b.X-a.X)*t, a.Y + (b.Y-a.Y)*t, a.Z + (b.Z-a.Z)*t}
}

// Dot is the dot product.
func (a Vec) Dot(b Vec) float32 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Cross is the cross product.
func (a Vec) Cross(b Vec) Vec {
	return Vec{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// Len is the length.
func (a Vec) Len() float32 { return float32(math.Sqrt(float64(a.X*a.X + a.Y*a.Y + a.Z*a.Z))) }

// To is the distance to b.
func (a Vec) To(b Vec) float32 {
	x, y, z := a.X-b.X, a.Y-b.Y, a.Z-b.Z
	return float32(math.Sqrt(float64(x*x + y*y + z*z)))
}

// Unit scales a to length 1, or leaves it zero.
func (a Vec) Unit() Vec {
	if n := a.Len(); n > 0 {
		return a.Scale(1 / n)
	}
	return a
}

// Level drops the height.
func (a Vec) Level() Vec { return Vec{a.X, a.Y, 0} }

// Angle is the heading of a, seen from above.
func (a Vec) Angle() float32 { return float32(math.Atan2(float64(a.Y), float64(a.X))) }

// Centre is the mean of some points.
func Centre(points []Vec) Vec {
	var sum Vec
	for _, p := range points {
		sum = sum.Add(p)
	}
	return sum.Scale(1 / float32(len(points)))
}
