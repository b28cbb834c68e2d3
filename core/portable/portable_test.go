package portable_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/retick/retick/core/portable"
)

// A function is one of ours with its namesake. They may lie ulps apart, which includes the namesake's own error.
type function struct {
	name         string
	ours, theirs func(x, y float64) float64
	ulps         float64
}

func unary(name string, ours, theirs func(float64) float64, ulps float64) function {
	return function{name, func(x, _ float64) float64 { return ours(x) }, func(x, _ float64) float64 { return theirs(x) }, ulps}
}

// signedLgamma folds the sign in, and keeps clear of the zeros, where the error is absolute.
func signedLgamma(lgamma func(float64) (float64, int)) func(float64) float64 {
	return func(x float64) float64 {
		size, sign := lgamma(x)
		return (math.Abs(size) + 16) * float64(sign)
	}
}

var functions = []function{
	unary("Exp", portable.Exp, math.Exp, 2),
	unary("Exp2", portable.Exp2, math.Exp2, 2),
	unary("Log", portable.Log, math.Log, 1),
	unary("Log2", portable.Log2, func(x float64) float64 { return math.Log(x) * math.Log2E }, 2),
	unary("Log10", portable.Log10, func(x float64) float64 { return math.Log(x) * math.Log10E }, 2),
	unary("Sinh", portable.Sinh, math.Sinh, 4),
	unary("Cosh", portable.Cosh, math.Cosh, 4),
	unary("Tanh", portable.Tanh, math.Tanh, 4),
	unary("Asinh", portable.Asinh, math.Asinh, 3),
	unary("Acosh", portable.Acosh, math.Acosh, 3),
	unary("Erf", portable.Erf, math.Erf, 4),
	unary("Erfc", portable.Erfc, math.Erfc, 24),
	unary("Gamma", portable.Gamma, math.Gamma, 1000),
	unary("Lgamma", signedLgamma(portable.Lgamma), signedLgamma(math.Lgamma), 8),
	{"Hypot", portable.Hypot, math.Hypot, 3},
	{"Pow", portable.Pow, math.Pow, 1000},
}

var landmarks = []float64{0, 0.5, 1, 2, 3, 10, 1 << 53, 1<<53 - 1, 1e300, math.MaxFloat64, math.Inf(1), math.NaN()}

