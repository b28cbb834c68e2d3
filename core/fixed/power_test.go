package fixed

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/retick/retick/core/portable"
)

func TestPowersAndLogarithmsMatchFloats(t *testing.T) {
	const greatest = 1 << 47
	r := rand.New(rand.NewPCG(8, 8))
	for range 50_000 {
		a, b := edgy(r), anyMagnitude(r, 23)
		for _, x := range []Num{a, b} {
			want := min(portable.Exp(x.Float()), greatest)
			within(t, "Exp", x, x.Exp().Float(), want, max(step, want/(1<<50)))
		}
		within(t, "Log", a, a.Log().Float(), portable.Log(max(a, 1).Float()), step*0.500001)
		// Beside One, a large exponent multiplies the error of the logarithm.
		for _, v := range []Vec{{a, b}, {b, a >> 11}, {a, b &^ (One - 1)}, {One + b%8, anyMagnitude(r, 38)}} {
			want := min(max(portable.Pow(v.Float()), -greatest), greatest)
			if math.IsNaN(want) {
				want = 0
			}
			within(t, "Pow", v, v.X.Pow(v.Y).Float(), want, max(step, math.Abs(want)/(1<<32)))
		}
	}
}

func TestRoundPowersAreExact(t *testing.T) {
	for _, c := range [][3]Num{
		{10 * One, 14 * One, 1e14 * One}, {-3 * One, 3 * One, -27 * One}, {2 * One, -2 * One, One / 4}, {81 * One, Half, 9 * One},
		{Half, 3 * One, One / 8}, {0, 0, One}, {One, math.MaxInt64, One}, {2 * One, 1 << 62, math.MaxInt64}, {-4 * One, Half, 0},
	} {
		if got := c[0].Pow(c[1]); got != c[2] {
			t.Errorf("%v to the power of %v is %v, want %v", c[0], c[1], got, c[2])
		}
	}
	if Num(0).Exp() != One || One.Log() != 0 {
		t.Errorf("Exp(0) is %v and Log(1) is %v", Num(0).Exp(), One.Log())
	}
}

// Recorded matches depend on every bit of these functions, on every machine.
func TestPowersNeverChange(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	var sum uint64
	for range 20_000 {
		a, b := Num(r.Int64()>>(r.Uint64()%64)), Num(r.Int64()>>41-1<<21)
		for _, n := range []Num{b.Exp(), a.Log(), a.Pow(b / 8), a.Damp(b), a.Mul(b), a.MulDiv(b, a>>9|1)} {
			sum = (sum ^ uint64(n)) * 0x100000001b3
		}
	}
	if sum != 0xdff0b9971845e27f {
		t.Errorf("results hash to %#x", sum)
	}
}
