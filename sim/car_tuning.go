package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

const (
	earthGravity = 981 * perSecond2 / 100
	celsius      = fixed.One
	subSteps     = 2
)

func permille(n fixed.Num) fixed.Num { return whole * n / 1000 }

// carModel is one vehicle in one trim. Forces are for each kilogram, and aerodynamic ones are those at 100 m/s.
type carModel struct {
	VehicleInfo
	mass fixed.Num // tonnes
	// friction is that of the front tyres. The rear ones have carTuning.rearBite times as much.
	friction fixed.Num
	// share is each axle's part of the weight and of the downforce.
	share [2]fixed.Num
	// transfer is the height of the centre of mass over the wheelbase.
	transfer        fixed.Num
	downforce, drag fixed.Num
	// wingDrag is the drag that the open wing sheds.
	wingDrag fixed.Num
	// power and boost, the battery's, are in watts for each kilogram. launch and brakes are a full pedal's most.
	power, boost, launch, brakes fixed.Num
	// bestSlip is the slip angle that grips best, and fullLock the most that the wheels turn. Both are in radians.
	bestSlip, fullLock fixed.Num
	shiftTicks         uint8
	// tipAt is the cornering that lifts a wheel, or zero if none does.
	tipAt fixed.Num
	// surfaces is indexed by track.Surface.
	surfaces [4]carSurface
	// kerbHarm is the chassis damage from a kilometre of kerb.
	kerbHarm fixed.Num
	// gripKept and powerKept are the shares that its team's ratings leave.
	gripKept, powerKept fixed.Num

	// The rest is derived.
	topSpeed fixed.Num
	// arm is the distance from the centre of mass to each axle, negative for the rear.
	arm [2]fixed.Num
	// yawGain is the yaw acceleration from a unit of force at each axle.
	yawGain [2]fixed.Num
	// gearTops holds the speed at which each gear shifts up, after a zero.
	gearTops [9]fixed.Num
	guide    *carGuide
}

// carSurface is the share of grip on a surface, and the share of top speed that it allows.
type carSurface struct{ grip, speed fixed.Num }

func firstVehicles() *[VehicleCount][TrimCount]carModel {
	var table [VehicleCount][TrimCount]carModel
	for vehicle := range VehicleCount {
		for trim := range TrimCount {
			table[vehicle][trim] = firstModel(vehicle, trim)
		}
	}
	return &table
}

func firstModel(vehicle Vehicle, trim Trim) carModel {
	byTrim := func(balanced, grip, speed fixed.Num) fixed.Num { return [...]fixed.Num{balanced, grip, speed}[trim] }
	var m carModel
	kerb := carSurface{percent(92), percent(95)}
	switch vehicle {
	case Truck:
		m = carModel{
			mass: percent(530), friction: percent(byTrim(115, 121, 109)), share: [2]fixed.Num{percent(50)}, transfer: percent(9),
			downforce: 2 * perSecond2, drag: percent(byTrim(1000, 1250, 800)),
			power: 150 * whole, boost: 15 * whole, launch: percent(800), brakes: 13 * perSecond2,
			bestSlip: permille(100), fullLock: percent(65), shiftTicks: 6,
		}
		kerb.grip = percent(98)
	case Shifter:
		m = carModel{
			mass: percent(18), friction: percent(190), share: [2]fixed.Num{percent(46)}, transfer: percent(8),
			drag:  22 * perSecond2,
			power: 190 * whole, launch: 15 * perSecond2, brakes: 21 * perSecond2,
			bestSlip: permille(90), fullLock: percent(40), shiftTicks: 2, kerbHarm: percent(25),
		}
		kerb = carSurface{percent(60), percent(50)}
	case ThreeWheeler:
		m = carModel{
			mass: percent(45), friction: percent(112), share: [2]fixed.Num{percent(45)}, transfer: percent(9),
			drag:  12 * perSecond2,
			power: 85 * whole, launch: percent(750), brakes: 12 * perSecond2,
			bestSlip: permille(100), fullLock: percent(55), shiftTicks: 6, tipAt: percent(880),
		}
	default:
		m = carModel{
			mass: percent(80), friction: percent(201), share: [2]fixed.Num{percent(52)}, transfer: percent(5),
			downforce: percent(byTrim(1820, 2100, 1560)), drag: percent(byTrim(900, 1160, 712)), wingDrag: percent(byTrim(155, 210, 115)),
			power: 640 * whole, boost: 80 * whole, launch: 16 * perSecond2, brakes: 46 * perSecond2,
			bestSlip: permille(65), fullLock: percent(60), shiftTicks: 2,
		}
	}
	m.VehicleInfo, m.gripKept, m.powerKept = vehicle.Info(), whole, whole
	m.surfaces = [...]carSurface{
		track.Asphalt: {whole, 2 * whole}, track.Kerb: kerb,
		track.Sand: {percent(55), percent(18)}, track.Grass: {percent(60), percent(32)},
	}
	return m
}

