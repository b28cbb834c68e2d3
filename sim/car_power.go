package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

const idleRevs = 50

// changeGear picks the gear for the speed, and reverse for a brake that is held at rest. A shift up cuts the drive.
func (r *carRace) changeGear(k car, in input.Input) {
	m, gear := k.model, k.Gear
	runDown(&k.shiftTicks)
	switch {
	case gear < 0:
		if k.Speed > perSecond || in.Throttle > 0 && k.Speed > -r.standstill {
			gear = 1
		}
	case in.Brake > 0 && in.Throttle == 0 && k.Speed < r.standstill && k.Speed > -r.reverseSpeed:
		gear = -1
	case r.Setup.ManualGears:
		gear = r.shiftByHand(k)
	case k.dueUp():
		gear, k.shiftTicks = gear+1, m.shiftTicks
	case k.dueDown():
		gear--
	}
	if gear != k.Gear {
		r.tell(EventShift, k.index, int32(gear), int32(k.Gear))
		k.Gear = gear
	}
	revs := quotient(k.Speed.Abs(), m.gearTops[max(gear, 1)]) * 255 >> fixed.FractionBits
	if k.Axles[Rear].Spinning {
		revs = 255
	}
	k.Revs = uint8(fixed.Num(k.Revs).Toward(revs.Clamp(idleRevs+fixed.Num(in.Throttle/4), 255), 24))
}

// useButtons works the wing and the battery. A press opens the wing until the zone ends or the driver brakes, and the
// battery is spent while its button is held with the throttle.
func (r *carRace) useButtons(k car, in input.Input) {
	m := k.model
	k.WingReady = m.HasWing && r.Track.Stations[k.Station].Flags&track.WingZone != 0 && k.Pit == OnTrack && !k.Wrecked
	open := k.WingReady && in.Brake == 0 && (k.WingOpen || in.Buttons.Has(input.Wing))
	if open != k.WingOpen {
		k.WingOpen = open
		r.tell(EventWing, k.index, oneIf(open), 0)
	}
	if !m.HasBattery {
		return
	}
	// A flat battery needs some charge before it works again, or it would stutter.
	charged := k.Battery >= whole/20 || k.Boosting && k.Battery > 0
	asked := in.Buttons.Has(input.Battery) || k.BatteryMode == input.Attack && in.Throttle >= r.attackThrottle
	boosting := charged && asked && in.Throttle > 0 && k.Gear > 0
	if boosting && !k.Boosting {
		r.tell(EventBattery, k.index, percentage(k.Battery), 0)
	}
	k.Boosting = boosting
	k.Harvesting = k.BatteryMode == input.Harvest && !boosting && in.Throttle > 0 && k.Battery < whole && k.Speed > r.creep
	if k.Harvesting {
		k.Battery += pedal(in.Throttle).Mul(r.batteryRecharge)
	}
	switch {
	case boosting:
		k.Battery = max(k.Battery-r.batteryDrain, 0)
	case k.Speed > r.creep:
		k.Battery = min(k.Battery+r.batteryTrickle+pedal(in.Brake).Mul(r.batteryHarvest), whole)
	}
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

func percentage(share fixed.Num) int32 { return int32((share * 100).Round()) }
