package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// carClass is the circuit class on one course.
type carClass struct {
	carTuning
	level carBotTuning
	// models has an entry for each place on the grid. Unrated racers in the same vehicle and trim share one.
	models  [MaxRacers]*carModel
	drivers [MaxRacers]carDriver
	lanes   carLanes
	// stint is how far a set of tyres lasts.
	stint fixed.Num
	// sessionTicks is the length of a timed session.
	sessionTicks int32
	// plan is there with the compounds pick, and sectors, which has each station's marshal sector, with race control.
	plan    tyrePlan
	sectors []uint8
}

// carRace is one tick's view of a circuit race.
type carRace struct {
	race
	*carClass
}

func (cc *carClass) car(s *State, i int) car { return car{&s.Racers[i], &s.Cars[i], cc.models[i], i} }

func (r *carRace) car(i int) car { return r.carClass.car(r.State, i) }

func loadCars(table carTuning, c *Course) *carClass {
	cc := &carClass{carTuning: table}
	cc.level = cc.bots[c.botLevel()]
	lines := laneLines(c.Track)
	cc.lanes = newCarLanes(lines)
	var built [VehicleCount][TrimCount]*carModel
	for i := range cc.models {
		vehicle, trim := c.Setup.vehicleOf(i)
		if built[vehicle][trim] == nil {
			model := cc.newModel(vehicle, trim)
			model.guide = cc.newGuide(lines, model)
			built[vehicle][trim] = model
		}
		ratings := c.Setup.Driver(i).Ratings
		cc.models[i], cc.drivers[i] = cc.ratings.rated(built[vehicle][trim], ratings), cc.ratings.driver(cc.level, i, ratings)
	}
	if c.Setup.Session.Timed() {
		cc.planSession(c)
	}
	cc.stint = cc.stintLength(c)
	if c.Setup.Compounds {
		cc.planTyres(c)
	}
	if c.Setup.RaceControl {
		cc.sectors = marshalSectors(c.Track)
	}
	return cc
}

func (t *carTuning) newModel(vehicle Vehicle, trim Trim) *carModel {
	m := t.vehicles[vehicle][trim]
	m.share[Rear] = whole - m.share[Front]
	m.arm = [2]fixed.Num{m.Wheelbase.Mul(m.share[Rear]), -m.Wheelbase.Mul(m.share[Front])}
	// The radius of gyration is the geometric mean of the two arms, as it nearly is in most cars.
	m.yawGain = [2]fixed.Num{whole.Div(-m.arm[Rear]), whole.Div(-m.arm[Front])}
	for m.topSpeed = 10 * perSecond; m.power.Div(m.topSpeed) > t.rolling+m.drag.Mul(airPressure(m.topSpeed)); {
		m.topSpeed += perSecond / 4
	}
	first, last := m.topSpeed*28/100, m.topSpeed*108/100
	for gear := range fixed.Num(m.Gears) {
		m.gearTops[gear+1] = first + (last-first)*gear/fixed.Num(m.Gears-1)
	}
	return &m
}

// limits returns the most that a whole car can do on warm new tyres in dry, clean air, with its wing open wherever it
// may be and a battery that never runs down.
func (t *carTuning) limits(m *carModel) track.Limits {
	rear := m.friction.Mul(t.rearBite)
	both := m.friction.Mul(m.share[Front]) + rear.Mul(m.share[Rear])
	// Accelerating loads the driven axle, which lets the car accelerate harder.
	traction := rear.Mul(m.share[Rear]).Div(whole - rear.Mul(m.transfer))
	return track.Limits{
		TopSpeed: 2 * m.topSpeed, Power: m.power + m.boost, Drag: m.drag, WingDrag: m.wingDrag, Rolling: t.rolling,
		Grip: m.friction.Mul(earthGravity), AeroGrip: m.friction.Mul(m.downforce), MaxGrip: m.tipAt,
		Accel: traction.Mul(earthGravity), AeroAccel: traction.Mul(m.downforce),
		Brake: both.Mul(earthGravity), AeroBrake: both.Mul(m.downforce), MaxBrake: m.brakes, SharedGrip: true,
	}
}

func (cc *carClass) solvedLap(c *Course, racer int) fixed.Num {
	return c.Track.Solve(cc.limits(cc.models[racer])).LapTime
}

func (cc *carClass) start(s *State, c *Course) {
	s.Cars, s.SessionLeft = make([]Car, len(s.Racers)), cc.sessionTicks
	if c.Setup.Session.Timed() {
		s.TicksLeft = cc.sessionTicks + c.lastLapTicks(cc)
	} else {
		s.splits = make([]split, int(c.Setup.Laps)*len(c.Track.Checkpoints)+1)
	}
	for i := range s.Cars {
		k := cc.car(s, i)
		k.Vehicle, k.Trim = c.Setup.vehicleOf(i)
		k.Battery, k.InGarage = whole, c.Setup.Session.Timed()
		k.breaksAt = cc.ratings.breakdownAt(s.Seed, c, i)
		cc.fitTyres(k, cc.orTeamsChoice(s, c, k, c.Setup.Driver(i).Compound))
		cc.feel(k, 0)
	}
	if c.Setup.RaceControl {
		s.Control.Debris = make([]Debris, maxDebris)
	}
}

func (cc *carClass) step(shared race) {
	r := carRace{shared, cc}
	if r.Phase == Countdown {
		for i := range r.Cars {
			r.waitForGo(r.car(i))
		}
		return
	}
	for i := range r.Cars {
		if k := r.car(i); !k.InGarage || r.leavesGarage(k) {
			r.drive(k)
		}
	}
	if !r.Setup.Ghost {
		r.meetCars()
	}
	for i := range r.Cars {
		k := r.car(i)
		if k.InGarage {
			continue
		}
		r.meetTrack(k)
		r.recover(k)
		// Each car has its turn at the work that need not be done in every tick.
		switch (uint32(r.Tick) + uint32(i)) % slowTicks {
		case 0:
			r.lookAround(k)
		case slowTicks / 2:
			r.workTyres(k)
			if k.breaksAt != 0 && k.Distance >= k.breaksAt {
				r.breakDown(k)
			}
		}
		cc.feel(k, r.Wetness)
	}
}

// slowTicks is how often a car looks around and has its tyres worked.
const slowTicks = 6

func (r *carRace) waitForGo(k car) {
	k.Revs = uint8(fixed.Num(k.Revs).Toward(fixed.Num(idleRevs+int(k.Input.Throttle)*2/3), 8))
	if r.Tick == 0 {
		r.seatBot(k)
		if int(k.GridSlot) >= r.Setup.Session.Runners(len(r.Cars)) {
			k.Status = Retired
		}
	}
}
