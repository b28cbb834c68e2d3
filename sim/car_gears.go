package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

// gearTuning holds the figures of manual gears.
type gearTuning struct {
	// limiter is the speed at which a gear's drive is cut, as a share of the one at which it is best left.
	limiter fixed.Num
	// A gear has all its power from powerBand of the speed at which the one below is left. At rest it has bogged of it.
	powerBand, bogged fixed.Num
}

func (t *carTuning) limiterSpeed(k car, gear int8) fixed.Num {
	return k.model.gearTops[gear].Mul(t.gears.limiter)
}

// shiftByHand returns the gear that the driver's press or command gives. A shift that would over-rev is refused.
func (r *carRace) shiftByHand(k car) int8 {
	gear := k.Gear
	switch {
	case k.Pit == PitStopped || k.out():
		gear, k.wantedGear = 1, 0
		return gear
	case k.wantedGear != 0:
		gear, k.wantedGear = k.wantedGear, 0
	case k.pressed.Has(input.GearUp):
		gear++
	case k.pressed.Has(input.GearDown):
		gear--
	}
	switch gear = min(max(gear, 1), k.model.Gears); {
	case gear > k.Gear:
		k.shiftTicks = k.model.shiftTicks
	case gear < k.Gear && k.Speed > r.limiterSpeed(k, gear):
		r.tell(EventShiftRefused, k.index, int32(gear), 0)
		return k.Gear
	}
	return gear
}

// throughGear returns what a manual gear passes on of the drive: none at the limiter, and less below its power band.
func (t *carTuning) throughGear(k car, drive fixed.Num) fixed.Num {
	k.Limiting = k.Gear > 0 && drive > 0 && k.Speed >= t.limiterSpeed(k, k.Gear)
	if k.Limiting {
		return 0
	}
	band := k.model.gearTops[max(k.Gear, 1)-1].Mul(t.gears.powerBand)
	if k.Gear <= 1 || k.Speed >= band {
		return drive
	}
	share := fixed.Lerp(t.gears.bogged, whole, quotient(max(k.Speed, 0), band))
	return min(drive, quotient(k.model.power, band).Mul(share))
}

// botShift presses for the gear that the automatic box would choose. A button must come up between presses.
func (k car) botShift() input.Buttons {
	var button input.Buttons
	switch {
	case k.Gear < 1:
	case k.dueUp():
		button = input.GearUp
	case k.dueDown():
		button = input.GearDown
	}
	return button &^ k.Input.Buttons
}

func (k car) dueUp() bool { return k.Gear < k.model.Gears && k.Speed > k.model.gearTops[k.Gear] }

func (k car) dueDown() bool {
	return k.Gear > 1 && k.Speed < k.model.gearTops[k.Gear-1].Mul(whole*9/10)
}
