package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// drive moves a kart through one tick.
func (r *kartRace) drive(k kart, band rubberBand) {
	in, pressed := k.Input, k.pressed
	if k.Spin|k.Stall > 0 || k.Pit == PitStopped {
		runDown(&k.Spin)
		runDown(&k.Stall)
		in, pressed, k.Speed = input.Input{}, 0, 0
	}
	station := &r.Track.Stations[k.Station]
	tyres := r.tyresAt(k.TyreLife)
	r.turnWheel(k, steering(in))
	r.hopAndDrift(k, in, pressed)
	if k.Flying {
		r.fly(k)
	}
	k.Air = k.lift + r.hopArc(k)
	if !k.Flying {
		r.accelerate(k, in, station.Slope.Mul(station.Dir.Dot(k.dir)), tyres.speed+band.pull(r, k))
	}
	if station.Flags&track.PitLane != 0 {
		limit := r.pitSpeedLimit(k.Racer)
		k.Speed = k.Speed.Clamp(-limit, limit)
	}
	r.turn(k, in, r.gripOf(tyres))
	k.dir = (k.Heading + fixed.Radians(tyres.slide.Mul(k.Steer)-k.pose)).Unit()
	r.move(k)
	if r.Setup.Tyres && !k.Flying {
		r.wearTyres(k)
	}
	r.showEngine(k)
}

// turnWheel eases the wheel towards where the driver wants it, and faster back to the middle than out.
func (r *kartRace) turnWheel(k kart, wanted fixed.Num) {
	rate := r.steerIn
	if (wanted-k.Steer)*k.Steer < 0 {
		rate = r.steerBack
	}
	k.Steer = k.Steer.Toward(wanted, rate)
}

// speedCap returns the fastest that a kart's own engine takes it up a slope. condition is the share of top speed
// that its tyres and the rubber band leave it.
func (r *kartRace) speedCap(k kart, slope, condition fixed.Num) fixed.Num {
	share := whole + r.coinGain*fixed.Num(k.Coins) + k.BoostGain - r.hillDrag.Mul(slope)
	share += r.starGain * fixed.Num(min(k.Star, 1))
	if k.Surface != track.Asphalt {
		share = share.Mul(r.surfaceCap[k.Surface])
	} else {
		share += r.draftGain * fixed.Num(min(k.Slipstream, 1))
	}
	return r.topSpeed.Mul(share.Mul(condition))
}

func (r *kartRace) accelerate(k kart, in input.Input, slope, condition fixed.Num) {
	limit := r.speedCap(k, slope, condition)
	target, rate := limit, r.kick
	switch braking := 2*int32(in.Brake) > int32(in.Throttle); {
	case braking && k.Speed > 0 && k.Drift != 0:
		target, rate = 0, r.driftBraking.Mul(pedal(in.Brake))
	case braking && (k.Speed > 0 || in.Brake <= in.Throttle):
		target, rate = 0, r.braking.Mul(pedal(in.Brake))
	case braking:
		target, rate = -r.reverseSpeed.Mul(pedal(in.Brake)), r.accel
	case k.Boost > 0 || k.Star > 0 && in.Throttle > 0:
	default:
		target, rate = limit.Mul(pedal(in.Throttle)), r.coasting
		if k.Speed < target {
			rate = r.accel - r.fade.Mul(min(k.Speed, r.topSpeed)) - r.gravity.Mul(slope)
		}
	}
	if k.Speed > limit {
		shedding := r.overspeed
		if k.Surface > track.Kerb {
			shedding = r.overspeedOffRoad
		}
		if rate = max(rate, shedding); target == limit {
			rate = shedding
		}
	}
	k.Speed = k.Speed.Toward(target, rate/TickRate)
}

// gripOf returns the share of grip that tyres have in this weather.
func (r *kartRace) gripOf(tyres tyreState) fixed.Num {
	return tyres.grip.Mul(whole - r.wetGripLoss.Mul(r.Wetness))
}

