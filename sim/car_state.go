package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// The axles, as indexes into [Car.Axles].
const (
	Front = 0
	Rear  = 1
)

// SectorCount is how many sectors a lap has.
const SectorCount = 3

// Car is what a circuit car has besides its [Racer].
type Car struct {
	Vehicle Vehicle
	Trim    Trim

	// YawRate is in radians a second. It and WheelAngle, the front wheels' angle in radians, are positive to the left.
	YawRate, WheelAngle fixed.Num
	// Accel is what the driver feels, in m/s²: X forward and Y to the left.
	Accel fixed.Vec
	// Tip is how far a three-wheeler has rolled, in radians, positive when its left side lifts. On its side it is π/2.
	Tip   fixed.Num
	Axles [2]Axle
	// Wake runs from zero in clean air to one just behind another car.
	Wake fixed.Num
	// Assisting is set while the assist holds back a pedal or catches a slide.
	Assisting bool

	// WingReady is set where the button would open the wing.
	WingReady, WingOpen bool
	// Battery runs from zero to one. Boosting is set while it is being spent.
	Battery  fixed.Num
	Boosting bool

	Damage Damage
	// Wrecked is set while the car is out of action: for good, or with the reset pick until ResetTicks runs out.
	Wrecked    bool
	ResetTicks uint8
	// MayReset is set once the car has been off the track, or stuck, for long enough to ask for a reset.
	MayReset bool
	// InGarage is set in a timed session until the car first moves off, and throughout for one that is knocked out.
	InGarage bool

	// Sector is the one being driven, from zero. Sectors holds the latest ticks of each: this lap's below Sector, and
	// the last lap's from there on. All times are zero until they are set.
	Sector               uint8
	Sectors, BestSectors [SectorCount]int32
	// Gap and Interval are the ticks behind the leader and the car one place ahead. In a race they are taken at each
	// checkpoint, and in a timed session they are between best laps.
	Gap, Interval int32

	// wheel is the steering wheel, from -1 at full right to 1 at full left.
	wheel fixed.Num
	// lock is the wheel angle at full steer. nose is Heading as a vector, and sideways the speed to the left of it.
	lock, sideways fixed.Num
	nose           fixed.Vec
	// draught is the wake that Wake is easing towards.
	draught     fixed.Num
	shiftTicks  uint8
	bumpTicks   uint8
	strandTicks uint16
	// splitsTaken is how many checkpoints have been timed.
	splitsTaken int32
	bot         carBot

	// Compound is on the car. NextCompound is ready for its next stop, or zero if the team will choose.
	Compound, NextCompound input.Compound `retick:"since=2"`
	startedOn              input.Compound `retick:"since=2"`
	// Harvesting is set while that mode takes power to charge the battery.
	BatteryMode input.BatteryMode `retick:"since=2"`
	Harvesting  bool              `retick:"since=2"`
	// Limiting is set while the limiter cuts a manual gear's drive.
	Limiting   bool `retick:"since=2"`
	wantedGear int8 `retick:"since=2"`
	// breaksAt is the distance at which the car will fail, or zero.
	breaksAt fixed.Num `retick:"since=2"`
	Conduct  `retick:"since=2"`
}

// Conduct is a car as race control sees it. It stays zero without that pick.
type Conduct struct {
	Flag Flag
	// OffLimits is set while all four wheels are beyond the kerb. Warnings counts up to three; from then on each time is a penalty.
	OffLimits bool
	Warnings  uint8
	// Recovered is set once marshals have taken a retired car away. It is no longer to be drawn.
	Recovered bool
	// Owes has a bit for each racer that it passed where it may not. OweTicks is a timer for letting them by again.
	Owes     uint32
	OweTicks uint16

	// heldBehind has a bit for each racer just ahead that it may not pass.
	heldBehind uint32
	stillLooks uint16
	// shovedLooks is a timer from its last contact with another car.
	shovedLooks uint8
}

// Axle is a pair of tyres.
type Axle struct {
	// Temperature is in °C.
	Temperature fixed.Num
	// Wear and FlatSpot run from zero on new tyres to one.
	Wear, FlatSpot fixed.Num
	// Slide is the slip angle as a share of the one that grips best. Beyond one, the tyres are sliding.
	Slide fixed.Num
	// Locked is set under too much brake, and Spinning under too much throttle.
	Locked, Spinning bool

	// Forces are for each kilogram of the whole car. grip is the radius of the friction circle, side is the force
	// across the wheels, and room is the force along them that would still fit in the circle.
	grip, side, room fixed.Num
	// condition is the share of grip that temperature, wear, flat spots and damage leave.
	condition fixed.Num
	// travelled is the wear so far, as metres of ordinary driving.
	travelled fixed.Num

	// Graining runs from zero to one, and passes. Puncture rises to one as a tyre goes down, and stays until a stop.
	Graining, Puncture fixed.Num `retick:"since=2"`
}

// Damage is a car's state of repair. Each part runs from zero, when whole, to one.
type Damage struct {
	// Nose costs front downforce, and Body adds drag. A stop repairs both.
	Nose, Body fixed.Num
	// Chassis costs grip and is never repaired. At one the car is wrecked.
	Chassis fixed.Num
}

// Part names a part of [Damage] in an event.
type Part uint8

// The parts.
const (
	NosePart Part = iota
	BodyPart
	ChassisPart
)

// SectorRating says how good a sector's time is.
type SectorRating uint8

// The ratings.
const (
	SlowerSector SectorRating = iota
	PersonalBest
	OverallBest
)

// RateSector rates a car's latest time in a sector.
func (s *State) RateSector(racer, sector int) SectorRating {
	car := &s.Cars[racer]
	switch ticks := car.Sectors[sector]; {
	case ticks == 0 || ticks > car.BestSectors[sector]:
		return SlowerSector
	case ticks > s.BestSectors[sector]:
		return PersonalBest
	default:
		return OverallBest
	}
}

// car is both halves of one circuit car, and its model.
type car struct {
	*Racer
	*Car
	model *carModel
	index int
}

// touchable reports whether other cars can hit the car. One whose race is over is in nobody's way.
func (k car) touchable() bool { return k.Solid() && k.Status == Running && !k.Wrecked && !k.InGarage }

// out reports whether the car rolls to a stop, deaf to its controls.
func (k car) out() bool { return k.Wrecked || k.Status == Retired }

func (k car) offTrack() bool { return k.Surface > track.Kerb }
