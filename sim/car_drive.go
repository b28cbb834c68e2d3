package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

// carForces is what holds steady through a tick's sub-steps.
type carForces struct {
	// drive is at the rear axle, and negative in reverse. brake is at each axle, and never negative.
	drive fixed.Num
	brake [2]fixed.Num
	// resistance opposes the motion. slope pulls down the hill, in the world.
	resistance fixed.Num
	slope      fixed.Vec
	// yaw is the assist's correction.
	yaw fixed.Num
}

// drive moves a car through one tick.
func (r *carRace) drive(k car) {
	in := k.Input
	if k.out() {
		in = input.Input{}
	}
	k.Assisting = false
	var forces carForces
	r.useButtons(k, in)
	r.steer(k, in, &forces)
	r.usePedals(k, in, &forces)
	r.resist(k, &forces)
	r.testGrip(k, &forces)
	if forces.drive == 0 && k.Vel.X.Abs()+k.Vel.Y.Abs()+k.YawRate.Abs() < r.standstill || k.Pit == PitStopped {
		k.halt()
	} else {
		r.integrate(k, &forces)
	}
	if k.model.tipAt > 0 {
		r.tip(k)
	}
	k.Slip = k.howl()
}

func (k car) halt() {
	k.Vel, k.Speed, k.YawRate, k.Accel = fixed.Vec{}, 0, 0, fixed.Vec{}
	for i := range k.Axles {
		k.Axles[i].Slide, k.Axles[i].side = 0, 0
	}
}

// steerRange returns the wheel angle at full steer: enough for the tightest turn that the car can hold at its speed,
// and a little more. So a key held down corners at the limit, and a stick is as fine at speed as at a crawl.
func (k car) steerRange() fixed.Num {
	m := k.model
	squared := max(k.Speed.Mul(k.Speed), whole)
	cornering := m.friction.Mul(earthGravity + m.downforce.Mul(airPressure(k.Speed)))
	return min(quotient(m.Wheelbase.Mul(cornering), squared)+m.bestSlip.Mul(whole*6/10), m.fullLock)
}

// overslide returns how far the rear has slid beyond a share of its best slip, in the sense of Axle.Slide.
func (k car) overslide(from fixed.Num) fixed.Num {
	slide := k.Axles[Rear].Slide
	if k.Speed <= 0 {
		return 0
	}
	return slide - slide.Clamp(-from, from)
}

// countersteer returns the angle that the front wheels take by themselves in a slide. The assist adds to it.
func (t *carTuning) countersteer(k car, assist bool) fixed.Num {
	if assist {
		return 2 * k.overslide(t.assistFrom).Mul(k.model.bestSlip)
	}
	return k.overslide(whole).Mul(k.model.bestSlip)
}

// frontCourse returns the direction in which the front axle travels, from the nose and as a slope.
func (t *carTuning) frontCourse(k car) fixed.Num {
	return signedQuotient(k.sideways+k.YawRate.Mul(k.model.arm[Front]), max(k.Speed, t.creep))
}

func (r *carRace) steer(k car, in input.Input, forces *carForces) {
	m, target, rate := k.model, -steering(in), r.wheelOut
	if (target-k.wheel)*k.wheel < 0 {
		rate = r.wheelBack
	}
	k.wheel = k.wheel.Toward(target, rate)
	angle := k.wheel.Mul(k.lock) + r.countersteer(k, r.Setup.Assist)
	if lean := k.Tip.Abs(); r.Setup.Assist && lean > tipWarning {
		angle, k.Assisting = angle.Mul(max(whole-8*(lean-tipWarning), 0)), true
	}
	if r.Setup.Assist && k.Speed > r.creep {
		course, slip := r.frontCourse(k), m.bestSlip
		// It takes lock off, and never adds any.
		angle = angle.Clamp(min(course-slip, 0), max(course+slip, 0))
		if over := k.overslide(r.assistFrom); over != 0 {
			forces.yaw = over.Clamp(-whole, whole).Mul(r.assistYaw).Mul(k.Axles[Front].grip).Mul(m.yawGain[Front])
			k.Assisting = true
		}
	}
	k.WheelAngle = angle.Clamp(-m.fullLock, m.fullLock)
}

// pull returns what a full throttle asks of the rear tyres.
func (k car) pull() fixed.Num {
	power := k.model.power
	if k.Boosting {
		power += k.model.boost
	} else if k.Harvesting {
		power -= k.model.boost
	}
	return min(k.model.launch, quotient(power, max(k.Speed, perSecond)))
}

