package fixed

import "math/bits"

// The raw product a×b is coarse(a, b)<<16 + fine(a, b). Nothing is shifted out of the coarse part, so it may wrap on
// the way, and a sum of products is still right if it fits. It needs no 128-bit instruction, which WebAssembly
// lacks. The functions here are at the edge of what the compiler inlines: check with -gcflags=-m after a change.

func coarse(a, b Num) Num { return a>>FractionBits*b + a&(One-1)*(b>>FractionBits) }

func fine(a, b Num) Num { return a & (One - 1) * (b & (One - 1)) }

// Mul returns a×b, rounded to the nearest step. Halves round up, so to slow something down use [Num.Damp].
func (a Num) Mul(b Num) Num {
	if branchesAreCheap && Num(int32(a)) == a && Num(int32(b)) == b {
		return (a*b + Half) >> FractionBits
	}
	return wideMul(a, b)
}

// wideMul has no branch and is spelled out, so that [Vec.Scale] is small enough to inline.
func wideMul(a, b Num) Num {
	return listed(a>>FractionBits*b + a&(One-1)*(b>>FractionBits) + (a&(One-1)*(b&(One-1))+Half)>>FractionBits)
}

// Damp returns a×keep, rounded towards zero. It treats a and -a alike, and with keep under One it always comes to
// rest, which repeating [Num.Mul] does not.
func (a Num) Damp(keep Num) Num {
	upIfNegative := (a ^ keep) >> 63 & (One - 1)
	return coarse(a, keep) + (fine(a, keep)+upIfNegative)>>FractionBits
}

// Div returns a/b, rounded towards zero. Like integer division, it panics when b is zero.
func (a Num) Div(b Num) Num {
	if a<<FractionBits>>FractionBits == a {
		return a << FractionBits / b
	}
	return wideMulDiv(a, One, b)
}

// MulDiv returns a×b/c with a single rounding, towards zero.
func (a Num) MulDiv(b, c Num) Num {
	if uint64((a+1<<31)|(b+1<<31)) < 1<<32 {
		return a * b / c
	}
	return wideMulDiv(a, b, c)
}

func wideMulDiv(a, b, c Num) Num {
	high, low := bits.Mul64(uint64(a.Abs()), uint64(b.Abs()))
	if high == 0 && low < 1<<63 {
		return a * b / c
	}
	divisor := uint64(c.Abs())
	size, _ := bits.Div64(high%divisor, low, divisor)
	return listedQuotient(Num(size)*a.Sign()*b.Sign()*c.Sign(), a*b, c)
}

// Wrap brings a within ±2³¹ by dropping its top bits, as v0.1.0 did to every product and dividend. It is for a
// revision of a game's rules whose replays depend on that.
func (a Num) Wrap() Num { return a << FractionBits >> FractionBits }
