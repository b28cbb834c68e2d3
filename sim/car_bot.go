package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// carBot is a bot's memory. It is kept up for every car, so that a bot can take the wheel at any moment.
type carBot struct {
	// blend is where it drives: 1 in the left lane, -1 in the right, and 0 in its own. It eases towards side.
	blend fixed.Num
	side  int8
	// hold is how many more looks around it keeps to its side.
	hold uint8
	// own is the racing lane, or the pit lane's on a lap with a stop.
	own lane
	// grip is the share of grip that it dares to use, as a gripStep. form is its pace on this lap.
	grip, form fixed.Num
	// lapseAt is the progress at which it is timid for a corner or two on this lap, unless it is the last.
	// pitAt is its own for the race.
	lapseAt, pitAt              fixed.Num
	formLap                     uint8
	defends, attacking, lapsing bool
	// ahead, onLeft and onRight are the racers that it must not hit, or Nobody.
	ahead, onLeft, onRight uint8
	// goAt is how long after Go it sets off.
	goAt int32
	// stuck counts looks around without headway, and backing those left of a reverse.
	stuck, backing uint8
	// duel counts looks with a car alongside, and beaten those left before it tries again after giving way.
	duel, beaten uint8
	// heldBy is one more than the nearest racer that it may not pass, and asideFor than one that it is letting by, or zero.
	heldBy, asideFor uint8 `retick:"since=2"`
	// pace weighs its form, its tyres and its car, as a share of grip. pressure builds while a quicker car follows it,
	// and cracked counts the looks left of the mistake that this ends in.
	pace, pressure fixed.Num `retick:"since=2"`
	cracked        uint8     `retick:"since=2"`
}

func (b *carBot) rejoin(offset fixed.Num) {
	b.side, b.hold = int8(offset.Sign()), 3*looksPerSecond
	b.blend, b.stuck, b.backing, b.own = fixed.FromInt(b.side), 0, 0, racingLane
}

// sideLane returns the lane that it is blending with.
func (b *carBot) sideLane() lane {
	if b.blend < 0 {
		return rightLane
	}
	return leftLane
}

func (cc *carClass) botInput(s *State, c *Course, racer int) input.Input {
	k := cc.car(s, racer)
	in := cc.botDrive(s, c, k)
	if c.Setup.ManualGears {
		in.Buttons |= k.botShift()
	}
	return in
}

func (cc *carClass) botDrive(s *State, c *Course, k car) input.Input {
	switch {
	case s.Phase == Countdown || k.out() || int32(s.Tick)-c.rules.countdown < k.bot.goAt && s.Phase <= c.rules.scoredThrough:
		return input.Input{}
	case k.MayReset:
		return input.Input{Buttons: input.Reset}
	}
	aim := cc.aim(s, c, k)
	// askew is the angle from the nose to the lane.
	askew := (aim.heading - k.Heading).Radians()
	if k.bot.backing > 0 {
		return input.Input{Brake: input.Full, Steer: int8(askew.Sign()) * input.FullRight}
	}
	if k.Speed < cc.creep || askew.Abs() > whole {
		return cc.manoeuvre(k, &aim, askew)
	}
	steer, strain := cc.botSteer(k, &aim, c.Setup.Assist)
	accel := min(cc.guideAccel(c, k), cc.followAccel(s, c, k))
	if k.Flag >= YellowFlag {
		accel = min(accel, cc.cautionAccel(s, c, k, k.bot.heldBy))
	} else if k.bot.asideFor != 0 {
		accel = min(accel, cc.cautionAccel(s, c, k, k.bot.asideFor))
	}
	in := cc.botPedals(k, accel, strain, c.Track.Stations[k.Station].Slope)
	in.Steer = steer
	if cc.level.usesButtons && k.Flag < BlueFlag && in.Brake == 0 && in.Throttle > input.Full*9/10 {
		in.Buttons = k.botButtons(k.Lap == c.Setup.Laps || c.Setup.Session.Timed() && k.Checkpoints > 0)
	}
	return in
}

// laneAim is where a bot wants to be.
type laneAim struct {
	// stray is how far the car is to the left of it.
	stray, curvature fixed.Num
	heading          fixed.Angle
}