// carTuning holds the circuit class's figures. Shares of grip are what is left, and losses what is taken.
type carTuning struct {
	vehicles *[VehicleCount][TrimCount]carModel

	// rearBite makes a car run wide before it spins. slidingGrip is what a tyre keeps far past its limit.
	rearBite, slidingGrip  fixed.Num
	rolling, engineBraking fixed.Num
	// Under creep, slip angles are taken as at that speed. Under standstill, a car with no drive stops.
	creep, standstill, reverseSpeed fixed.Num
	// The steering wheel moves this much in a tick, away from the middle and towards it.
	wheelOut, wheelBack fixed.Num
	// The assist lets a pedal use assistPedal of the room, and catches the rear once it slides by assistFrom.
	assistPedal, assistFrom, assistYaw fixed.Num

	wakeLength, wakeHalfWidth, wakeDownforce, wakeDrag, wingDownforce fixed.Num
	// The battery's change in a tick: when spent, under full braking, and otherwise.
	batteryDrain, batteryHarvest, batteryTrickle fixed.Num
	// batteryRecharge is what a full throttle adds in the harvest mode. The attack mode spends from attackThrottle on.
	batteryRecharge fixed.Num
	attackThrottle  uint8

	newTyres, air fixed.Num
	// degreeLoss is the grip lost for each degree outside the window, up to mostDegreeLoss.
	degreeLoss, mostDegreeLoss fixed.Num
	// Grip falls by earlyLoss up to wearKnee, and by lateLoss more from there to the canvas.
	wearKnee, earlyLoss, lateLoss, flatSpotLoss fixed.Num
	shortestStint, longestStint                 fixed.Num
	compounds                                   [input.CompoundCount]compoundTuning
	// compoundStintLaps is the shortest stint with the compounds pick, in which a soft set must last a sprint.
	compoundStintLaps fixed.Num
	// Tyres grain beyond a slide of grainFrom, which costs up to grainLoss. grainRecovery passes each second.
	grainFrom, grainRecovery, grainLoss fixed.Num

	// A hit under harmless does nothing, and one of wrecking puts a whole car out. From bending on it harms the chassis.
	harmless, bending, wrecking     fixed.Num
	noseLoss, bodyDrag, chassisLoss fixed.Num
	// A nose that is damaged beyond brokenNose is replaced at a stop, and a lesser one is taped up.
	brokenNose                fixed.Num
	quickestNose, slowestNose int32
	wreckTicks, resetShield   uint8
	strandTicks               uint16

	bots     [NoBots]carBotTuning
	strategy strategyTuning
	gears    gearTuning
	ratings  ratingTuning
	control  controlTuning
}

// carBotTuning is how one level of bot drives.
type carBotTuning struct {
	// pace is the share of its grip that it dares to use, less up to spread by who it is and how its lap is going.
	pace, spread fixed.Num
	throttle     fixed.Num
	// It reacts to the lights in up to reaction ticks, and stops when its tyres would be under pitAt a lap later.
	reaction int32
	pitAt    fixed.Num
	// defence is the percentage of laps on which it defends, and lapses that of those with a timid corner.
	defence, lapses int32
	usesButtons     bool
}

func firstCarTuning() carTuning {
	return carTuning{
		vehicles: firstVehicles(),

		rearBite: percent(110), slidingGrip: percent(78),
		rolling: percent(20), engineBraking: percent(80),
		creep: 6 * perSecond, standstill: percent(30), reverseSpeed: 7 * perSecond,
		wheelOut: whole / 12, wheelBack: whole / 6,
		assistPedal: percent(97), assistFrom: percent(80), assistYaw: percent(30),

		wakeLength: 50 * metre, wakeHalfWidth: 3 * metre, wakeDownforce: percent(18), wakeDrag: percent(45), wingDownforce: percent(15),
		batteryDrain: whole / (12 * second), batteryHarvest: whole / (15 * second), batteryTrickle: whole / (180 * second),

		newTyres: 72 * celsius, air: 25 * celsius, degreeLoss: permille(3), mostDegreeLoss: percent(12),
		wearKnee: percent(40), earlyLoss: permille(15), lateLoss: percent(38), flatSpotLoss: percent(8),
		shortestStint: 12_000 * metre, longestStint: 80_000 * metre,
		compounds: [input.CompoundCount]compoundTuning{
			input.Standard: {grip: whole, wetLoss: percent(28), life: whole, windowLow: 80 * celsius, windowHigh: 110 * celsius, waterCooling: 1},
		},

		harmless: 5 * perSecond, bending: 12 * perSecond, wrecking: 28 * perSecond,
		noseLoss: percent(45), bodyDrag: percent(25), chassisLoss: percent(12),
		brokenNose: percent(25), quickestNose: 9 * second, slowestNose: 14 * second,
		wreckTicks: 5 * second / 2, resetShield: 3 * second, strandTicks: 5 * second,

		bots: [...]carBotTuning{
			Basic: {pace: percent(76), spread: percent(8), throttle: percent(80), reaction: 40, pitAt: percent(10), lapses: 60},
			Pro:   {pace: percent(89), spread: percent(6), throttle: percent(95), reaction: 25, pitAt: percent(15), defence: 15, lapses: 45, usesButtons: true},
			Ace:   {pace: whole, spread: percent(4), throttle: whole, reaction: 15, pitAt: percent(22), defence: 30, lapses: 20, usesButtons: true},
		},
	}
}
