package fixed

import (
	"math"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// raw returns the exact sum of the products of pairs.
func raw(pairs ...Num) *big.Int {
	sum := new(big.Int)
	for pair := range slices.Chunk(pairs, 2) {
		sum.Add(sum, new(big.Int).Mul(big.NewInt(int64(pair[0])), big.NewInt(int64(pair[1]))))
	}
	return sum
}

func nearest(product *big.Int) *big.Int {
	return product.Rsh(product.Add(product, big.NewInt(int64(Half))), FractionBits)
}

func quotient(product *big.Int, by Num) *big.Int { return product.Quo(product, big.NewInt(int64(by))) }

// edgy draws a number of any size, often just beside a power of two.
func edgy(r *rand.Rand) Num {
	if r.IntN(3) == 0 {
		return Num(1-2*r.IntN(2))<<r.IntN(64) + Num(r.IntN(3)-1)
	}
	return anyMagnitude(r, 63)
}

func TestEveryProductThatFitsIsRight(t *testing.T) {
	if got := (Vec{40_000 * One, 40_000 * One}).LenSq(); got != 3_200_000_000*One {
		t.Errorf("LenSq of (40000, 40000) is %v", got)
	}
	r := rand.New(rand.NewPCG(6, 6))
	for range 40_000 {
		a, b, c, d := edgy(r), edgy(r), edgy(r), edgy(r)
		check := func(name string, got Num, want *big.Int) {
			if want.IsInt64() && want.Int64() != int64(got) {
				t.Fatalf("%s of raw %d, %d, %d, %d is %d, want %v", name, a, b, c, d, got, want)
			}
		}
		check("Mul", a.Mul(b), nearest(raw(a, b)))
		check("Damp", a.Damp(b), quotient(raw(a, b), One))
		check("Scale", Vec{c, a}.Scale(b).Y, nearest(raw(a, b)))
		check("Vec3.Scale", Vec3{c, d, a}.Scale(b).Z, nearest(raw(a, b)))
		check("Dot", Vec{a, b}.Dot(Vec{c, d}), nearest(raw(a, c, b, d)))
		check("Vec3.Dot", Vec3{a, b, c}.Dot(Vec3{b, c, d}), nearest(raw(a, b, b, c, c, d)))
		// The two products cancel, though neither fits.
		check("Cross", Vec{a, a ^ 1}.Cross(Vec{b, b}), nearest(raw(a-(a^1), b)))
		check("Lerp", Lerp(a/2, b/2, c), nearest(raw(a/2, One, b/2-a/2, c)))
		unit := Angle(d).Unit()
		check("Rotate", Vec{a, b}.Rotate(Angle(d)).Y, nearest(raw(a, unit.Y, b, unit.X)))
		if c == 0 {
			continue
		}
		check("Div", a.Div(c), quotient(raw(a, One), c))
		check("Ratio", Ratio(a, c), quotient(raw(a, One), c))
		check("MulDiv", a.MulDiv(b, c), quotient(raw(a, b), c))
		if v := (Vec{a / 2, c / 2}); v != (Vec{}) {
			within(t, "Unit length", v, v.Unit().Len().Float(), 1, 4*step)
		}
	}
}

// The right-hand sides are the formulas of v0.1.0.
func TestWrapGivesTheFirstReleasesResults(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 40_000 {
		a, b, c, d := edgy(r), edgy(r), edgy(r), edgy(r)|1
		for name, pair := range map[string][2]Num{
			"Mul":         {a.Mul(b).Wrap(), (a*b + Half) >> 16},
			"Scale":       {Vec{a, c}.Scale(b).X.Wrap(), (a*b + Half) >> 16},
			"Dot":         {Vec{a, b}.Dot(Vec{c, d}).Wrap(), (a*c + b*d + Half) >> 16},
			"Vec3.Dot":    {Vec3{a, b, c}.Dot(Vec3{b, c, d}).Wrap(), (a*b + b*c + c*d + Half) >> 16},
			"Cross":       {Vec{a, b}.Cross(Vec{c, d}).Wrap(), (a*d - b*c + Half) >> 16},
			"Div":         {a.Wrap().Div(d), a << 16 / d},
			"Angle.Scale": {Num(Angle(a).Scale(b)), Num(Angle((Num(int32(a))*b + Half) >> 16))},
		} {
			if pair[0] != pair[1] {
				t.Fatalf("%s of raw %d, %d, %d, %d is %d, and was %d", name, a, b, c, d, pair[0], pair[1])
			}
		}
	}
}

func TestBuildTagListsEachLineThatWraps(t *testing.T) {
	run := exec.CommandContext(t.Context(), "go", "run", "-tags=fixedwraps", "./testdata/wraps")
	var listed strings.Builder
	run.Stderr = &listed
	printed, err := run.Output()
	if err != nil {
		t.Fatal(err, listed.String())
	}
	want := regexp.MustCompile(`^\S*main.go:14: fixed.Vec.LenSq wraps\n\S*main.go:15: fixed.Num.Div wraps\n$`)
	if !want.MatchString(listed.String()) || !strings.Contains(string(printed), "-1094967296.00000") {
		t.Errorf("it listed:\n%sand printed:\n%s", &listed, printed)
	}
}

func TestDampingIsSymmetricAndComesToRest(t *testing.T) {
	for _, keep := range []Num{0, Half, One * 99 / 100, One - 1, -Half} {
		left, right := Vec{-3 * One, 1}, Vec{3 * One, -1}
		for ticks := 0; right != (Vec{}); ticks++ {
			left, right = left.Damp(keep), right.Damp(keep)
			if left != right.Neg() || ticks > 3*int(One) {
				t.Fatalf("keeping %v, after %d ticks they are %v and %v", keep, ticks, left, right)
			}
		}
	}
	if got := (Vec3{3, -3, math.MinInt64}).Damp(Half); got != (Vec3{1, -1, math.MinInt64 / 2}) {
		t.Errorf("got %v", got)
	}
}
