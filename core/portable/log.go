package portable

import "math"

// atanhSeries is the Taylor series of (atanh(s) - s - s³/3) / s⁵, in s².
var atanhSeries = []float64{1. / 5, 1. / 7, 1. / 9, 1. / 11, 1. / 13, 1. / 15, 1. / 17, 1. / 19, 1. / 21, 1. / 23, 1. / 25, 1. / 27}

// Log returns the natural logarithm of x.
func Log(x float64) float64 { return scaledLog(x, wide{hi: 1}) }

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 { return scaledLog(x, log2E) }

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 { return scaledLog(x, log10E) }

func scaledLog(x float64, factor wide) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0 || math.IsNaN(x):
		return math.NaN()
	case math.IsInf(x, 1):
		return x
	}
	return log(x).times(factor).float()
}

// log takes a positive, finite x. Its result has about 64 good bits, since Pow multiplies the error by up to 745.
func log(x float64) wide {
	const third = 0x1.5555555555555p-2
	m, twos := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, twos = m+m, twos-1
	}
	// log(m) is 2 atanh(s), where s is (m-1) / (m+1).
	below, above := m-1, sum(m, 1)
	s := wide{hi: below / above.hi}
	back := above.times(s)
	s.lo = (below - back.hi - back.lo) / above.hi

	square := s.times(s)
	series := sum(third, float64(square.hi*polynomial(square.hi, atanhSeries)))
	series.lo += 1./3 - third
	atanh := s.plus(s.times(square).times(series))
	return ln2.times(wide{hi: float64(twos)}).plus(wide{atanh.hi + atanh.hi, atanh.lo + atanh.lo})
}

func wideLog(x wide) wide { return log(x.hi).plus(wide{hi: x.lo / x.hi}) }

// log1p returns the logarithm of 1+x, for a finite x that is not negative.
func log1p(x float64) float64 { return wideLog(sum(1, x)).float() }
