package fixed

import (
	"math"

	"github.com/retick/retick/core/portable"
)

// FromFloat returns the Num nearest to f. NaN gives zero, and values beyond ±2⁴⁶ are clamped.
func FromFloat(f float64) Num {
	return portable.Int[Num](math.Round(min(max(f, -1<<46), 1<<46) * float64(One)))
}

// Float returns a as a float.
func (a Num) Float() float64 { return float64(a) / float64(One) }

// Float32 returns a as a 32-bit float.
func (a Num) Float32() float32 { return float32(a.Float()) }

// AngleFromFloat returns the angle nearest to a number of radians. NaN and infinities give zero.
func AngleFromFloat(radians float64) Angle {
	turns := math.Mod(radians/(2*math.Pi), 1)
	return Angle(FromFloat(turns * (1 << (32 - FractionBits))))
}

// Float returns a in radians, from -π to π.
func (a Angle) Float() float64 { return float64(int32(a)) * (math.Pi / (1 << 31)) }

// VecFromFloat returns the vector nearest to (x, y).
func VecFromFloat(x, y float64) Vec { return Vec{FromFloat(x), FromFloat(y)} }

// Float returns v as floats.
func (v Vec) Float() (x, y float64) { return v.X.Float(), v.Y.Float() }
