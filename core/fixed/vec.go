package fixed

// Vec is a point or a direction in the plane. Y lies a quarter turn anticlockwise from X.
// The product of two vectors fits a Num while their lengths are under 11,800,000.
type Vec struct{ X, Y Num }

// Add returns v+w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v-w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Neg returns v reversed.
func (v Vec) Neg() Vec { return Vec{-v.X, -v.Y} }

// Scale returns v multiplied by factor.
func (v Vec) Scale(factor Num) Vec { return Vec{wideMul(v.X, factor), wideMul(v.Y, factor)} }

// Damp is [Num.Damp] for each part of v.
func (v Vec) Damp(keep Num) Vec { return Vec{v.X.Damp(keep), v.Y.Damp(keep)} }

// Dot returns the dot product.
func (v Vec) Dot(w Vec) Num {
	return listed(coarse(v.X, w.X) + coarse(v.Y, w.Y) + (fine(v.X, w.X)+fine(v.Y, w.Y)+Half)>>FractionBits)
}

// Cross returns the cross product, which is positive when w points to the left of v.
func (v Vec) Cross(w Vec) Num {
	return listed(coarse(v.X, w.Y) - coarse(v.Y, w.X) + (fine(v.X, w.Y)-fine(v.Y, w.X)+Half)>>FractionBits)
}

// Left returns v turned a quarter turn anticlockwise.
func (v Vec) Left() Vec { return Vec{-v.Y, v.X} }

// Rotate returns v turned anticlockwise by a.
func (v Vec) Rotate(a Angle) Vec {
	unit := a.Unit()
	return Vec{v.Dot(Vec{unit.X, -unit.Y}), v.Dot(Vec{unit.Y, unit.X})}
}

// Len returns the length of v.
func (v Vec) Len() Num { return Hypot(v.X, v.Y) }

// LenSq returns the square of the length of v, which is cheaper than the length.
func (v Vec) LenSq() Num { return v.Dot(v) }

// Unit returns v with a length of one, or the zero vector when v is zero.
func (v Vec) Unit() Vec {
	if v.X.Abs()|v.Y.Abs() < One {
		// The length of a short vector has too few bits to divide by.
		v = Vec{v.X << 14, v.Y << 14}
	}
	length := v.Len()
	if length == 0 {
		return Vec{}
	}
	return Vec{v.X.Div(length), v.Y.Div(length)}
}

// Angle returns the direction of v.
func (v Vec) Angle() Angle { return Atan2(v.Y, v.X) }

// Lerp returns v when t is zero, w when t is One, and the line through them elsewhere.
func (v Vec) Lerp(w Vec, t Num) Vec { return v.Add(w.Sub(v).Scale(t)) }

// Vec3 is a point or a direction in space: the plane of [Vec], with Z up.
type Vec3 struct{ X, Y, Z Num }

// XY returns v seen from above.
func (v Vec3) XY() Vec { return Vec{v.X, v.Y} }

// Add returns v+w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v-w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v multiplied by factor.
func (v Vec3) Scale(factor Num) Vec3 {
	return Vec3{v.X.Mul(factor), v.Y.Mul(factor), v.Z.Mul(factor)}
}

// Damp is [Num.Damp] for each part of v.
func (v Vec3) Damp(keep Num) Vec3 { return Vec3{v.X.Damp(keep), v.Y.Damp(keep), v.Z.Damp(keep)} }

// Dot returns the dot product.
func (v Vec3) Dot(w Vec3) Num {
	return listed(coarse(v.X, w.X) + coarse(v.Y, w.Y) + coarse(v.Z, w.Z) + (fine(v.X, w.X)+fine(v.Y, w.Y)+fine(v.Z, w.Z)+Half)>>FractionBits)
}

// Cross returns the cross product.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		Vec{v.Y, v.Z}.Cross(Vec{w.Y, w.Z}),
		Vec{v.Z, v.X}.Cross(Vec{w.Z, w.X}),
		v.XY().Cross(w.XY()),
	}
}

// Len returns the length of v, to within two steps of a Num.
func (v Vec3) Len() Num { return Hypot(v.XY().Len(), v.Z) }
