package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

// compoundTuning is one kind of tyre.
type compoundTuning struct {
	// grip is its share on a dry track, and wetLoss what a soaked one takes off that.
	grip, wetLoss fixed.Num
	// life is how far it lasts, as a share of the race's stint.
	life fixed.Num
	// Its grip is whole between these temperatures.
	windowLow, windowHigh fixed.Num
	// A soaked track takes so many fifths of the heat of rolling.
	waterCooling fixed.Num
	// graining is what a second of sliding adds while it is cold.
	graining fixed.Num
}

func (t *compoundTuning) gripIn(wetness fixed.Num) fixed.Num { return t.grip - wetness.Mul(t.wetLoss) }

// TyreWindow returns the temperatures, in °C, between which a compound's grip is whole. It is for circuit races.
func (c *Course) TyreWindow(compound input.Compound) (low, high fixed.Num) {
	tyre := &c.class.(*carClass).compounds[compound]
	return tyre.windowLow, tyre.windowHigh
}

// grain tears up the surface of cold tyres that slide, and wears it smooth again once they are warm.
func (t *carTuning) grain(axle *Axle, tyre *compoundTuning) {
	switch {
	case axle.Temperature >= tyre.windowLow:
		axle.Graining = max(axle.Graining-t.grainRecovery/looksPerSecond, 0)
	case axle.Slide.Abs() > t.grainFrom || axle.Spinning:
		axle.Graining = min(axle.Graining+tyre.graining/looksPerSecond, whole)
	}
}
