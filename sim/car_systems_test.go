package sim

import (
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

func TestTheWingOpensInAZoneUntilTheDriverBrakes(t *testing.T) {
	press := input.Input{Throttle: input.Full, Buttons: input.Wing}
	p := onSkidPad(t, Formula, BalancedTrim, assisted)
	p.hold(1, press)
	p.hold(1, flatOut)
	equal(t, "open after a press", p.WingOpen, true)
	p.tick(input.Input{Brake: 1, Buttons: input.Wing})
	equal(t, "open under braking", p.WingOpen, false)

	r := carsUnderWay(t, 1, assisted)
	r.run(second, press)
	equal(t, "open outside a zone", r.Cars[0].WingOpen, false)
}

func TestTheBatteryBoostsRunsDownAndCharges(t *testing.T) {
	boost := input.Input{Throttle: input.Full, Buttons: input.Battery}
	plain, boosted := onSkidPad(t, Formula, BalancedTrim, assisted), onSkidPad(t, Formula, BalancedTrim, assisted)
	plain.hold(11, flatOut)
	boosted.hold(11, boost)
	below(t, "speed", plain.pace()+2, boosted.pace())
	boosted.hold(2, boost)
	equal(t, "boosting when flat", boosted.Boosting, false)
	flat := boosted.Battery
	boosted.hold(2, fullBrake)
	about(t, "charge from braking", boosted.Battery-flat, 0.14, 0.02)
}

func TestAWakeCostsDownforceAndDrag(t *testing.T) {
	follow := func(offset float64) car {
		r := carsUnderWay(t, 2, assisted)
		k := r.placeCar(0, 0, 0, 75, 0)
		r.placeCar(1, 25, offset, 75, 0)
		r.run(2*second, flatOut, flatOut)
		return k
	}
	towed, clear := follow(0), follow(10)
	equal(t, "wake beside a car", clear.Wake, 0)
	below(t, "speed", clear.Speed+perSecond, towed.Speed)
	below(t, "grip", towed.Axles[Front].grip, clear.Axles[Front].grip)
}

func TestTyresWarmWithWorkAndGripBestInTheirWindow(t *testing.T) {
	p := onSkidPad(t, Formula, BalancedTrim, assisted)
	front := &p.Axles[Front]
	p.hold(40, input.Input{})
	below(t, "temperature at rest", front.Temperature, 35*celsius)
	about(t, "grip when cold", front.condition, 0.88, 0.01)
	p.hold(40, input.Input{Throttle: 150, Steer: 50})
	below(t, "temperature at work", 80*celsius, front.Temperature)
	equal(t, "grip in the window", front.condition, whole)

	p = onSkidPad(t, Formula, BalancedTrim, Setup{})
	p.hold(25, input.Input{Throttle: input.Full, Steer: input.FullLeft})
	below(t, "temperature after doughnuts", 110*celsius, p.Axles[Rear].Temperature)
	below(t, "grip when hot", p.Axles[Rear].condition, whole)
}

func TestWearHardlyCostsGripUntilFortyPercent(t *testing.T) {
	tuning := tuningFor(Revision).cars
	at := func(wear fixed.Num) fixed.Num {
		return whole - tuning.wearLoss(percent(wear))
	}
	about(t, "grip at 40%", at(40), 0.985, 0.005)
	about(t, "grip at 70%", at(70), 0.84, 0.02)
	about(t, "grip at 100%", at(100), 0.6, 0.02)
	for _, wears := range []bool{false, true} {
		p := onSkidPad(t, Formula, BalancedTrim, Setup{Assist: true, Tyres: wears})
		p.hold(10, flatOut)
		equal(t, "tyres wear", p.TyreLife < whole, wears)
	}
}

// crash sends a car square into the left wall.
func crash(t *testing.T, setup Setup, speed float64) (*rig, car) {
	t.Helper()
	r := carsUnderWay(t, 2, setup, withPit)
	k := r.placeCar(0, 100, 54, speed, 90)
	r.until(r.saw(EventWall))
	return r, k
}

func TestHitsDamageByHowHardTheyAre(t *testing.T) {
	_, k := crash(t, Setup{}, 4)
	equal(t, "damage from a tap", k.Damage, Damage{})
	_, k = crash(t, Setup{}, 11)
	equal(t, "a knock breaks the nose alone", k.Damage.Nose > 0 && k.Damage.Chassis == 0, true)
	_, k = crash(t, Setup{}, 20)
	equal(t, "a crash bends the chassis", k.Damage.Chassis > 0 && k.Status == Running, true)

	r, k := crash(t, Setup{}, 40)
	r.run(10*second, input.Input{Throttle: input.Full, Buttons: input.Reset})
	equal(t, "status after a smash", k.Status, Retired)
	equal(t, "speed", k.Speed, 0)
	equal(t, "place", k.Place, 2)
}

func TestWithResetAWreckReturnsUntouchable(t *testing.T) {
	r, k := crash(t, Setup{Reset: true}, 40)
	equal(t, "wrecked", k.Wrecked, true)
	about(t, "seconds until the reset", fixed.Ratio(r.until(r.saw(EventRespawn)), second), 2.5, 0.02)
	equal(t, "fit to drive", k.Status == Running && !k.Wrecked && !k.offTrack(), true)
	about(t, "seconds untouchable", fixed.Ratio(r.until(k.touchable), second), 3, 0.05)
}

func TestADriverMayResetAfterFiveSecondsOffTheTrack(t *testing.T) {
	r := carsUnderWay(t, 1, assisted)
	k := r.placeCar(0, 20, -50, 10, 0)
	ticks := r.until(r.saw(EventRespawn), input.Input{Throttle: input.Full, Buttons: input.Reset})
	equal(t, "ticks until the reset", ticks, 5*second)
	equal(t, "off the track", k.offTrack(), false)
}

func TestAStopRepairsBodyworkAloneAndANoseTakesLonger(t *testing.T) {
	stop := func(damage Damage) (car, fixed.Num) {
		r := carsUnderWay(t, 1, assisted, withPit)
		k := r.placeCar(0, 230, -49, 14, 0)
		k.Damage, k.Axles[Front].FlatSpot = damage, whole/2
		r.until(r.saw(EventPitGo), flatOut)
		return k, fixed.Ratio(k.PitLength, second)
	}
	k, quick := stop(Damage{Body: whole / 2, Chassis: whole / 4})
	equal(t, "damage", k.Damage, Damage{Chassis: whole / 4})
	equal(t, "flat spot", k.Axles[Front].FlatSpot, 0)
	k, slow := stop(Damage{Nose: whole})
	equal(t, "damage", k.Damage, Damage{})
	about(t, "seconds for a nose", slow-quick, 11.5, 2.5)
}

func TestCarsPushEachOtherByTheirMass(t *testing.T) {
	ram := func(rammer Vehicle, ghost bool) (*rig, car) {
		r := carsUnderWay(t, 2, Setup{Ghost: ghost, Drivers: []Driver{{Vehicle: uint8(rammer)}, {}}})
		r.placeCar(0, 90, 0, 20, 0)
		k := r.placeCar(1, 100, 0, 0, 0)
		r.run(second / 2)
		return r, k
	}
	r, byKart := ram(Shifter, false)
	equal(t, "bumps", r.count(EventBump), 1)
	below(t, "the rammer stays behind", r.Racers[0].Progress, byKart.Progress)
	below(t, "the rammer's nose", 0, r.Cars[0].Damage.Nose)
	_, byTruck := ram(Truck, false)
	below(t, "speed given", 3*byKart.Speed, byTruck.Speed)
	below(t, "damage from behind", 0, byTruck.Damage.Body)
	_, ghost := ram(Truck, true)
	equal(t, "speed given by a ghost", ghost.Speed, 0)
}

func TestNoCarIsPinnedOnAWall(t *testing.T) {
	for vehicle := range VehicleCount {
		r := carsUnderWay(t, 1, Setup{Vehicle: vehicle, Assist: true})
		k := r.placeCar(0, 100, 53, 0, 90)
		r.run(8*second, input.Input{Throttle: input.Full, Steer: 30})
		below(t, vehicle.String()+" drives off", 4*perSecond, k.Speed)
	}
}
