package portable

import "math"

// Erf returns the error function of x.
func Erf(x float64) float64 {
	if !(math.Abs(x) < 1) {
		return math.Copysign(1-Erfc(math.Abs(x)), x)
	}
	// The Taylor series, from its far end.
	series := 0.0
	for n := 20.0; n >= 0; n-- {
		series = 1/(n+n+1) - series*x*x/(n+1)
	}
	return float64(x * (series * (2 / math.SqrtPi)))
}

// Erfc returns 1 - Erf(x), without the loss of digits.
func Erfc(x float64) float64 {
	const underflows = 28
	switch {
	case math.IsNaN(x):
		return x
	case x <= -1:
		return 2 - Erfc(-x)
	case x < 1:
		return 1 - Erf(x)
	case x > underflows:
		return 0
	}
	// Laplace's continued fraction, which needs more terms the nearer that x is to zero.
	fraction := x
	for n := math.Ceil(16 + 240/(x*x)); n > 0; n-- {
		fraction = x + n/2/fraction
	}
	return exp(product(x, -x), 0) / (fraction * math.SqrtPi)
}

// Gamma returns the gamma function of x.
func Gamma(x float64) float64 {
	const exactFactorials = 23
	switch whole := x == math.Floor(x); {
	case x == 0:
		return 1 / x
	case math.IsNaN(x) || whole && x < 0:
		return math.NaN()
	case x > beyondExp:
		return math.Inf(1)
	case whole && x <= exactFactorials:
		factorial := 1.0
		for n := 2.0; n < x; n++ {
			factorial *= n
		}
		return float64(factorial)
	}
	return math.Copysign(exp(logGamma(x), 0), float64(gammaSign(x)))
}

// Lgamma returns the natural logarithm of the size of Gamma(x), and its sign.
func Lgamma(x float64) (lgamma float64, sign int) {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return x, 1
	case x <= 0 && x == math.Floor(x):
		return math.Inf(1), 1
	case x == 1 || x == 2:
		return 0, 1
	case x > 1<<64:
		return float64(x * (Log(x) - 1)), 1
	}
	return logGamma(x).float(), gammaSign(x)
}

func gammaSign(x float64) int {
	if x < 0 && isOdd(math.Floor(x)) {
		return -1
	}
	return 1
}

var (
	// stirlingSeries is in 1/x². Its nth coefficient is the Bernoulli number B(2n) over 2n(2n-1).
	stirlingSeries = []float64{1. / 12, -1. / 360, 1. / 1260, -1. / 1680, 1. / 1188, -691. / 360360, 1. / 156, -3617. / 122400}
	// sincSeries is the Taylor series of sin(x)/x, in x².
	sincSeries = []float64{
		1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880, -1. / 39916800, 1. / 6227020800, -1. / 1307674368000,
		1. / 355687428096000, -1. / 121645100408832000, 1. / 51090942171709440000, -1. / 25852016738884976640000,
	}
)

// logGamma takes an x that is no pole, and no more than 2⁶⁴.
func logGamma(x float64) wide {
	const (
		stirlingFrom = 12
		logRootTwoPi = 0.91893853320467274178032973640561764
	)
	if x < 0 {
		// By reflection, |Γ(x)| is π / |x sin(πx) Γ(-x)|.
		offWhole := math.Abs(x - math.Round(x))
		angle := float64(math.Pi * offWhole)
		sinc := polynomial(float64(angle*angle), sincSeries)
		return log(-x).plus(log(offWhole)).plus(log(sinc)).plus(logGamma(-x)).neg()
	}
	// Γ(x) is Γ(x+1) / x.
	var divisors wide
	z := wide{hi: x}
	for ; z.hi < stirlingFrom; z = z.plus(wide{hi: 1}) {
		divisors = divisors.plus(wideLog(z))
	}
	series := polynomial(1/(z.hi*z.hi), stirlingSeries) / z.hi
	return z.plus(wide{hi: -0.5}).times(wideLog(z)).plus(z.neg()).plus(sum(logRootTwoPi, series)).plus(divisors.neg())
}
