package zoo

import (
	"math"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/core/portable"
)

// FloatExhibits has the planted bugs of games with floats. They are defined on demand, since a build that fuses
// refuses them.
func FloatExhibits() map[string]Exhibit {
	return map[string]Exhibit{
		"math_exp":        mathExp(),
		"float_to_int":    floatToInt(),
		"long_to_float32": longToFloat32(),
		"nan_bits":        nanBits(),
	}
}

func floatInfo(name string) core.Info { return core.Info{Name: name, Floats: true} }

type floatState struct {
	Tick    core.Tick
	Random  core.Rand
	Results []float64
	Single  float32
	Sum     uint64
}

// SoundFloats has no bug. It does all that vet accepts of a game with floats, on numbers of every size.
func SoundFloats() Exhibit {
	return exhibit(core.NewGame(core.Info{Name: "sound_floats"},
		func(_ *Setup, opening core.Opening) floatState {
			return floatState{Random: core.NewRand(opening.Seed, 0)}
		},
		func(s *floatState, _ *Setup, _ *Frame) {
			s.Tick++
			s.Results = s.Results[:0]
			for range 50 {
				x, y := anyFloat(&s.Random), anyFloat(&s.Random)
				sin, cos := math.Sincos(x)
				quotient := complex(x, y) * complex(y, 1) / complex(1, x)
				s.Results = append(s.Results, x*y+x, x/2-y*y, float64(float32(x)*float32(y)+1), real(quotient), min(x, y), sin, cos,
					math.Sin(x), math.Cos(x), math.Tan(x), math.Asin(x), math.Acos(x), math.Atan(x), math.Atan2(x, y), math.Atanh(x),
					math.Sqrt(x), math.Cbrt(x), math.Expm1(x), math.Log1p(x), math.Log2(x), math.Erfinv(x), math.Erfcinv(x),
					math.J0(x), math.J1(x), math.Mod(x, y), math.Remainder(x, y), math.FMA(x, y, x), math.Dim(x, y), math.Round(x))
				s.Single = s.Single*0.9 + float32(s.Random.Below(100))
				s.Sum = s.Sum*31 + portableSum(x, y)
			}
		},
		func(s *floatState) bool { return s.Tick >= Ticks }))
}

// anyFloat is as often moderate as it is huge, tiny or subnormal.
func anyFloat(random *core.Rand) float64 {
	if bits := random.Uint64(); bits&1 == 0 {
		return math.Float64frombits(bits >> (bits >> 1 & 1 * 12))
	}
	return float64(float64(int64(random.Uint64())) / float64(uint64(1)<<random.Between(54, 63)))
}

// portableSum uses what is the same even in a build that fuses.
func portableSum(x, y float64) (sum uint64) {
	lgamma, _ := portable.Lgamma(x)
	for _, result := range []float64{
		portable.Exp(x), portable.Exp2(x), portable.Pow(x, y), portable.Log(x), portable.Log2(x), portable.Log10(x),
		portable.Hypot(x, y), portable.Sinh(x), portable.Cosh(x), portable.Tanh(x), portable.Asinh(x), portable.Acosh(x),
		portable.Erf(x), portable.Erfc(x), portable.Gamma(x), lgamma,
	} {
		if !math.IsNaN(result) {
			sum = sum*31 + math.Float64bits(result)
		}
	}
	a, b := portable.Int[fixed.Num](math.Floor(x))<<12, fixed.Num(portable.Int[int32](y))|1
	return sum + portable.Int[uint64](x) + uint64(portable.Int[uint32](x)) + uint64(portable.Int[int8](y)) +
		uint64(a.Mul(b)+a.MulDiv(a, b)+a.Damp(b)+a.Pow(b)+a.Exp()+a.Log())
}
