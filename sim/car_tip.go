package sim

import "github.com/retick/retick/core/fixed"

const (
	// From tipWarning on, the assist takes lock off. At tipBalance the car's weight no longer rights it.
	tipWarning = whole / 12
	tipBalance = whole * 8 / 10
	onItsSide  = fixed.Pi / 2
)

// tip rolls a three-wheeler. Cornering lifts it, and its weight rights it less the higher it is.
func (r *carRace) tip(k car) {
	const (
		fall = 3 * perSecond / TickRate
		// The roll rate is the excess cornering over this.
		sluggishness = 7
	)
	side := k.Tip.Sign()
	if k.Tip.Abs() >= tipBalance {
		k.Tip = k.Tip.Toward(side*onItsSide, fall)
		r.wreck(k)
		return
	}
	if side == 0 {
		side = k.Accel.Y.Sign()
	}
	lean := k.Tip.Abs()
	righting := k.model.tipAt.Mul(whole - lean.Div(tipBalance))
	k.Tip = side * max(lean+(side*k.Accel.Y-righting)/(sluggishness*TickRate), 0)
}
