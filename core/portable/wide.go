package portable

import "math"

// Throughout this package a product that feeds a sum is written float64(x*y). The language then forbids fusing the
// two, whatever the compiler's flags.

// A wide is the sum of two floats, which holds about twice the digits of one.
type wide struct{ hi, lo float64 }

// Constants as the nearest float and what that leaves. Go works out the differences exactly.
var (
	ln2    = wide{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}
	log2E  = wide{math.Log2E, math.Log2E - 0x1.71547652b82fep0}
	log10E = wide{math.Log10E, math.Log10E - 0x1.bcb7b1526e50ep-2}
)

// sum returns a+b exactly.
func sum(a, b float64) wide {
	hi := a + b
	fromB := hi - a
	return wide{hi, (a - (hi - fromB)) + (b - fromB)}
}

// product returns a×b exactly, by Dekker's method, unless it is near to overflow or underflow.
func product(a, b float64) wide {
	hi := float64(a * b)
	a1, a2 := halves(a)
	b1, b2 := halves(b)
	return wide{hi, float64(a1*b1) - hi + float64(a1*b2) + float64(a2*b1) + float64(a2*b2)}
}

// halves splits x into two floats of 26 bits, whose products are exact.
func halves(x float64) (hi, lo float64) {
	scaled := float64(x * (1<<27 + 1))
	hi = scaled - (scaled - x)
	return hi, x - hi
}

func (w wide) plus(v wide) wide {
	s := sum(w.hi, v.hi)
	return sum(s.hi, s.lo+(w.lo+v.lo))
}

func (w wide) times(v wide) wide {
	p := product(w.hi, v.hi)
	return wide{p.hi, p.lo + (float64(w.hi*v.lo) + float64(w.lo*v.hi))}
}

func (w wide) neg() wide { return wide{-w.hi, -w.lo} }

func (w wide) float() float64 { return w.hi + w.lo }

// polynomial returns c[0] + c[1]x + c[2]x² and so on, for an even number of coefficients. The even and the odd terms
// are two chains, which a processor runs side by side.
func polynomial(x float64, c []float64) float64 {
	square := float64(x * x)
	var even, odd float64
	for i := len(c) - 1; i > 0; i -= 2 {
		even, odd = float64(even*square)+c[i-1], float64(odd*square)+c[i]
	}
	return even + float64(odd*x)
}