func (r *carRace) usePedals(k car, in input.Input, forces *carForces) {
	m, front, rear := k.model, &k.Axles[Front], &k.Axles[Rear]
	r.changeGear(k, in)
	drive, brake := pedal(in.Throttle).Mul(k.pull()), pedal(in.Brake).Mul(m.brakes)
	if k.Gear < 0 {
		drive, brake = -pedal(in.Brake).Mul(rear.grip/2), pedal(in.Throttle).Mul(rear.grip)
	}
	if r.Setup.ManualGears {
		drive = r.throughGear(k, drive)
	}
	if k.shiftTicks > 0 || k.Speed < -r.reverseSpeed && drive < 0 {
		drive = 0
	}
	room := front.room + rear.room
	if r.Setup.Assist {
		mostDrive, mostBrake := rear.room.Mul(r.assistPedal), room.Mul(r.assistPedal)
		k.Assisting = k.Assisting || drive > mostDrive || brake > mostBrake
		drive, brake = min(drive, mostDrive), min(brake, mostBrake)
	}
	if k.out() {
		brake = room * 3 / 4
	}
	forces.drive = drive
	if brake > 0 {
		// The brakes are shared by the room at each axle, and any excess goes mostly to the front, which locks first.
		fitting := min(brake, room)
		forces.brake[Rear] = fitting.MulDiv(rear.room, room+1)*63/64 + (brake-fitting)/8
		forces.brake[Front] = brake - forces.brake[Rear]
	}
}

// resist works out drag, the hill, and the caps of the surface, the pit lane and the safety car.
func (r *carRace) resist(k car, forces *carForces) {
	const ploughing = 12 * perSecond2
	m, speed := k.model, k.Speed.Abs()
	drag := m.drag
	if k.WingOpen {
		drag -= m.wingDrag
	}
	drag = drag.Mul(whole - k.Wake.Mul(r.wakeDrag) + k.Damage.Body.Mul(r.bodyDrag))
	forces.resistance = r.rolling + drag.Mul(airPressure(speed))
	if k.Input.Throttle == 0 && k.Input.Brake == 0 {
		forces.resistance += r.engineBraking
	}
	if excess := speed - m.topSpeed.Mul(m.surfaces[k.Surface].speed); excess > 0 {
		forces.drive, forces.resistance = 0, forces.resistance+min(2*excess, ploughing)
	}
	limit := r.pitSpeedLimit(k.Racer)
	if safetyCar := &r.Control.SafetyCar; safetyCar.Phase != SafetyCarIn {
		limit = min(limit, safetyCar.speedBehind(k.Racer, r.control.safetyCar.room, r.rules.pitBraking))
	}
	if speed >= limit {
		forces.drive = 0
		if speed > limit {
			k.Vel = k.Vel.Scale(limit.Div(speed))
		}
	}
	station := &r.Track.Stations[k.Station]
	forces.slope = station.Dir.Scale(-earthGravity.Mul(station.Slope))
}

// integrate runs a tick's sub-steps of a car with one tyre at each axle.
func (r *carRace) integrate(k car, forces *carForces) {
	const fastestSpin = 6 * perSecond
	m, steer := k.model, k.WheelAngle
	// WheelAngle is used as a slope, and these are that slope's cosine and sine to within 3%.
	cos := whole - steer.Mul(steer).Mul(whole*2/5)
	sin := steer.Mul(cos)
	var felt fixed.Vec
	for range subSteps {
		nose := k.nose
		forward, sideways := k.Vel.Dot(nose), nose.Cross(k.Vel)
		perSlip := quotient(whole, max(forward.Abs(), r.creep).Mul(m.bestSlip))
		// What opposes motion fades out near rest, so that it never pushes the car backwards.
		rolling := (forward * 2).Clamp(-whole, whole)

		front := r.tyreForce(&k.Axles[Front], -forces.brake[Front].Mul(rolling), forward,
			sideways+k.YawRate.Mul(m.arm[Front])-forward.Mul(steer), perSlip)
		rear := r.tyreForce(&k.Axles[Rear], forces.drive-forces.brake[Rear].Mul(rolling), forward,
			sideways+k.YawRate.Mul(m.arm[Rear]), perSlip)
		front = fixed.Vec{X: front.X.Mul(cos) - front.Y.Mul(sin), Y: front.X.Mul(sin) + front.Y.Mul(cos)}

		felt = fixed.Vec{X: front.X + rear.X - forces.resistance.Mul(rolling), Y: front.Y + rear.Y}
		k.Vel.X += inSubStep(felt.X.Mul(nose.X) - felt.Y.Mul(nose.Y) + forces.slope.X)
		k.Vel.Y += inSubStep(felt.X.Mul(nose.Y) + felt.Y.Mul(nose.X) + forces.slope.Y)
		k.YawRate += inSubStep(front.Y.Mul(m.yawGain[Front]) + rear.Y.Mul(m.yawGain[Rear]) + forces.yaw)
		k.YawRate = k.YawRate.Clamp(-fastestSpin, fastestSpin)
		k.Heading += fixed.Angle(inSubStep(fixed.Num(int32(fixed.Radians(k.YawRate/4))) * 4))
		k.nose = k.Heading.Unit()
		k.Pos.X += inSubStep(k.Vel.X)
		k.Pos.Y += inSubStep(k.Vel.Y)
	}
	// The springs take a few ticks to pass the load on.
	k.Accel.X += (felt.X - k.Accel.X) / 4
	k.Accel.Y += (felt.Y - k.Accel.Y) / 4
}
