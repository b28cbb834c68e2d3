package portable

import "math"

// beyondExp is an exponent at which e to the power has overflowed or underflowed, with room to spare.
const beyondExp = 800

// expSeries is the Taylor series of (eˣ - 1 - x) / x².
var expSeries = []float64{
	1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880,
	1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800,
}

// Exp returns eˣ.
func Exp(x float64) float64 { return exp(wide{hi: x}, 0) }

// Exp2 returns 2ˣ.
func Exp2(x float64) float64 {
	return exp(ln2.times(wide{hi: min(max(x, -2*beyondExp), 2*beyondExp)}), 0)
}

// exp returns eˣ × 2^shift.
func exp(x wide, shift int) float64 {
	switch {
	case math.IsNaN(x.hi):
		return x.hi
	case x.hi > beyondExp:
		return math.Inf(1)
	case x.hi < -beyondExp:
		return 0
	}
	excess, twos := reducedExp(x)
	head := 1 + excess.hi
	mantissa := head + (1 - head + excess.hi + excess.lo)
	if twos += shift; twos < -1022 || twos > 1023 {
		return math.Ldexp(mantissa, twos)
	}
	return float64(mantissa * powerOfTwo(twos))
}

// reducedExp returns eˣ as (1 + excess) × 2^twos, with the first factor between √½ and √2.
func reducedExp(x wide) (excess wide, twos int) {
	const (
		ln2Head = 0x1.62e42fefp-1 // short enough for its product with twos to be exact
		rounder = 3 << 51         // a sum with it has no fraction
	)
	whole := float64(x.hi*math.Log2E) + rounder - rounder
	head, tail := x.hi-float64(whole*ln2Head), x.lo-float64(whole*(math.Ln2-ln2Head))
	r := head + tail
	return wide{head, tail + float64(r*r*polynomial(r, expSeries))}, int(whole)
}

func powerOfTwo(n int) float64 { return math.Float64frombits(uint64(n+1023) << 52) }

// expm1 returns eˣ - 1, for x from 0 to 50.
func expm1(x float64) float64 {
	excess, twos := reducedExp(wide{hi: x})
	scale := powerOfTwo(twos)
	return scale - 1 + float64(excess.hi*scale) + float64(excess.lo*scale)
}

// Pow returns xʸ.
func Pow(x, y float64) float64 {
	size := math.Abs(x)
	switch {
	case y == 0 || x == 1 || x == -1 && math.IsInf(y, 0):
		return 1
	case math.IsNaN(x) || math.IsNaN(y) || x < 0 && !math.IsInf(x, 0) && y != math.Trunc(y):
		return math.NaN()
	}
	var power float64
	switch {
	case size == 1:
		power = 1
	case size != 0 && !math.IsInf(size, 0) && math.Abs(y) < 1<<64:
		power = exp(log(size).times(wide{hi: y}), 0)
	case size > 1 == (y > 0):
		power = math.Inf(1)
	}
	if math.Signbit(x) && isOdd(y) {
		return -power
	}
	return power
}

func isOdd(x float64) bool { return math.Abs(x) < 1<<53 && x == math.Trunc(x) && int64(x)&1 == 1 }
