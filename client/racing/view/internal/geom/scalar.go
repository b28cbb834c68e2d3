package geom

import "math"

// Sin is the sine.
func Sin(angle float32) float32 { return float32(math.Sin(float64(angle))) }

// Cos is the cosine.
func Cos(angle float32) float32 { return float32(math.Cos(float64(angle))) }

// Sqrt is the square root.
func Sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Abs is the absolute value.
func Abs(x float32) float32 { return float32(math.Abs(float64(x))) }

// Floor rounds down.
func Floor(x float32) int { return int(math.Floor(float64(x))) }

// Fract is the part of x above its floor.
func Fract(x float32) float32 { return x - float32(math.Floor(float64(x))) }

// Clamp holds x between lo and hi. It avoids min and max, which are calls for floats in WebAssembly.
func Clamp(x, lo, hi float32) float32 {
	if x < lo {
		return lo
	}
	if x > hi {
		return hi
	}
	return x
}

// Min is the lesser of two numbers, without the call that min costs.
func Min(a, b float32) float32 {
	if b < a {
		return b
	}
	return a
}

// Max is the greater of two numbers, without the call that max costs.
func Max(a, b float32) float32 {
	if b > a {
		return b
	}
	return a
}

// Positive is x if that is above zero, and otherwise zero. It takes no branch.
func Positive(x float32) float32 { return (x + float32(math.Abs(float64(x)))) / 2 }

// Count is one for true and zero for false.
func Count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// Lerp goes from a at 0 to b at 1.
func Lerp(a, b, t float32) float32 { return a + (b-a)*t }

// Ramp is 0 at from and 1 at to, and level beyond them.
func Ramp(x, from, to float32) float32 { return Clamp((x-from)/(to-from), 0, 1) }

// Ease is a Ramp with rounded ends.
func Ease(x, from, to float32) float32 {
	t := Ramp(x, from, to)
	return t * t * (3 - 2*t)
}

// Wrap brings an angle within half a turn of zero.
func Wrap(angle float32) float32 { return (Fract(angle/Turn+0.5) - 0.5) * Turn }

// Settle is the share of a gap that closes in dt, when the gap shrinks by e each lag.
func Settle(dt, lag float32) float32 { return 1 - float32(math.Exp(float64(-dt/lag))) }

// Hash gives a number in [0, 1) that looks random and depends only on a and b.
func Hash(a, b int) float32 {
	h := uint32(a)*0x9e3779b1 ^ uint32(b)*0x85ebca77 + 0x165667b1
	h = (h ^ h>>15) * 0x2c1b3c6d
	h = (h ^ h>>12) * 0x297a2d39
	return float32((h^h>>15)>>8) / (1 << 24)
}

// Noise is smooth noise in [0, 1) with features about one unit across.
func Noise(x, y float32) float32 {
	i, j := Floor(x), Floor(y)
	u, v := Ease(Fract(x), 0, 1), Ease(Fract(y), 0, 1)
	return Lerp(Lerp(Hash(i, j), Hash(i+1, j), u), Lerp(Hash(i, j+1), Hash(i+1, j+1), u), v)
}

// Dice is a repeatable stream of random numbers. Its value is its seed.
type Dice int

// Between draws a number in [lo, hi).
func (d *Dice) Between(lo, hi float32) float32 {
	*d++
	return Lerp(lo, hi, Hash(int(*d), 77))
}

// Pick draws a whole number below n.
func (d *Dice) Pick(n int) int { return min(int(d.Between(0, float32(n))), n-1) }

// Scatter draws a vector with each part within reach of zero.
func (d *Dice) Scatter(reach float32) Vec {
	return Vec{d.Between(-reach, reach), d.Between(-reach, reach), d.Between(-reach, reach)}
}
