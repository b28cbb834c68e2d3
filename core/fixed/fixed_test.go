package fixed

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

const step = 1.0 / 65536

// anyMagnitude draws a number whose bit length is uniform up to maxBits.
func anyMagnitude(r *rand.Rand, maxBits uint) Num {
	return Num(r.Int64()>>(63-r.UintN(maxBits+1))) * Num(1-2*r.IntN(2))
}

func within(t *testing.T, what string, argument any, got, want, bound float64) {
	if math.Abs(got-want) > bound {
		t.Helper()
		t.Fatalf("%s(%v) = %v, want %v within %v", what, argument, got, want, bound)
	}
}

func TestSineAndCosineAreWithinOneStep(t *testing.T) {
	for n := uint64(0); n < 1<<32; n += 9973 {
		a := Angle(n)
		within(t, "Sin", a, a.Sin().Float(), math.Sin(a.Float()), step)
		within(t, "Cos", a, a.Cos().Float(), math.Cos(a.Float()), step)
	}
	for quarter, want := range []Vec{{One, 0}, {0, One}, {-One, 0}, {0, -One}} {
		if got := (Angle(quarter) * QuarterTurn).Unit(); got != want {
			t.Errorf("%d quarter turns point along %v, want %v", quarter, got, want)
		}
	}
}

func TestAtan2IsWithinAMicroradian(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200_000 {
		v := Vec{anyMagnitude(r, 62), anyMagnitude(r, 62)}
		miss := v.Angle() - AngleFromFloat(math.Atan2(v.Y.Float(), v.X.Float()))
		within(t, "Atan2 error", v, miss.Float(), 0, 1e-6)
	}
}

func TestRootIsExact(t *testing.T) {
	check := func(n uint64) {
		want := new(big.Int).Sqrt(new(big.Int).SetUint64(n)).Uint64()
		if got := root(n); got != want {
			t.Fatalf("root(%d) = %d, want %d", n, got, want)
		}
	}
	check(math.MaxUint64)
	r := rand.New(rand.NewPCG(2, 2))
	for range 50_000 {
		n := r.Uint64() >> r.UintN(64)
		square := (n >> 32) * (n >> 32)
		check(n)
		check(square)
		check(square - 1)
	}
}

func TestRootsAndLengthsOfAnySize(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 50_000 {
		v := Vec{anyMagnitude(r, 61), anyMagnitude(r, 61)}
		want := math.Sqrt(max(v.X.Float(), 0))
		within(t, "Sqrt", v.X, v.X.Sqrt().Float(), want, step+want/(1<<23))
		want = math.Hypot(v.Float())
		within(t, "Len", v, v.Len().Float(), want, step+want/(1<<28))
	}
}

func TestArithmeticMatchesFloats(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for range 50_000 {
		a, b := anyMagnitude(r, 26), anyMagnitude(r, 26)
		v := Vec{a, b}
		within(t, "Mul", v, a.Mul(b).Float(), a.Float()*b.Float(), step/2)
		within(t, "Abs", a, a.Abs().Float(), (a * a.Sign()).Float(), 0)
		within(t, "Floor", a, float64(a.Floor()), math.Floor(a.Float()), 0)
		within(t, "Radians", a, (Radians(a) - AngleFromFloat(a.Float())).Float(), 0, step)
		if b == 0 {
			continue
		}
		within(t, "Div", v, a.Div(b).Float(), a.Float()/b.Float(), step)
		within(t, "Unit length", v, v.Unit().Len().Float(), 1, 4*step)
		turn := Angle(r.Uint32())
		within(t, "Radians", turn, turn.Radians().Float(), turn.Float(), step)
		turned := v.Unit().Rotate(turn).Angle() - v.Angle() - turn
		within(t, "Rotate error", v, turned.Float(), 0, 4*step)
	}
}

func TestAnglesTurnTheShortWay(t *testing.T) {
	if got := (350 * Degree).Toward(20*Degree, 5*Degree); got != 355*Degree {
		t.Errorf("Toward gave %v", got.Float())
	}
	within(t, "Scale", "-10°", (350 * Degree).Scale(Half).Float(), -5*math.Pi/180, 1e-6)
}

func TestFromFloatTamesWhatIsNotANumber(t *testing.T) {
	if FromFloat(math.NaN()) != 0 || FromFloat(math.Inf(-1)) != -1<<62 || AngleFromFloat(math.Inf(1)) != 0 {
		t.Error("NaN or an infinity leaked into a number")
	}
}

// Recorded matches depend on every bit of these functions, on every machine.
func TestResultsNeverChange(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	var sum uint64
	for range 20_000 {
		v, a := Vec{Num(r.Int64()>>33 - 1<<29), Num(r.Int64()>>33 - 1<<29)}, Angle(r.Uint32())
		for _, n := range []Num{v.X.Mul(v.Y), v.X.Div(v.Y), v.X.Sqrt(), v.Len(), v.Unit().X, Num(v.Angle()), v.Rotate(a).Y, a.Radians(), Num(Radians(v.X))} {
			sum = (sum ^ uint64(n)) * 0x100000001b3
		}
	}
	if sum != 0x22e5378294258d3c {
		t.Errorf("results hash to %#x", sum)
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, f := range []struct {
		name string
		call func(Num) Num
	}{
		{"Sqrt", Num.Sqrt},
		{"Sin", func(n Num) Num { return Angle(n).Sin() }},
		{"Exp", func(n Num) Num { return (n >> 12).Exp() }},
		{"Log", Num.Log},
		{"Pow", func(n Num) Num { return n.Pow(One * 17 / 10) }},
		{"Atan2", func(n Num) Num { return Num(Atan2(n, 1<<29)) }},
	} {
		b.Run(f.name, func(b *testing.B) {
			for n := Num(0); b.Loop(); n += 99991 {
				f.call(n & (1<<32 - 1))
			}
		})
	}
}
