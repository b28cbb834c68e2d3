package portable

import "math"

const (
	// From farExp on, e⁻ˣ is lost beside eˣ.
	farExp = 20
	// From farSquare on, 1 is lost beside x².
	farSquare = 1 << 28
)

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	if size < farExp {
		m := expm1(size)
		return math.Copysign((m+m/(m+1))/2, x)
	}
	return math.Copysign(exp(wide{hi: size}, -1), x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	half := exp(wide{hi: math.Abs(x)}, -1)
	return half + 0.25/half
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	m := expm1(float64(2 * min(math.Abs(x), farExp)))
	return math.Copysign(m/(m+2), x)
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	size := math.Abs(x)
	if size < farSquare {
		square := float64(x * x)
		return math.Copysign(log1p(size+square/(1+math.Sqrt(1+square))), x)
	}
	return math.Copysign(Log(size)+math.Ln2, x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float64) float64 {
	switch {
	case x < 1:
		return math.NaN()
	case x < farSquare:
		return log1p(x - 1 + math.Sqrt((x-1)*(x+1)))
	}
	return Log(x) + math.Ln2
}

// Hypot returns the length of (x, y), with no needless overflow or underflow.
func Hypot(x, y float64) float64 {
	scale := 1.0
	switch larger := max(math.Abs(x), math.Abs(y)); {
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		return math.Inf(1)
	case larger > 0x1p500:
		x, y, scale = x*0x1p-600, y*0x1p-600, 0x1p600
	case larger < 0x1p-450:
		x, y, scale = x*0x1p600, y*0x1p600, 0x1p-600
	}
	return float64(math.Sqrt(float64(x*x)+float64(y*y)) * scale)
}
