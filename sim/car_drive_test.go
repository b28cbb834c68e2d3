package sim

import (
	"math"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

var assisted = Setup{Assist: true}

func topSpeed(t *testing.T, vehicle Vehicle, trim Trim, buttons input.Buttons) float64 {
	t.Helper()
	p := onSkidPad(t, vehicle, trim, assisted)
	p.hold(70, input.Input{Throttle: input.Full, Buttons: buttons})
	return p.pace() / kmh
}

func TestTheFormulaCarMeetsItsFigures(t *testing.T) {
	p := onSkidPad(t, Formula, BalancedTrim, assisted)
	to100 := p.reach(100*kmh, flatOut)
	withinTenth(t, "0-100 km/h", to100, 2.7)
	withinTenth(t, "0-200 km/h", to100+p.reach(200*kmh, flatOut), 5)
	p.hold(30, flatOut)
	equal(t, "top gear", p.Gear, 8)
	var peak float64
	for p.pace() > 10 {
		before := p.pace()
		p.tick(fullBrake)
		peak = max(peak, (before-p.pace())*second/9.81)
	}
	withinTenth(t, "peak braking", peak, 5.5)

	withinTenth(t, "top speed in the speed setup", topSpeed(t, Formula, SpeedTrim, 0), 343)
	withinTenth(t, "top speed in the grip setup", topSpeed(t, Formula, GripTrim, 0), 292)
	for trim := range TrimCount {
		withinTenth(t, "the wing's worth in "+trim.String(), topSpeed(t, Formula, trim, input.Wing)-topSpeed(t, Formula, trim, 0), 20)
	}
	withinTenth(t, "cornering at 100 km/h", onSkidPad(t, Formula, BalancedTrim, assisted).cornering(100*kmh), 2.3)
	withinTenth(t, "cornering at 300 km/h", onSkidPad(t, Formula, BalancedTrim, assisted).cornering(300*kmh), 4.6)
}

// The solved lap is only a fair mark if no car can beat the limits that it is solved from.
func TestTheSolverKnowsEachVehiclesRealLimits(t *testing.T) {
	for vehicle := range VehicleCount {
		p := onSkidPad(t, vehicle, BalancedTrim, assisted)
		limits := p.cars().limits(p.model)
		const speed = 25
		grip := limits.Grip + limits.AeroGrip.Mul(airPressure(speed*perSecond))
		if limits.MaxGrip == 0 {
			about(t, vehicle.String()+" cornering over the solver's", num(p.cornering(speed)*9.81/grip.Float()), 0.98, 0.04)
		}
		p = onSkidPad(t, vehicle, BalancedTrim, assisted)
		p.reach(speed+5, flatOut)
		p.holdUntil(fullBrake, func() bool { return p.pace() < speed })
		braking := limits.Brake + limits.Rolling + (limits.AeroBrake + limits.Drag).Mul(airPressure(speed*perSecond))
		about(t, vehicle.String()+" braking over the solver's", -p.Accel.X.Div(braking), 0.95, 0.05)
	}
	for _, speed := range []float64{55, 80} {
		p := onSkidPad(t, Formula, BalancedTrim, assisted)
		limits := p.cars().limits(p.model)
		grip := limits.Grip + limits.AeroGrip.Mul(airPressure(num(speed)))
		about(t, "cornering on downforce over the solver's", num(p.cornering(speed)*9.81/grip.Float()), 0.98, 0.04)
	}
}

func TestLockedWheelsStopLaterAndFlatSpot(t *testing.T) {
	brake := func(travel uint8) (*skidPad, float64) {
		p := onSkidPad(t, Formula, BalancedTrim, Setup{})
		p.reach(100*kmh, input.Input{Throttle: 160})
		return p, p.stop(input.Input{Brake: travel})
	}
	locked, long := brake(input.Full)
	rolling, short := brake(105)
	below(t, "stopping distance", short*1.1, long)
	equal(t, "lock-ups of a measured pedal", rolling.count(EventLockUp), 0)
	equal(t, "its flat spot", rolling.Axles[Front].FlatSpot, 0)
	below(t, "lock-ups of a stamp", 0, locked.count(EventLockUp))
	below(t, "its flat spot", 0, locked.Axles[Front].FlatSpot)
}

func TestWheelspinStartsSlower(t *testing.T) {
	spun, measured := onSkidPad(t, Formula, BalancedTrim, Setup{}), onSkidPad(t, Formula, BalancedTrim, Setup{})
	below(t, "seconds to 100 km/h", (measured.reach(3, input.Input{Throttle: 150})+measured.reach(100*kmh, input.Input{Throttle: 168}))*1.1, spun.reach(100*kmh, flatOut))
	equal(t, "wheelspins of a measured throttle", measured.count(EventWheelspin), 0)
	below(t, "wheelspins of a full one", 0, spun.count(EventWheelspin))
}

func TestGripDropsPastTheLimit(t *testing.T) {
	tuning := tuningFor(Revision).cars
	equal(t, "at the best slip", tuning.sideGrip(whole), whole)
	about(t, "far past it", tuning.sideGrip(10*whole), 0.78, 0.001)
}

func TestTheVehiclesDiffer(t *testing.T) {
	var top, grip [VehicleCount]float64
	for vehicle := range VehicleCount {
		top[vehicle], grip[vehicle] = topSpeed(t, vehicle, BalancedTrim, 0), onSkidPad(t, vehicle, BalancedTrim, assisted).cornering(20)
		t.Logf("%v: %.0f km/h, %.2f g", vehicle, top[vehicle], grip[vehicle])
	}
	below(t, "a truck's top speed", top[Truck]*1.5, top[Formula])
	below(t, "a shifter's top speed", top[Shifter], top[Truck])
	below(t, "a truck's cornering", grip[Truck]*1.4, grip[Shifter])
	below(t, "a three-wheeler's cornering", grip[ThreeWheeler], grip[Truck])
	for _, vehicle := range []Vehicle{Formula, Truck} {
		below(t, "top speed by trim", topSpeed(t, vehicle, GripTrim, 0)+20, topSpeed(t, vehicle, SpeedTrim, 0))
		speed := top[vehicle] * kmh * 0.7
		below(t, "cornering by trim", onSkidPad(t, vehicle, SpeedTrim, assisted).cornering(speed)*1.05, onSkidPad(t, vehicle, GripTrim, assisted).cornering(speed))
	}
}

func TestOnlyTheShifterHatesKerbs(t *testing.T) {
	for vehicle := range VehicleCount {
		p := onSkidPad(t, vehicle, BalancedTrim, assisted)
		p.reach(32, flatOut)
		p.offset = 42
		p.hold(2, flatOut)
		equal(t, vehicle.String()+" is slowed", p.pace() < 30, vehicle == Shifter)
		equal(t, vehicle.String()+" is harmed", p.Damage.Chassis > 0, vehicle == Shifter)
	}
}

func TestOnlyTheThreeWheelerTipsOver(t *testing.T) {
	swerve := func(vehicle Vehicle, setup Setup) *skidPad {
		p := onSkidPad(t, vehicle, BalancedTrim, setup)
		p.reach(30, input.Input{Throttle: 150})
		p.hold(5, input.Input{Throttle: 100, Steer: input.FullLeft})
		return p
	}
	for vehicle := range VehicleCount {
		equal(t, vehicle.String()+" retires", swerve(vehicle, Setup{}).Status == Retired, vehicle == ThreeWheeler)
	}
	equal(t, "its roll", swerve(ThreeWheeler, Setup{}).Tip, onItsSide)
	equal(t, "it tips with the assist", swerve(ThreeWheeler, assisted).Wrecked, false)
}

// Keys are all or nothing, so with the assist no way of holding them may spin a car.
func TestTheAssistKeepsKeysFromSpinningACar(t *testing.T) {
	worstSlide := func(vehicle Vehicle, setup Setup, share float64, pedals input.Input, swap int) float64 {
		p := onSkidPad(t, vehicle, BalancedTrim, setup)
		p.placeCar(0, 100, 0, p.model.topSpeed.Float()*share, 0)
		var worst float64
		for tick := 0; tick < 4*second && p.pace() > 8; tick++ {
			pedals.Steer = int8(1-tick/swap%2*2) * input.FullRight
			p.tick(pedals)
			worst = max(worst, math.Abs((p.Vel.Angle() - p.Heading).Radians().Float()))
		}
		return worst
	}
	for vehicle := range VehicleCount {
		for _, share := range []float64{0.25, 0.6, 1} {
			for _, pedals := range []input.Input{{}, flatOut, fullBrake} {
				for _, swap := range []int{20, 45, 1000} {
					if slide := worstSlide(vehicle, assisted, share, pedals, swap); slide > 0.3 {
						t.Errorf("%v at %v of top speed, %+v, swapping lock every %d ticks: slid by %.2f rad", vehicle, share, pedals, swap, slide)
					}
				}
			}
		}
	}
	below(t, "the slide without it", 0.5, worstSlide(Formula, Setup{}, 0.25, flatOut, 1000))
}

// onKeys drives as a person does with four keys: each is up or down, and changes ten times a second.
func onKeys(r *rig) input.Input {
	k := r.cars().car(r.State, 0)
	ahead := r.Track.At(k.Progress + 6*metre + k.Speed*6/10)
	bearing := (ahead.LinePos.Sub(k.Pos).Angle() - k.Heading).Radians() - k.YawRate/6
	var in input.Input
	if bearing.Abs() > whole/50 {
		in.Steer = int8(-bearing.Sign()) * input.FullRight
	}
	safe := squaredSpeed(k.model.guide.slowness(racingLane, stationAfter(r.Track, k.Station, 4), gripStep(percent(80)))).Sqrt()
	if k.Speed < safe {
		in.Throttle = input.Full
	} else if k.Speed > safe+perSecond {
		in.Brake = input.Full
	}
	return in
}

func TestEveryVehicleCanBeLappedOnKeys(t *testing.T) {
	for vehicle := range VehicleCount {
		r := venue{name: "esses"}.race(t, 1, Setup{Assist: true, Bots: NoBots, Vehicle: vehicle, Laps: 2})
		r.frame.Marks.Present = 1
		off := 0
		for r.Racers[0].Status == Running && !r.match.Over() {
			r.run(6, onKeys(r))
			off += int(oneIf(r.Racers[0].Surface > track.Kerb))
		}
		gap := float64(r.Racers[0].BestLap)/second/r.SolvedLap(0).Float() - 1
		t.Logf("%v: %+.1f%%, %d looks off the track", vehicle, 100*gap, off)
		equal(t, "status", r.Racers[0].Status, Flagged)
		equal(t, "walls hit", r.count(EventWall), 0)
		below(t, "gap to the solved lap", gap, 0.18)
	}
}

func TestACarReversesFromRest(t *testing.T) {
	for vehicle := range VehicleCount {
		p := onSkidPad(t, vehicle, BalancedTrim, Setup{})
		p.hold(6, fullBrake)
		equal(t, "gear", p.Gear, -1)
		about(t, "speed", p.Speed, -7, 0.2)
		p.hold(5, input.Input{Brake: input.Full, Steer: input.FullLeft})
		below(t, "yaw rate at left lock", p.YawRate, 0)
		p.holdUntil(input.Input{Throttle: 150}, func() bool { return p.Speed > 5*perSecond })
	}
}

func TestACarStandsStillOnASlopeAndClimbsSlower(t *testing.T) {
	hill := func(t *track.Track) {
		for i := range 200 {
			t.Stations[i].Height = fixed.FromInt(min(i, 200-i)) / 2
		}
	}
	for vehicle := range VehicleCount {
		for _, degrees := range []float64{0, 90, 180} {
			r := carsUnderWay(t, 1, Setup{Vehicle: vehicle}, hill)
			k := r.placeCar(0, 100, 0, 0, degrees)
			before := k.Pos
			r.run(5 * second)
			equal(t, "place", k.Pos, before)
		}
		speedFrom := func(distance float64) fixed.Num {
			r := carsUnderWay(t, 1, Setup{Vehicle: vehicle, Assist: true}, hill)
			k := r.placeCar(0, distance, 0, 0, 0)
			r.run(3*second, flatOut)
			return k.Speed
		}
		below(t, "uphill", 0, speedFrom(20))
		below(t, "uphill against downhill", speedFrom(20)+5*perSecond, speedFrom(220))
	}
}

func TestRainAndRunOffCostGrip(t *testing.T) {
	wet := onSkidPad(t, Formula, BalancedTrim, assisted)
	wet.Wetness = whole
	below(t, "cornering in rain", wet.cornering(30), 0.8*onSkidPad(t, Formula, BalancedTrim, assisted).cornering(30))
	for offset, most := range map[float64]float64{50: 30, -50: 17} {
		p := onSkidPad(t, Formula, BalancedTrim, assisted)
		p.offset = offset
		p.hold(20, flatOut)
		about(t, "speed off the track", p.Speed, most-2, 2)
	}
}

// The solver holds a three-wheeler to the cornering that lifts a wheel, which a driver passes only for a moment.
func TestAThreeWheelerCannotOutcornerItsSolvedLap(t *testing.T) {
	const speed, seconds = 25, 4
	for _, setup := range []Setup{{}, assisted} {
		var held, limit float64
		for steer := int8(40); steer > 0; steer += 4 {
			p := onSkidPad(t, ThreeWheeler, BalancedTrim, setup)
			p.placeCar(0, 100, 0, speed, 0)
			limit = p.cars().limits(p.model).MaxGrip.Float()
			var bent float64
			for tick := range 2 * seconds * second {
				course := p.Vel.Angle()
				p.tick(input.Input{Steer: -steer, Throttle: uint8(min(max(60+(speed-p.pace())*150, 0), 255))})
				if tick >= seconds*second {
					bent += (p.Vel.Angle() - course).Radians().Float() * p.pace() / seconds
				}
			}
			if !p.Wrecked {
				held = max(held, bent)
			}
		}
		about(t, "steady cornering over the solver's", num(held/limit), 0.98, 0.04)
	}
}
