package sim

import "github.com/retick/retick/sim/input"

// obey carries out an accepted command of a running car.
func (cc *carClass) obey(r race, racer int, command []byte) {
	k := cc.car(r.State, racer)
	switch order := input.Order(command[0]); {
	case order == input.PitOrder && r.Setup.Compounds:
		(&carRace{r, cc}).requestTyres(k, input.Compound(command[1]))
	case order == input.StayOutOrder:
		k.PitRequested, k.NextCompound = false, input.Standard
	case order == input.GearOrder && r.Setup.ManualGears && r.Phase != Countdown:
		k.wantedGear = int8(command[1])
	case order == input.BatteryOrder && r.Setup.BatteryModes && k.model.HasBattery:
		k.BatteryMode = input.BatteryMode(command[1])
	}
}

func (r *carRace) requestTyres(k car, compound input.Compound) {
	switch {
	case r.Phase == Countdown || k.InGarage:
		r.fitTyres(k, r.orTeamsChoice(r.State, r.Course, k, compound))
	case r.Track.HasPit():
		k.PitRequested, k.NextCompound = true, compound
		r.tell(EventPitRequest, k.index, int32(compound), 0)
	}
}
