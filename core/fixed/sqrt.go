package fixed

import "math/bits"

// Sqrt returns the square root of a, rounded down, or zero when a is negative.
// It is exact for a below 2³², and has 31 good bits above.
func (a Num) Sqrt() Num {
	switch {
	case a <= 0:
		return 0
	case a < 1<<(64-FractionBits):
		return Num(root(uint64(a) << FractionBits))
	default:
		return Num(root(uint64(a))) << (FractionBits / 2)
	}
}

// Hypot returns the length of (x, y), rounded down. It is exact while both lie within ±2¹⁵.
func Hypot(x, y Num) Num {
	a, b := uint64(x.Abs()), uint64(y.Abs())
	if a|b < 1<<31 {
		return Num(root(a*a + b*b))
	}
	excess := bits.Len64(a|b) - 31
	a, b = a>>excess, b>>excess
	return Num(root(a*a+b*b)) << excess
}

// reciprocalRoots holds 128/√x for x from 1/4 to 1 in steps of 1/128.
const reciprocalRoots = "\xfe\xfa\xf7\xf3\xf0\xec\xe9\xe6\xe4\xe1\xde\xdc\xd9\xd7\xd4\xd2\xd0\xce\xcc\xca\xc8\xc6\xc4\xc2" +
	"\xc1\xbf\xbd\xbc\xba\xb9\xb7\xb6\xb4\xb3\xb2\xb0\xaf\xae\xac\xab\xaa\xa9\xa8\xa7\xa6\xa4\xa3\xa2" +
	"\xa1\xa0\x9f\x9e\x9e\x9d\x9c\x9b\x9a\x99\x98\x97\x97\x96\x95\x94\x93\x93\x92\x91\x90\x90\x8f\x8e" +
	"\x8e\x8d\x8c\x8c\x8b\x8a\x8a\x89\x89\x88\x87\x87\x86\x86\x85\x84\x84\x83\x83\x82\x82\x81\x81\x80"

// root returns ⌊√n⌋. Newton's method on the reciprocal root needs no division.
func root(n uint64) uint64 {
	if n == 0 {
		return 0
	}
	shift := uint(bits.LeadingZeros64(n)) & 62
	scaled := n << shift
	x := scaled >> 32                                 // in [1/4, 1), with 32 fraction bits
	r := uint64(reciprocalRoots[scaled>>57-32]) << 23 // 30 fraction bits
	r = r * (3<<30 - (r*r>>30)*x>>32) >> 31
	r = r * (3<<30 - (r*r>>30)*x>>32) >> 31
	s := x*r>>30 - 8 // kept under the root, so that the remainder is positive
	s += (scaled - s*s) >> 16 * r >> 47
	s = min(s>>(shift/2), 1<<32-1)
	for s*s > n {
		s--
	}
	for n-s*s > 2*s {
		s++
	}
	return s
}
