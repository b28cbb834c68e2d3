package sim

import "github.com/retick/retick/core/fixed"

// sideGrip returns the share of an axle's grip that a slide gives. It rises to all of it at one, and has fallen to the
// sliding grip by three.
func (t *carTuning) sideGrip(slide fixed.Num) fixed.Num {
	if slide <= whole {
		return slide.Mul(2*whole - slide)
	}
	return whole - (whole-t.slidingGrip).Mul(min(slide-whole, 2*whole))/2
}

// tyreForce returns an axle's force along and across its wheels. along is what the pedals ask of it, forward and
// sideways are its speed over the road, and perSlip turns a sideways speed into a slide.
func (t *carTuning) tyreForce(axle *Axle, along, forward, sideways, perSlip fixed.Num) fixed.Vec {
	axle.Slide = sideways.Mul(perSlip)
	side, circle := -axle.Slide.Sign()*t.sideGrip(axle.Slide.Abs()).Mul(axle.grip), axle.grip
	switch {
	case axle.Locked:
		// A locked tyre drags against its motion, wherever it points.
		drag := axle.grip.Mul(t.slidingGrip).Div(max(fixed.Hypot(forward, sideways), perSecond))
		axle.side = -sideways.Mul(drag)
		return fixed.Vec{X: -forward.Mul(drag), Y: axle.side}
	case axle.Spinning:
		circle = circle.Mul(t.slidingGrip)
		side /= 2
		along = along.Sign() * otherLeg(circle, side)
	case along*along+side*side > circle*circle:
		side = side.Sign() * otherLeg(circle, along)
	}
	axle.side = side
	return fixed.Vec{X: along, Y: side}
}

// otherLeg returns what a friction circle has left at right angles to a force.
func otherLeg(radius, force fixed.Num) fixed.Num { return (radius - force).Mul(radius + force).Sqrt() }

// testGrip locks or spins each axle that is asked for more than it has. It then takes a little less to free it.
func (r *carRace) testGrip(k car, forces *carForces) {
	for i := range k.Axles {
		axle, along := &k.Axles[i], -forces.brake[i]
		if i == Rear {
			along += forces.drive.Abs()
		}
		limit := axle.grip
		if axle.Locked || axle.Spinning {
			limit -= limit / 10
		}
		locked, spinning := -along > limit && k.Speed.Abs() > perSecond, along > limit
		if locked && !axle.Locked {
			r.tell(EventLockUp, k.index, int32(i), 0)
		}
		if spinning && !axle.Spinning {
			r.tell(EventWheelspin, k.index, 0, 0)
		}
		axle.Locked, axle.Spinning = locked, spinning
	}
}

// downforce returns the load that the air puts on each axle.
func (t *carTuning) downforce(k car) (front, rear fixed.Num) {
	m, kept := k.model, whole-k.Wake.Mul(t.wakeDownforce)
	if k.WingOpen {
		kept -= t.wingDownforce
	}
	total := m.downforce.Mul(airPressure(k.Speed)).Mul(kept)
	return total.Mul(m.share[Front]).Mul(whole - k.Damage.Nose.Mul(t.noseLoss)), total.Mul(m.share[Rear])
}

// feel works out what the car has to drive with in the next tick. The assist and the bots go by it as well.
func (t *carTuning) feel(k car, wetness fixed.Num) {
	m, front, rear := k.model, &k.Axles[Front], &k.Axles[Rear]
	k.nose = k.Heading.Unit()
	k.Speed, k.sideways = k.Vel.Dot(k.nose), k.nose.Cross(k.Vel)
	k.lock = k.steerRange()
	k.Wake += (k.draught - k.Wake) / 8

	friction := m.friction.Mul(m.surfaces[k.Surface].grip).Mul(t.compounds[k.Compound].gripIn(wetness))
	frontAir, rearAir := t.downforce(k)
	shift := k.Accel.X.Mul(m.transfer).Clamp(-earthGravity/3, earthGravity/3)
	front.grip = (earthGravity.Mul(m.share[Front]) + frontAir - shift).Mul(friction).Mul(front.condition)
	rear.grip = (earthGravity.Mul(m.share[Rear]) + rearAir + shift).Mul(friction.Mul(t.rearBite)).Mul(rear.condition)
	// Some room is always left, or a driver at full lock could neither slow down nor drive on.
	front.room = max(front.spare(), front.grip.Mul(whole*6/10))
	rear.room = max(rear.spare(), rear.grip/4)
}

// spare returns the force along the wheels that would leave their cornering as it is.
func (a *Axle) spare() fixed.Num {
	slide := a.Slide.Abs()
	if slide >= whole {
		return 0
	}
	// With a share f of the grip in use, √(1-f²) is (1-slide)·√(1+f), and a parabola gives that root to within 0.1%.
	used := slide.Mul(2*whole - slide)
	return a.grip.Mul(whole - slide).Mul(whole + used.Mul(whole*485/1000-used.Mul(whole*71/1000)))
}

// howl returns Racer.Slip.
func (k car) howl() uint8 {
	front, rear := &k.Axles[Front], &k.Axles[Rear]
	if front.Locked || rear.Locked || rear.Spinning {
		return 255
	}
	slide := max(front.Slide.Abs(), rear.Slide.Abs())
	return uint8(((slide - whole*6/10) * 180).Clamp(0, 255*whole).Floor())
}
