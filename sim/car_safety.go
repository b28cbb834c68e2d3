package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// SafetyCar is the car that leads the field while marshals work on the road. Nothing can hit it: a limiter holds back
// whoever reaches it, but for lapped cars, which go by.
type SafetyCar struct {
	Phase SafetyCarPhase
	// Its place means something only while the phase is [SafetyCarPhase.Visible].
	Position
	Heading fixed.Angle
	Speed   fixed.Num
	// Distance is on the leader's count, as [Racer.Distance].
	Distance fixed.Num

	// until is the distance at which the phase next has something to decide.
	until fixed.Num
	// joinedAt is where it stood.
	joinedAt fixed.Num
}

// SafetyCarPhase is how far the safety car is through a call. Passing is forbidden in all but the first.
type SafetyCarPhase uint8

// The phases, in order.
const (
	SafetyCarIn SafetyCarPhase = iota
	// SafetyCarWaiting stands at the end of the pit lane, or by the line, until the leader comes.
	SafetyCarWaiting
	SafetyCarLeading
	// SafetyCarComingIn has its lights off, and leaves the road before the line.
	SafetyCarComingIn
	// SafetyCarRestart lasts until the leader reaches the line.
	SafetyCarRestart
)

// Visible reports whether the safety car is there to be drawn.
func (p SafetyCarPhase) Visible() bool { return p >= SafetyCarWaiting && p <= SafetyCarComingIn }

func (p SafetyCarPhase) moving() bool { return p == SafetyCarLeading || p == SafetyCarComingIn }

type safetyCarTuning struct {
	// It drives as the leader's vehicle would with this share of its grip, up to this share of its top speed.
	grip, topSpeed, accel, braking fixed.Num
	// It pulls out with the leader pickUp away, and slows to dawdle of its pace while the leader is over waitBeyond away.
	pickUp, waitBeyond, dawdle fixed.Num
	// notice is how far before it leaves the road it decides to. The field has bunched once no gap is over bunched,
	// and it waits for that for at most patience laps.
	notice, bunched, patience fixed.Num
	// The limiter lets a car come no nearer than room.
	room fixed.Num
}

func (r *carRace) safetyCarPace(m *carModel, station int32) fixed.Num {
	t := &r.control.safetyCar
	step := gripStep(t.grip.Mul(whole - r.Wetness/4))
	return min(squaredSpeed(m.guide.slowness(racingLane, station, step)).Sqrt(), m.topSpeed.Mul(t.topSpeed))
}

// nextAt returns the first race distance from some distance on that lies at a progress.
func (r *carRace) nextAt(from, progress fixed.Num) fixed.Num {
	return from + r.Track.Wrap(progress-from)
}

// safetyCarDoors returns the progress at which the safety car joins the road, and that at which it leaves.
func (r *carRace) safetyCarDoors() (join, leave fixed.Num) {
	if r.Track.HasPit() {
		return r.Track.Pit.Exit, r.Track.Pit.Entry
	}
	return 0, r.Track.Length - 100*metre
}

func (r *carRace) enterSafetyCar(phase SafetyCarPhase, until fixed.Num) {
	sc := &r.Control.SafetyCar
	sc.Phase, sc.until = phase, until
	r.announce(EventSafetyCar, uint32(r.Control.SafetyCars)<<8|uint32(phase), int32(phase))
}

// directSafetyCar takes race control's decisions. blocked says whether a car lies on or near the road.
func (r *carRace) directSafetyCar(blocked bool) {
	sc, t, leader := &r.Control.SafetyCar, &r.control.safetyCar, &r.Racers[r.Order[0]]
	join, leave := r.safetyCarDoors()
	lastLap := r.Track.Length * fixed.Num(r.Setup.Laps-1)
	post := r.nextAt(leader.Distance+t.pickUp, join)
	switch {
	case sc.Phase == SafetyCarIn:
		// Any later, and there would be no lap left to race.
		if blocked && leader.Status == Running && post < lastLap-r.Track.Length/2 && !r.Setup.Session.Timed() {
			countUp(&r.Control.SafetyCars)
			r.postSafetyCar(post)
		}
	case leader.Status != Running || sc.Phase == SafetyCarRestart && leader.Distance >= sc.until:
		r.enterSafetyCar(SafetyCarIn, 0)
	case sc.Phase == SafetyCarWaiting && sc.Distance-leader.Distance < t.pickUp:
		r.enterSafetyCar(SafetyCarLeading, r.nextAt(sc.Distance+t.notice, leave)-t.notice)
	case sc.Phase == SafetyCarLeading && sc.Distance >= sc.until:
		due := r.bunched() || sc.Distance-sc.joinedAt > r.Track.Length.Mul(t.patience) || sc.Distance > lastLap-r.Track.Length/2
		if due && !blocked || sc.Distance > lastLap+r.Track.Length/2 {
			r.enterSafetyCar(SafetyCarComingIn, sc.until+t.notice)
		} else {
			sc.until += r.Track.Length
		}
	case sc.Phase == SafetyCarComingIn && sc.Distance >= sc.until:
		r.enterSafetyCar(SafetyCarRestart, r.nextAt(leader.Distance, 0))
	}
}