// turn steers a kart. A boost does not widen its turn, so that it helps in a corner too.
func (r *kartRace) turn(k kart, in input.Input, grip fixed.Num) {
	speed := k.Speed.Abs()
	switch cornering := r.grip.Mul(grip); {
	case speed >= r.topSpeed:
		k.turnRate = cornering.Div(r.topSpeed)
	case speed.Mul(r.fastestTurn) > cornering:
		k.turnRate = cornering.Div(speed)
	default:
		k.turnRate = speed.Div(r.tightestRadius).Clamp(r.slowestTurn, r.fastestTurn)
	}
	lock := k.Steer
	switch {
	case k.Drift != 0:
		lock = fixed.Num(k.Drift)*(r.driftTurn+r.brakeDrift.Mul(pedal(in.Brake))) + r.driftRange.Mul(k.Steer)
	case k.Speed < 0:
		lock = -lock
	case k.Speed == 0 && in.Throttle == 0:
		lock = 0
	}
	pose := k.pose.Toward(-r.driftPose*fixed.Num(k.Drift), r.driftSwing)
	k.Heading += fixed.Radians(pose - k.pose - lock.Mul(k.turnRate)/TickRate)
	k.pose = pose
}

func (r *kartRace) move(k kart) {
	k.Vel = k.dir.Scale(k.Speed)
	if k.push != (fixed.Vec{}) {
		k.Vel = k.Vel.Add(k.push)
		r.fadePush(k)
	}
	k.Pos = k.Pos.Add(fixed.Vec{X: k.Vel.X / TickRate, Y: k.Vel.Y / TickRate})
	wasOnWall := k.OnWall
	switch met := r.settle(k.index, r.radius); {
	case met.respawned:
		r.dropEverything(k)
		k.Flying, k.Trick, k.onRamp, k.lift, k.pose, k.push = false, false, false, 0, 0, fixed.Vec{}
	case k.OnWall:
		r.scrape(k, met, wasOnWall)
	}
}

// scrape holds a kart on a wall without a bounce, and turns it along the wall so that it is never pinned.
func (r *kartRace) scrape(k kart, wall contact, wasOnWall bool) {
	const (
		audible = 2 * perSecond
		// A kart that points backwards by less than this cosine is turned the right way round.
		forgiven = -whole * 35 / 100
	)
	normal := wall.normal()
	if closing := -k.Vel.Dot(normal); closing > 0 {
		k.Vel = k.Vel.Add(normal.Scale(closing))
		if !wasOnWall && closing > audible {
			r.tell(EventWall, k.index, strength(closing), 0)
		}
	}
	squareness := -k.dir.Dot(normal) * k.Speed.Sign()
	if squareness <= 0 {
		return
	}
	k.Speed -= k.Speed.Mul(r.wallScrape + r.wallImpact.Mul(squareness.Mul(squareness)))
	along := wall.forward
	if facing := k.dir.Dot(along); facing < forgiven {
		along = along.Neg()
	}
	travel := k.dir.Angle()
	k.Heading += travel.Toward(along.Angle(), r.wallTurn) - travel
}

// showEngine works out the gear, revs and slip, which are for the eye and ear alone.
func (r *kartRace) showEngine(k kart) {
	const (
		gearSpan = 8 * perSecond
		topGear  = 5
	)
	speed := k.Speed.Abs()
	gear := min(speed/gearSpan, topGear-1)
	floor := min(40+gear*80, 130)
	k.Gear, k.Revs = int8(gear+1), uint8(min(floor+(speed-gear*gearSpan)*(255-floor)/gearSpan, 255))
	if k.Speed < 0 {
		k.Gear = -1
	}
	switch {
	case k.Air > 0:
		k.Slip = 0
	case k.Spin > 0 || k.Drift != 0:
		k.Slip = 255
	default:
		k.Slip = uint8(min((k.Steer.Abs().Mul(speed) * 3).Floor(), 128))
	}
}
