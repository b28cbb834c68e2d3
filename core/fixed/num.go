package fixed

// Num is a signed number with 16 fraction bits, so it steps by 1/65536 and holds up to ±2⁴⁷. A result
// that does not fit wraps round, as an integer does.
type Num int64

// FractionBits is how many of a Num's bits lie below the point.
const FractionBits = 16

// Common numbers.
const (
	One  Num = 1 << FractionBits
	Half Num = One / 2
	Pi   Num = 205887
)

// Integer is any whole-number type that converts to a Num.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32
}

// FromInt returns the whole number n.
func FromInt[T Integer](n T) Num { return Num(n) << FractionBits }

// Ratio returns numerator/denominator, rounded towards zero.
func Ratio[T Integer](numerator, denominator T) Num {
	return Num(numerator).Div(Num(denominator))
}

// Abs returns a without its sign.
func (a Num) Abs() Num {
	sign := a >> 63
	return a ^ sign - sign
}

// Sign returns -1, 0 or 1 as a raw multiplier: x * a.Sign() gives x the sign of a.
func (a Num) Sign() Num { return a>>63 | Num(uint64(-a)>>63) }

// Floor returns the greatest whole number that is not above a.
func (a Num) Floor() int64 { return int64(a >> FractionBits) }

// Round returns the nearest whole number. Halves round up.
func (a Num) Round() int64 { return (a + Half).Floor() }

// Clamp returns the value in [low, high] that is nearest to a.
func (a Num) Clamp(low, high Num) Num { return min(max(a, low), high) }

// Toward moves a towards target by at most step.
func (a Num) Toward(target, step Num) Num { return target.Clamp(a-step, a+step) }

// Mod returns a modulo period, in [0, period).
func (a Num) Mod(period Num) Num {
	if a %= period; a < 0 {
		return a + period
	}
	return a
}

// Lerp returns a when t is zero, b when t is One, and the line through them elsewhere.
func Lerp(a, b, t Num) Num { return a + (b - a).Mul(t) }