func (r *carRace) postSafetyCar(distance fixed.Num) {
	sc, offset := &r.Control.SafetyCar, r.Track.Pit.Lane
	if !r.Track.HasPit() {
		offset = r.Track.At(distance).Edges[track.Left].Wall - 2*metre
	}
	sc.Position = r.positionAt(r.Track.Spot(distance, offset))
	sc.Heading, sc.Speed, sc.Distance, sc.joinedAt = r.Track.Heading(sc.Spot), 0, distance, distance
	r.enterSafetyCar(SafetyCarWaiting, 0)
}

// bunched reports whether the cars on the lead lap have closed up.
func (r *carRace) bunched() bool {
	leader := &r.Racers[r.Order[0]]
	for rank := 1; rank < len(r.Order); rank++ {
		ahead, racer := &r.Racers[r.Order[rank-1]], &r.Racers[r.Order[rank]]
		onLeadLap := racer.Status == Running && leader.Distance-racer.Distance < r.Track.Length
		if onLeadLap && ahead.Distance-racer.Distance > r.control.safetyCar.bunched {
			return false
		}
	}
	return true
}

// runSafetyCar moves it along the racing line, and along the pit lane's as it joins and leaves.
func (r *carRace) runSafetyCar() {
	const sidestep = metre / 6
	sc, t := &r.Control.SafetyCar, &r.control.safetyCar
	if !sc.Phase.moving() {
		return
	}
	leader := r.car(int(r.Order[0]))
	pace := r.safetyCarPace(leader.model, sc.Station)
	if sc.Distance-leader.Distance > t.waitBeyond {
		pace = pace.Mul(t.dawdle)
	}
	sc.Speed = pace.Clamp(sc.Speed-t.braking/TickRate, sc.Speed+t.accel/TickRate)
	sc.Distance += sc.Speed / TickRate

	points := r.lanes[racingLane]
	if sc.Phase == SafetyCarComingIn || sc.Distance-sc.joinedAt < 2*pitApproach {
		points = r.lanes[pitLane]
	}
	spot := r.Track.Spot(sc.Distance, 0)
	from, to, along := &points[spot.Station], &points[r.Track.Next(spot.Station)], spot.Progress&(track.Spacing-1)/2
	spot.Offset = sc.Offset.Toward(fixed.Lerp(from.offset, to.offset, along), sidestep)
	sc.Position, sc.Heading = r.positionAt(spot), from.heading+(to.heading-from.heading).Scale(along)
}

// speedBehind returns the fastest that a racer may go and still, braking so hard, stay some way behind the safety car.
// One that is past it, as by the pit lane, is held to a crawl until it has gone by again.
func (sc *SafetyCar) speedBehind(racer *Racer, room, braking fixed.Num) fixed.Num {
	const crawl = 5 * perSecond
	gap := sc.Distance - racer.Distance - room
	if !sc.Phase.moving() || racer.Pit != OnTrack || gap > 600*metre {
		return noLimit
	}
	return max((sc.Speed.Mul(sc.Speed) + 2*braking.Mul(gap)).Sqrt(), crawl)
}

// cautionAccel returns the most acceleration that keeps a bot behind the safety car and a racer, counted from one.
func (cc *carClass) cautionAccel(s *State, c *Course, k car, behind uint8) fixed.Num {
	braking := (k.Axles[Front].room + k.Axles[Rear].room) / 4
	safe := s.Control.SafetyCar.speedBehind(k.Racer, 3*cc.control.safetyCar.room, braking)
	if behind != 0 {
		other := &s.Racers[behind-1]
		gap, theirs := c.Track.Gap(k.Progress, other.Progress)-2*k.model.Length-k.Speed/8, max(other.Speed, 0)
		safe = min(safe, max((theirs.Mul(theirs)+2*braking.Mul(gap)).Sqrt(), theirs*3/4))
	}
	return 3 * (safe - k.Speed)
}