// arguments calls visit with each pair of landmarks, of either sign, and then with n seeded pairs from draw.
func arguments(n int, draw func(*rand.Rand) float64, visit func(x, y float64)) {
	for _, x := range landmarks {
		for _, y := range landmarks {
			visit(x, y)
			visit(-x, y)
			visit(x, -y)
			visit(-x, -y)
		}
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range n {
		visit(draw(r), draw(r))
	}
}

func moderate(r *rand.Rand) float64 { return math.Ldexp(float64(r.Int64()>>10-1<<52), r.IntN(24)-67) }

func ulpsApart(a, b float64) float64 {
	if math.IsNaN(a) && math.IsNaN(b) {
		return 0
	}
	if math.IsNaN(a) || math.IsNaN(b) || math.Signbit(a) != math.Signbit(b) {
		return math.Inf(1)
	}
	return math.Abs(float64(int64(math.Float64bits(a) - math.Float64bits(b))))
}

func TestFunctionsMatchTheirNamesakes(t *testing.T) {
	for _, f := range functions {
		arguments(20_000, moderate, func(x, y float64) {
			if got, want := f.ours(x, y), f.theirs(x, y); ulpsApart(got, want) > f.ulps {
				t.Errorf("%s(%v, %v) = %v, want %v", f.name, x, y, got, want)
			}
		})
	}
}

const precision = 200

func exact(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

// exactExp sums the series for a small part of x, and squares that back.
func exactExp(x *big.Float) *big.Float {
	const halvings = 20
	part, term, total := exact(0).SetMantExp(x, -halvings), exact(1), exact(1)
	for n := 1.0; n < 16; n++ {
		total.Add(total, term.Quo(term.Mul(term, part), exact(n)))
	}
	for range halvings {
		total.Mul(total, total)
	}
	return total
}

// exactLog refines a guess by Newton's method, which doubles its digits.
func exactLog(x float64) *big.Float {
	m, twos := math.Frexp(x)
	y := exact(math.Log(m) + float64(twos)*math.Ln2)
	for range 2 {
		y.Add(y, exact(0).Quo(exact(x), exactExp(y))).Sub(y, exact(1))
	}
	return y
}

func TestExpLogAndPowAreWithinOneUlp(t *testing.T) {
	check := func(name string, x, y, got float64, want *big.Float) {
		if nearest, _ := want.Float64(); ulpsApart(got, nearest) > 1 {
			t.Errorf("%s(%v, %v) = %v, want %v", name, x, y, got, nearest)
		}
	}
	r := rand.New(rand.NewPCG(2, 2))
	for i := range 2000 {
		exponent := r.Float64()*1460 - 748 // from underflow to overflow
		x := math.Float64frombits(r.Uint64N(math.Float64bits(math.MaxFloat64)) >> (i % 16))
		if i%2 == 1 {
			x = 0.5 + r.Float64()
		}
		log := exactLog(x)
		y := exponent / portable.Log(x)
		check("Exp", exponent, 0, portable.Exp(exponent), exactExp(exact(exponent)))
		check("Log", x, 0, portable.Log(x), log)
		check("Pow", x, y, portable.Pow(x, y), exactExp(exact(0).Mul(log, exact(y))))
	}
}

func TestWholeResultsAreExact(t *testing.T) {
	for base := 2.0; base <= 100; base++ {
		for n, power := 0.0, 1.0; power < 1<<53; n, power = n+1, power*base {
			if got := portable.Pow(base, n); got != power {
				t.Errorf("Pow(%v, %v) = %v", base, n, got)
			}
		}
		if root, length := portable.Pow(base*base, 0.5), portable.Hypot(3*base, 4*base); root != base || length != 5*base {
			t.Errorf("for %v the root is %v and the length %v", base, root, length)
		}
	}
	for n := -1074; n <= 1023; n++ {
		if power := math.Ldexp(1, n); portable.Exp2(float64(n)) != power || portable.Log2(power) != float64(n) {
			t.Errorf("Exp2 or Log2 is not exact at %d", n)
		}
	}
	for n := range 23 {
		if got := portable.Log10(math.Pow10(n)); got != float64(n) {
			t.Errorf("Log10(1e%d) = %v", n, got)
		}
	}
}

// Recorded matches depend on every bit of these functions.
func TestResultsNeverChange(t *testing.T) {
	var sum uint64
	anyBits := func(r *rand.Rand) float64 { return math.Float64frombits(r.Uint64() >> (r.UintN(2) * r.UintN(64))) }
	for _, f := range functions {
		for _, draw := range []func(*rand.Rand) float64{moderate, anyBits} {
			arguments(2000, draw, func(x, y float64) {
				if result := f.ours(x, y); !math.IsNaN(result) {
					sum = (sum ^ math.Float64bits(result)) * 0x100000001b3
					sum ^= sum >> 32
				}
			})
		}
	}
	if sum != 0xfe901c5100882cfe {
		t.Errorf("results hash to %#x", sum)
	}
}

func saturates[T portable.Integer](t *testing.T, least, most T) {
	low, _ := new(big.Int).SetString(fmt.Sprint(least), 10)
	high, _ := new(big.Int).SetString(fmt.Sprint(most), 10)
	check := func(x float64) {
		want := new(big.Int)
		if !math.IsNaN(x) {
			big.NewFloat(min(max(x, -1e30), 1e30)).Int(want)
		}
		if want.Cmp(low) < 0 {
			want = low
		} else if want.Cmp(high) > 0 {
			want = high
		}
		if got := portable.Int[T](x); fmt.Sprint(got) != want.String() {
			t.Errorf("Int[%T](%v) = %v, want %v", got, x, got, want)
		}
	}
	check(math.NaN())
	for n := -1; n <= 66; n++ {
		for _, edge := range []float64{math.Ldexp(1, n), -math.Ldexp(1, n), math.Inf(n)} {
			for _, x := range []float64{edge, math.Nextafter(edge, 0), edge - 1, edge + 1, edge * 1.5} {
				check(x)
			}
		}
	}
}

func TestIntSaturates(t *testing.T) {
	saturates[int8](t, math.MinInt8, math.MaxInt8)
	saturates[int16](t, math.MinInt16, math.MaxInt16)
	saturates[int32](t, math.MinInt32, math.MaxInt32)
	saturates[int64](t, math.MinInt64, math.MaxInt64)
	saturates[uint8](t, 0, math.MaxUint8)
	saturates[uint16](t, 0, math.MaxUint16)
	saturates[uint32](t, 0, math.MaxUint32)
	saturates[uint64](t, 0, math.MaxUint64)
}

func BenchmarkFunctions(b *testing.B) {
	for _, f := range functions {
		for i, call := range []func(x, y float64) float64{f.ours, f.theirs} {
			b.Run(f.name+[]string{"/portable", "/math"}[i], func(b *testing.B) {
				for n := 0; b.Loop(); n++ {
					call(float64(n&1023)/100+0.1, 1.7)
				}
			})
		}
	}
}

func Example() {
	const halfLife, tick = 0.25, 1.0 / 60
	speed := 10 * portable.Pow(0.5, tick/halfLife)
	fmt.Println(speed, portable.Int[int32](speed), portable.Int[uint8](speed*100))
	// Output: 9.548416039104165 9 255
}
