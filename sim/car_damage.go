package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

// hurt damages a car whose speed has just been changed by a blow, which pushed it in a direction.
func (r *carRace) hurt(k car, blow fixed.Num, push fixed.Vec, noseFirst bool) {
	if blow <= r.harmless || k.Wrecked || k.Status != Running {
		return
	}
	part, bodywork := BodyPart, &k.Damage.Body
	if noseFirst || push.Dot(k.nose) < -whole/2 {
		part, bodywork = NosePart, &k.Damage.Nose
	}
	r.harm(k, part, bodywork, (blow - r.harmless).Div(r.bending))
	if blow > r.bending {
		r.harm(k, ChassisPart, &k.Damage.Chassis, (blow - r.bending).Div(r.wrecking-r.bending))
	}
	if r.Setup.RaceControl && blow > r.control.shedding && k.Pit == OnTrack {
		r.shed(k)
	}
	if k.Damage.Chassis == whole {
		r.wreck(k)
	}
}

func (r *carRace) harm(k car, part Part, damage *fixed.Num, amount fixed.Num) {
	*damage = min(*damage+amount, whole)
	r.tell(EventDamage, k.index, int32(part), percentage(*damage))
}

// wreck puts a car out of action: until its reset, or else for good.
func (r *carRace) wreck(k car) {
	if k.Wrecked {
		return
	}
	k.Wrecked = true
	r.tell(EventWreck, k.index, oneIf(k.Tip.Abs() >= tipBalance), 0)
	switch {
	case r.Setup.Reset:
		k.ResetTicks = r.wreckTicks
	case k.Status == Running && r.scoring():
		r.retire(k.index, Crashed)
	}
}

// recover resets a wreck whose time is up, and a stranded car whose driver asks.
func (r *carRace) recover(k car) {
	runDown(&k.bumpTicks)
	if k.out() {
		k.MayReset = false
		if k.ResetTicks == 1 {
			r.reset(k)
		}
		runDown(&k.ResetTicks)
		return
	}
	if k.Pit != PitStopped && (k.offTrack() || k.Speed < 3*perSecond) {
		k.strandTicks = min(k.strandTicks+1, r.strandTicks)
	} else {
		k.strandTicks = 0
	}
	k.MayReset = k.strandTicks == r.strandTicks
	if k.MayReset && k.Input.Buttons.Has(input.Reset) {
		r.reset(k)
	}
}

// reset stands a car beside the racing line, no further on than it was.
func (r *carRace) reset(k car) {
	aside := leftLane
	if r.Track.Line(k.Spot) > 0 {
		aside = rightLane
	}
	r.put(k.Racer, k.Distance, r.lanes[aside][k.Station].offset)
	k.Pit, k.PitTicks, k.WrongWay, k.backwardTicks = OnTrack, 0, false, 0
	r.tell(EventRespawn, k.index, 0, 0)
	r.standUp(k)
}

// standUp readies a car that has been put back on the track. A wreck is left just fit to drive.
func (r *carRace) standUp(k car) {
	k.halt()
	k.Respawned, k.Gear, k.wheel, k.strandTicks, k.MayReset = r.resetShield, 1, 0, 0, false
	if k.Status != Retired {
		if k.Wrecked {
			k.Damage.Chassis = min(k.Damage.Chassis, whole/2)
		}
		k.Wrecked, k.Tip = false, 0
	}
	k.bot.rejoin(k.Offset)
}
