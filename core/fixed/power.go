package fixed

import (
	"math"
	"math/bits"
)

// Inside this file a logarithm has 57 fraction bits, which leaves room for ±64.
const (
	logBits = 57
	ln2     = 0xb17217f7d1cf79ac // with 64 fraction bits
	// beyondLog is past the logarithm of the greatest Num, and of half the smallest.
	beyondLog = 40
)

// Exp returns e to the power of a, or the greatest Num if that does not fit. It is within one step, or one part in
// 2⁵⁰ if that is more.
func (a Num) Exp() Num {
	return exp(int64(a.Clamp(-beyondLog*One, beyondLog*One)) << (logBits - FractionBits))
}

// Log returns the natural logarithm of a, rounded to the nearest step. For zero and below it returns that of the
// smallest positive Num, about -11.09.
func (a Num) Log() Num {
	const excess = logBits - FractionBits
	return Num((log(uint64(max(a, 1))) + 1<<(excess-1)) >> excess)
}

// Pow returns a to the power of b, or the greatest Num, with the power's sign, if that does not fit. A whole power of
// a whole number is exact, and any other is within one step, or one part in 2³² if that is more. As with [Num.Sqrt],
// a negative a gives zero unless b is whole.
func (a Num) Pow(b Num) Num {
	switch {
	case b == 0:
		return One
	case a >= 0:
		return power(uint64(a), b)
	case b%One != 0:
		return 0
	case b&One != 0:
		return -power(uint64(-a), b)
	}
	return power(uint64(-a), b)
}

func power(base uint64, exponent Num) Num {
	switch {
	case base == 0 && exponent > 0:
		return 0
	case base == 0:
		return math.MaxInt64
	case base > uint64(One) && exponent > 0 && (Num(base)|exponent)%One == 0:
		return wholePower(base>>FractionBits, exponent.Floor())
	}
	logarithm := Num(log(base))
	high, low := bits.Mul64(uint64(logarithm.Abs()), uint64(exponent.Abs()))
	size := int64(beyondLog << logBits)
	if high < beyondLog<<(logBits+FractionBits-64) {
		size = int64(high<<(64-FractionBits) | low>>FractionBits)
	}
	return exp(size * int64(logarithm.Sign()*exponent.Sign()))
}

// wholePower takes a base of two or more, so it soon ends.
func wholePower(base uint64, exponent int64) Num {
	result := uint64(One)
	for range exponent {
		var high uint64
		if high, result = bits.Mul64(result, base); high != 0 || result > math.MaxInt64 {
			return math.MaxInt64
		}
	}
	return Num(result)
}

// times multiplies x by a fraction of 64 bits.
func times(x, fraction uint64) uint64 {
	high, _ := bits.Mul64(x, fraction)
	return high
}

// logOfTwos returns the logarithm of 2ⁿ.
func logOfTwos(n int) int64 {
	return int64(times(uint64(max(n, -n))<<logBits, ln2)) * int64(Num(n).Sign())
}

// log returns the logarithm of a raw, positive Num.
func log(raw uint64) int64 {
	// For m from 1 to 2, log(m) is 2(s + s³/3 + s⁵/5 + ...), where s is (m-1) / (m+1).
	const one = 1 << 62
	zeros := bits.LeadingZeros64(raw)
	m := raw << zeros >> 1
	s, _ := bits.Div64(m-one, 0, m+one)
	var sum uint64
	for term, square, n := s, times(s, s), uint64(1); term > 1<<4; term, n = times(term, square), n+2 {
		sum += term / n
	}
	return logOfTwos(63-FractionBits-zeros) + int64(sum>>(63-logBits))
}

// exp returns e to the power of a logarithm within ±beyondLog.
func exp(logarithm int64) Num {
	// The power is 2^twos × e^rest, with a rest from 0 to the logarithm of 2.
	twos := int(logarithm / (ln2>>(64-logBits) + 1))
	if logarithm < 0 {
		twos--
	}
	rest := uint64(max(logarithm-logOfTwos(twos), 0)) << (64 - logBits)
	const sumBits = 62
	var sum uint64
	for term, n := uint64(1<<sumBits), uint64(1); term > 0; term, n = times(term, rest)/n, n+1 {
		sum += term
	}
	switch excess := sumBits - FractionBits - twos; {
	case excess > 0:
		return Num((sum>>(excess-1) + 1) >> 1)
	case excess == 0:
		return Num(min(sum, math.MaxInt64))
	}
	return math.MaxInt64
}
