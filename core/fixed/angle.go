package fixed

import "math/bits"

// Angle is a direction, anticlockwise from the X axis, in 2³² steps to the turn.
// Sums and differences wrap, so a-b is always the turn from b to a. Read it with
// [Angle.Radians] to get its size and side: comparing two Angles with < is rarely right.
type Angle uint32

// Common angles.
const (
	QuarterTurn Angle = 1 << 30
	HalfTurn    Angle = 1 << 31
	Degree      Angle = 11930465
)

const stepsPerRadian = 683565276

// Radians returns the angle of r radians, for r within ±100,000.
func Radians(r Num) Angle { return Angle((r*stepsPerRadian + Half) >> FractionBits) }

// Radians returns a in radians, from -π to π.
func (a Angle) Radians() Num {
	const twoPi = 1686629713 // with 28 fraction bits
	return (Num(int32(a))*twoPi + 1<<43) >> 44
}

// Scale returns the turn a, taken the short way round, multiplied by factor.
func (a Angle) Scale(factor Num) Angle { return Angle(Num(int32(a)).Mul(factor)) }

// Toward turns a the short way towards target by at most step, which is under a half turn.
func (a Angle) Toward(target, step Angle) Angle {
	return a + Angle(Num(int32(target-a)).Clamp(-Num(step), Num(step)))
}

// Sin returns the sine of a, to within one step of a Num.
func (a Angle) Sin() Num {
	// Fold onto a quarter turn either side of zero, where x runs from -1 to 1.
	x := int64(int32(a + QuarterTurn))
	x = max(x, -x) - 1<<30
	square := x * x >> 30
	return Num((((((-4692881*square>>30+85362482)*square>>30-693557462)*square>>30 + 1686628426) * x) + 1<<43) >> 44)
}

// Cos returns the cosine of a, to within one step of a Num.
func (a Angle) Cos() Num { return (a + QuarterTurn).Sin() }

// Unit returns the vector of length one that points along a.
func (a Angle) Unit() Vec { return Vec{a.Cos(), a.Sin()} }

// Atan2 returns the direction of (x, y) to within 10⁻⁶ radians, or zero when both are zero.
func Atan2(y, x Num) Angle {
	across, along := uint64(y.Abs()), uint64(x.Abs())
	small, large := min(across, along), max(across, along)
	if large == 0 {
		return 0
	}
	if excess := bits.Len64(large) - 32; excess > 0 {
		small, large = small>>excess, large>>excess
	}
	a := octantAtan(int64(small << 30 / large))
	if across > along {
		a = QuarterTurn - a
	}
	if x < 0 {
		a = HalfTurn - a
	}
	if y < 0 {
		a = -a
	}
	return a
}

// octantAtan is a Chebyshev fit of the arctangent, for a slope from 0 to 1 with 30 fraction bits.
func octantAtan(slope int64) Angle {
	square := slope * slope >> 30
	p := int64(5228149)
	p = p*square>>30 - 24854728
	p = p*square>>30 + 56822357
	p = p*square>>30 - 91924929
	p = p*square>>30 + 135838367
	p = p*square>>30 - 227802763
	p = p*square>>30 + 683564746
	return Angle(p * slope >> 30)
}