func (cc *carClass) aim(s *State, c *Course, k car) laneAim {
	const elbowRoom = metre * 6 / 10
	t, bot := c.Track, &k.bot
	next, along := t.Next(k.Station), k.Progress&(track.Spacing-1)/2
	// The car takes a moment to answer the wheel, so the curvature is that of a little further on.
	further := stationAfter(t, k.Station, int32((k.Speed.Abs().Mul(whole/28) + along).Round()))
	sample := func(points []lanePoint) (offset, curvature fixed.Num, heading fixed.Angle) {
		from, to := &points[k.Station], &points[next]
		return fixed.Lerp(from.offset, to.offset, along), points[further].curvature, from.heading + (to.heading - from.heading).Scale(along)
	}
	offset, curvature, heading := sample(cc.lanes[bot.own])
	if share := bot.blend.Abs(); share > 0 {
		sideOffset, sideCurvature, sideHeading := sample(cc.lanes[bot.sideLane()])
		offset, curvature = fixed.Lerp(offset, sideOffset, share), fixed.Lerp(curvature, sideCurvature, share)
		heading += (sideHeading - heading).Scale(share)
	}
	if bot.onLeft != Nobody || bot.onRight != Nobody {
		edges, wanted := &t.Stations[k.Station].Edges, offset
		if bot.onLeft != Nobody {
			offset = min(offset, s.Racers[bot.onLeft].Offset-(k.model.Width+cc.models[bot.onLeft].Width)/2-elbowRoom)
		}
		if bot.onRight != Nobody {
			least := s.Racers[bot.onRight].Offset + (k.model.Width+cc.models[bot.onRight].Width)/2 + elbowRoom
			if offset < least && bot.onLeft != Nobody {
				least = (s.Racers[bot.onLeft].Offset + s.Racers[bot.onRight].Offset) / 2
			}
			offset = max(offset, least)
		}
		offset = offset.Clamp(min(wanted, metre-edges[track.Right].Road), max(wanted, edges[track.Left].Road-metre))
	}
	return laneAim{k.Offset - offset, curvature, heading}
}

func stationAfter(t *track.Track, station, count int32) int32 {
	if station += count; int(station) >= len(t.Stations) {
		return station % int32(len(t.Stations))
	}
	return station
}

// botSteer asks the front tyres for the force that brings the car to its lane, and turns the wheels to the slip angle
// that gives it. That catches a slide too. The strain is the share of their grip that it wanted.
func (cc *carClass) botSteer(k car, aim *laneAim, assist bool) (steer int8, strain fixed.Num) {
	const (
		closing  = 2  // the speed towards the lane for each metre from it
		turning  = 5  // the cornering for each metre a second that this speed is out
		settling = 4  // the yaw rate for each radian that the rear's slip is out
		yawing   = 12 // the yaw acceleration for each radian a second that the yaw rate is out
	)
	m, front, speed := k.model, &k.Axles[Front], k.Speed
	rearLimit := k.Axles[Rear].grip.Mul(-m.yawGain[Rear]).Mul(m.Wheelbase)
	limit := min(front.grip.Mul(m.yawGain[Front]).Mul(m.Wheelbase), rearLimit)
	if m.tipAt > 0 {
		limit = min(limit, m.tipAt.Mul(whole+whole/16-2*k.Tip.Abs()))
	}
	fastest := min(speed/4, whole+limit.Mul(whole/6))
	drift := aim.heading.Unit().Cross(k.Vel)
	wanted := speed.Mul(speed).Mul(aim.curvature) + turning*((-closing*aim.stray).Clamp(-fastest, fastest)-drift)
	most := max(limit+limit/16, whole)
	cornering := wanted.Clamp(-most, most)
	// The rear's slip follows the car's yaw, so it yaws faster while that slip is too little, and slower while too much.
	rearUse := signedQuotient(cornering, rearLimit+1).Clamp(-whole, whole)
	lacking := rearUse.Mul(whole/2+rearUse.Abs()/4) + k.Axles[Rear].Slide
	yawRate := signedQuotient(cornering, speed) + settling*lacking.Mul(m.bestSlip)
	force := (cornering + yawing*m.Wheelbase.Mul(yawRate-k.YawRate)).Mul(m.share[Front])
	used := min(quotient(force.Abs(), front.grip+1), whole)
	slip := force.Sign() * (whole - (whole - used).Sqrt()).Mul(m.bestSlip)
	angle := cc.frontCourse(k) + slip - cc.countersteer(k, assist)
	return steerInput(signedQuotient(angle, k.lock)), quotient(wanted.Abs(), most)
}

// steerInput returns the input for a share of the steering's range to the left.
func steerInput(left fixed.Num) int8 {
	return int8((-left.Clamp(-whole, whole) * input.FullRight).Round())
}

func pedalInput(share fixed.Num) uint8 { return uint8((share.Clamp(0, whole) * input.Full).Floor()) }

