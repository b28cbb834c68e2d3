package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// stintLength follows the race's distance, so that a long race needs a stop and a sprint does not. Without a pit
// lane, one set must last.
func (t *carTuning) stintLength(c *Course) fixed.Num {
	distance := c.Track.Length * fixed.Num(c.Setup.Laps)
	if !c.Track.HasPit() || c.Setup.Session.Timed() {
		return max(distance*3/2, t.shortestStint)
	}
	laps := fixed.Num(4)
	if c.Setup.Compounds {
		laps = t.compoundStintLaps
	}
	return max(distance.Clamp(t.shortestStint, t.longestStint), laps*c.Track.Length)
}

func (t *carTuning) fitTyres(k car, compound input.Compound) {
	if k.Compound = compound; k.Pit != PitArriving {
		k.startedOn = compound
	}
	for i := range k.Axles {
		k.Axles[i] = Axle{Temperature: t.newTyres}
		k.Axles[i].condition = t.condition(k, &k.Axles[i])
	}
}

// wearLoss returns the share of grip that wear takes.
func (t *carTuning) wearLoss(wear fixed.Num) fixed.Num {
	late := max(wear-t.wearKnee, 0).Div(whole - t.wearKnee)
	return t.earlyLoss.MulDiv(min(wear, t.wearKnee), t.wearKnee) + t.lateLoss.Mul(late+late.Mul(late))/2
}

// condition returns the share of its grip that an axle has left.
func (t *carTuning) condition(k car, axle *Axle) fixed.Num {
	tyre := &t.compounds[k.Compound]
	outside := (axle.Temperature - axle.Temperature.Clamp(tyre.windowLow, tyre.windowHigh)).Abs()
	left := whole - t.wearLoss(axle.Wear) - min(outside.Mul(t.degreeLoss), t.mostDegreeLoss) -
		axle.FlatSpot.Mul(t.flatSpotLoss) - k.Damage.Chassis.Mul(t.chassisLoss) - axle.Graining.Mul(t.grainLoss)
	return left.Mul(k.model.gripKept - axle.Puncture.Mul(t.control.punctureLoss))
}

// workTyres heats, cools and wears a car's tyres for slowTicks.
func (r *carRace) workTyres(k car) {
	const (
		perTurn = TickRate / slowTicks
		// A tyre closes this share of the gap to the temperature that its work would hold, each second.
		settling = 12
		// Locked wheels wear right through a flat spot in this distance.
		flatSpotDistance = 250
	)
	m, speed, tyre := k.model, k.Speed.Abs(), &r.compounds[k.Compound]
	distance, stint := speed/perTurn, r.stint.Mul(tyre.life)
	rollingHeat := min(speed.MulDiv(200*celsius, m.topSpeed), 56*celsius)
	for i := range k.Axles {
		axle := &k.Axles[i]
		work := min(axle.Slide.Abs(), 3*whole)/2 + k.Accel.X.Abs().Div(4*axle.grip+whole)
		if axle.Locked || axle.Spinning {
			work = 2 * whole
		}
		held := r.air + rollingHeat.Mul(whole-r.Wetness*tyre.waterCooling/5) + 60*work
		axle.Temperature += (held - axle.Temperature) / (settling * perTurn)
		if axle.Locked && !k.offTrack() {
			axle.FlatSpot = min(axle.FlatSpot+distance/flatSpotDistance, whole)
		}
		if r.Setup.Tyres {
			overheat := max(axle.Temperature-tyre.windowHigh, 0) / 20
			axle.travelled = min(axle.travelled+distance.Mul(whole*7/10+2*work+overheat+axle.FlatSpot/2), stint)
			axle.Wear = axle.travelled.Div(stint)
		}
		if tyre.graining > 0 {
			r.grain(axle, tyre)
		}
		if axle.Puncture > 0 {
			axle.Puncture = min(axle.Puncture+r.control.deflating, whole)
		}
		axle.condition = r.condition(k, axle)
	}
	k.TyreLife = whole - max(k.Axles[Front].Wear, k.Axles[Rear].Wear)
	if k.Surface == track.Kerb && m.kerbHarm > 0 {
		k.Damage.Chassis = max(k.Damage.Chassis, min(k.Damage.Chassis+distance.Mul(m.kerbHarm)/1000, whole*9/10))
	}
}

// service changes the tyres and repairs the bodywork.
func (cc *carClass) service(r race, racer int) int16 {
	k := cc.car(r.State, racer)
	var extra int32
	if k.Damage.Nose > cc.brokenNose {
		draws := noseStream.draws(r.Seed, racer, int32(k.Stops))
		extra = draws.Between(cc.quickestNose, cc.slowestNose)
	}
	k.Damage.Nose, k.Damage.Body = 0, 0
	cc.fitTyres(k, cc.orTeamsChoice(r.State, r.Course, k, k.NextCompound))
	if k.PitRequested, k.NextCompound = false, input.Standard; r.Setup.Compounds {
		r.tell(EventTyres, racer, int32(k.Compound), 0)
	}
	return int16(extra)
}
