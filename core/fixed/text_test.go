package fixed

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestStringIsExactAndParsesBack(t *testing.T) {
	r := rand.New(rand.NewPCG(10, 10))
	for i := range 100_000 {
		a := Num(i)
		if a > One {
			a = edgy(r)
		}
		want := new(big.Float).SetInt64(int64(a))
		if text := a.String(); text != want.SetMantExp(want, -FractionBits).Text('f', 5) || MustParse(text) != a {
			t.Fatalf("raw %d is %s, which parses as %d", a, text, MustParse(text))
		}
	}
}

func TestParseTakesTextOfAnyLength(t *testing.T) {
	zeros := strings.Repeat("0", 1<<20)
	for text, want := range map[string]Num{"1" + zeros + "e-1048576": One, "0." + zeros + "5e1048576": Half, "0e9" + zeros: 0, "7e-9" + zeros: 0} {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("%.20s gives %v and %v", text, got, err)
		}
	}
	if _, err := Parse("1e9" + zeros); !errors.Is(err, strconv.ErrRange) || len(err.Error()) > 100 {
		t.Errorf("got %.200v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"0.35", "-12.5", "+.5", "5.", "1E-3", "25e+2", "", ".", "-", "-+1", "1e", "e1", "1e1e1", "1.2.3", "0x10", "1_0", " 1", "NaN",
		"0.00000762939453125", "-0.00000762939453125", "0.000007629394531249999", "1e99999999999999999999x",
		"140737488355327.99999", "140737488355327.999995", "-140737488355328", "-140737488355328.00001", "281474976710656", "1e15",
	} {
		f.Add(seed)
	}
	decimal := regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?(\d+))?$`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Parse(text)
		match := decimal.FindStringSubmatch(text)
		if (match == nil) != errors.Is(err, strconv.ErrSyntax) {
			t.Fatalf("%q gives %v", text, err)
		}
		if match == nil || len(match[1]) > 4 {
			return
		}
		exact, _ := new(big.Rat).SetString(text)
		exact.Mul(exact, big.NewRat(int64(One), 1)).Add(exact, big.NewRat(int64(exact.Sign()), 2))
		want := new(big.Int).Quo(exact.Num(), exact.Denom())
		if want.IsInt64() == errors.Is(err, strconv.ErrRange) || err == nil && int64(got) != want.Int64() {
			t.Fatalf("%q gives raw %d and %v, want %v", text, got, err, want)
		}
	})
}