// guideAccel returns the acceleration that brings a car to its guide's speed a little way ahead.
func (cc *carClass) guideAccel(c *Course, k car) fixed.Num {
	bot, guide := &k.bot, k.model.guide
	stations := 2 + k.Speed.Mul(whole/24).Floor()
	at := stationAfter(c.Track, k.Station, int32(stations))
	slowness := guide.slowness(bot.own, at, bot.grip)
	if bot.blend != 0 {
		share := bot.blend.Abs()
		if bot.side != 0 {
			// It slows for the side lane well before it is all the way there.
			share = min(2*share, whole)
		}
		slowness = max(slowness, fixed.Lerp(slowness, guide.slowness(bot.sideLane(), at, bot.grip), share))
	}
	distance := fixed.Num(stations)*track.Spacing - k.Progress&(track.Spacing-1)
	return signedQuotient(squaredSpeed(slowness)-k.Speed.Mul(k.Speed), 2*distance)
}

// followAccel returns the most acceleration that keeps a car off the one ahead.
func (cc *carClass) followAccel(s *State, c *Course, k car) fixed.Num {
	if k.bot.ahead == Nobody {
		return noLimit
	}
	other := cc.car(s, int(k.bot.ahead))
	theirs := max(other.Vel.Dot(c.Track.Stations[other.Station].Dir), 0)
	gap := c.Track.Gap(k.Progress, other.Progress) - (k.model.Length+other.model.Length)/2 - metre - k.Speed.Mul(whole/40)
	braking := (k.Axles[Front].room + k.Axles[Rear].room).Mul(whole * 2 / 3)
	safe := max((theirs.Mul(theirs) + 2*braking.Mul(gap)).Sqrt(), cc.creep/2)
	return 5*(safe-k.Speed) + min(other.Accel.X, 0)
}

// botPedals asks for an acceleration, within the room that the tyres have.
func (cc *carClass) botPedals(k car, accel, strain, slope fixed.Num) input.Input {
	m, front, rear := k.model, &k.Axles[Front], &k.Axles[Rear]
	if strain > whole {
		// It is running wide.
		accel = min(accel, (whole + whole/8 - strain).Mul(front.grip))
	}
	force := min(accel, noLimit) + cc.rolling + m.drag.Mul(airPressure(k.Speed)) + earthGravity.Mul(slope)
	if force >= 0 {
		force = min(force, rear.room.Mul(cc.assistPedal))
		if rear.Spinning || rear.Slide.Abs() > whole {
			force = min(force, rear.grip/8)
		}
		most := cc.level.throttle
		if k.bot.lapsing {
			most /= 2
		}
		return input.Input{Throttle: pedalInput(min(quotient(force, k.pull()), most))}
	}
	room := (front.room + rear.room).Mul(cc.assistPedal)
	if front.Locked || rear.Locked {
		room /= 2
	}
	// Easing the brake gives a sliding rear its load back.
	room = room.Mul(max(whole-2*k.overslide(whole*3/4).Abs(), whole/4))
	return input.Input{Brake: pedalInput(min(-force, room).Div(m.brakes))}
}

// botButtons opens the wing where the road is nearly straight, and spends the battery where the car is slow enough to
// gain from it and has the grip. It keeps half the charge for passing, but on a lap when it goes all out.
func (k car) botButtons(allOut bool) input.Buttons {
	var buttons input.Buttons
	reserve := whole / 2
	if k.bot.attacking || allOut {
		reserve = 0
	}
	if k.WingReady && k.Axles[Front].Slide.Abs() < whole*2/5 {
		buttons |= input.Wing
	}
	if k.model.HasBattery && (k.Boosting || k.Battery > reserve+whole/16) && k.Battery > reserve &&
		(k.Speed < k.model.topSpeed*3/4 || k.bot.attacking || k.Battery > whole*3/4) {
		buttons |= input.Battery
	}
	return buttons
}

// manoeuvre drives a car that is slow or points the wrong way: it steers by the nose, and creeps until it is straight.
func (cc *carClass) manoeuvre(k car, aim *laneAim, askew fixed.Num) input.Input {
	turn := askew - (aim.stray/6).Clamp(-whole*6/10, whole*6/10)
	in := input.Input{Steer: steerInput(3*turn + aim.curvature.Mul(k.model.Wheelbase).Div(k.lock))}
	traction := k.Axles[Rear].room.Mul(cc.assistPedal)
	switch {
	case k.Speed.Abs() > cc.creep || k.sideways.Abs() > cc.creep:
		in.Brake = pedalInput(traction.Div(k.model.brakes))
		if k.Gear < 0 {
			in.Brake, in.Throttle = 0, input.Full/2
		}
	case turn.Abs() > whole/2 || k.Axles[Rear].Spinning:
		in.Throttle = pedalInput((traction / 2).Div(k.pull()))
	default:
		in.Throttle = pedalInput(traction.Div(k.pull()))
	}
	return in
}
