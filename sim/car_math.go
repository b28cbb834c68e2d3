package sim

import "github.com/retick/retick/core/fixed"

// In WebAssembly a signed division is a call into the runtime, even by a constant. These keep it out of a car's tick.

// quotient returns a/b, for a at least zero and b above it.
func quotient(a, b fixed.Num) fixed.Num {
	return fixed.Num(uint64(a) << fixed.FractionBits / uint64(b))
}

// signedQuotient returns a/b, for b above zero.
func signedQuotient(a, b fixed.Num) fixed.Num { return a.Sign() * quotient(a.Abs(), b) }

// reciprocalBits is the precision of a constant's reciprocal.
const reciprocalBits = 28

// inSubStep returns the change that a rate makes in one sub-step.
func inSubStep(rate fixed.Num) fixed.Num {
	return (rate*(1<<reciprocalBits/(TickRate*subSteps)) + 1<<(reciprocalBits-1)) >> reciprocalBits
}

// airPressure is the dynamic pressure at a speed, as a share of that at 100 m/s.
func airPressure(speed fixed.Num) fixed.Num {
	return speed.Mul(speed) * (1 << reciprocalBits / (100 * 100)) >> reciprocalBits
}
