package sim

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// kartTuning holds the kart class's figures. Times are in ticks, and a share is of top speed unless it says otherwise.
type kartTuning struct {
	radius, topSpeed, reverseSpeed fixed.Num
	// Acceleration falls by accelFade between rest and top speed.
	accel, accelFade, braking, coasting fixed.Num
	// kick is the acceleration on a boost. The others shed speed that is over the cap.
	kick, overspeed, overspeedOffRoad fixed.Num
	// hillDrag is the share of top speed that a slope of one would take.
	gravity, hillDrag fixed.Num
	surfaceCap        [4]fixed.Num // by track.Surface

	// A kart corners at grip, turns no faster than fastestTurn, and can always pivot at slowestTurn.
	grip, fastestTurn, slowestTurn, tightestRadius fixed.Num
	// The wheel moves this much of full lock in a tick, which makes a key feel like a stick.
	steerIn, steerBack fixed.Num
	wetGripLoss        fixed.Num

	// Each tick on a wall takes wallScrape of the speed, and wallImpact more when square on.
	wallScrape, wallImpact fixed.Num
	wallTurn               fixed.Angle

	rocketFrom, bigRocketFrom, stallAfter, stall uint8
	rocket, bigRocket, orange, red, pad, item    boost

	hop                                 uint8
	hopHeight, driftSpeed, driftSteer   fixed.Num
	driftTurn, driftRange, brakeDrift   fixed.Num // shares of the turn at full lock
	driftBraking, driftPose, driftSwing fixed.Num
	orangeAfter, redAfter               uint8

	jumpGravity, leastClimb fixed.Num
	trickWindow             uint8

	draftLength, draftHalfWidth, draftSpeed, draftCosine, draftGain fixed.Num
	draftTime, draftLinger                                          uint8

	coinGain           fixed.Num
	maxCoins, spinCost uint8
	pickupBack         core.Tick
	itemWait           uint8
	// itemOdds is by place, from first to eighth, and by Item, from ItemBoost.
	itemOdds [MaxKarts][5]int32

	hazardBehind, hazardRadius fixed.Num
	hazardLife                 uint16
	// headroom is how high a kart must be to pass over something on the road.
	headroom fixed.Num

	homingSpeed, homingSwerve, homingDive, homingReach, homingWarning fixed.Num
	homingLife, wastedLife                                            uint16

	star      uint16
	starGain  fixed.Num
	hornReach fixed.Num
	spin      uint8

	// A push keeps pushDecay of itself each tick. A rammer loses rammerLoss of the speed that it closed at.
	bumpPush, pushDecay, rammerLoss fixed.Num
	bumpQuiet                       uint8
	stackPush, stackLoss            fixed.Num
	stackTurn                       fixed.Angle
	kerbKeeps, kerbSpeed            fixed.Num

	wheelCycle, wheelWarning, wheelCrossing core.Tick
	wheelRadius, wheelBounce                fixed.Num

	// A set of tyres lasts the race when it is driven gently, but where there is a pit lane no more than
	// longestStint laps, and never less than shortestStint. Drifting wears it driftWear times as fast.
	shortestStint, longestStint uint8
	driftWear                   fixed.Num
	// wear runs from new tyres to dead ones.
	wear [4]tyreState

	// The rubber band takes hold at bandFrom from the humans, and is at full stretch bandSpan further.
	bandFrom, bandSpan, bandGain fixed.Num

	bots [NoBots]kartBotTuning
}

// boost adds a share of top speed for a time.
type boost struct {
	gain  fixed.Num
	ticks uint8
}

// kartBotTuning is what a level changes.
type kartBotTuning struct {
	// cornering is a share of the solved speed. driftFrom is the least share of full lock that is worth a drift.
	cornering, driftFrom fixed.Num
	itemDelay            uint16
	// The throttle goes down between these times before Go.
	shortestRev, longestRev int32
	// pitAt and driftUntil are shares of tyre life.
	pitAt, driftUntil fixed.Num
	// A bot that chains drifts cashes a full charge in mid-corner, and hops again while the boost lasts.
	tricks, chains bool
	bandLoss       fixed.Num
}

func firstKartTuning() kartTuning {
	return kartTuning{
		radius: metre * 8 / 10, topSpeed: 30 * perSecond, reverseSpeed: 8 * perSecond,
		accel: 14 * perSecond2, accelFade: 10 * perSecond2, braking: 24 * perSecond2, coasting: 5 * perSecond2,
		kick: 50 * perSecond2, overspeed: 12 * perSecond2, overspeedOffRoad: 40 * perSecond2,
		gravity: perSecond2 * 981 / 100, hillDrag: percent(80),
		surfaceCap: [4]fixed.Num{track.Asphalt: whole, track.Kerb: percent(95), track.Sand: percent(42), track.Grass: percent(58)},

		grip: 26 * perSecond2, fastestTurn: 2 * perSecond, slowestTurn: perSecond, tightestRadius: 3 * metre,
		steerIn: percent(14), steerBack: percent(25), wetGripLoss: percent(22),

		wallScrape: whole / 200, wallImpact: percent(35), wallTurn: 7 * fixed.Degree / 2,

		rocketFrom: second, bigRocketFrom: second * 3 / 2, stallAfter: 2 * second, stall: 2 * second,
		rocket: boost{percent(30), second * 6 / 10}, bigRocket: boost{percent(40), second * 3 / 2},
		orange: boost{percent(30), second * 6 / 10}, red: boost{percent(30), second},
		pad: boost{percent(35), second}, item: boost{percent(40), second * 3 / 2},

		hop: second * 3 / 10, hopHeight: metre * 35 / 100, driftSpeed: 12 * perSecond, driftSteer: percent(20),
		driftTurn: percent(80), driftRange: percent(55), brakeDrift: percent(35),
		driftBraking: 10 * perSecond2, driftPose: percent(42), driftSwing: percent(4),
		orangeAfter: second * 3 / 10, redAfter: second * 6 / 10,

		jumpGravity: 22 * perSecond2, leastClimb: 2 * perSecond, trickWindow: second / 10,

		draftLength: 12 * metre, draftHalfWidth: metre * 12 / 10, draftSpeed: 15 * perSecond,
		draftCosine: fixed.Radians(whole / 2).Cos(), draftGain: percent(15), draftTime: second, draftLinger: second,

		coinGain: percent(1), maxCoins: 10, spinCost: 3, pickupBack: 3 * second, itemWait: second * 5 / 2,
		itemOdds: [MaxKarts][5]int32{
			// boost, hazard, homing, star, horn
			{15, 60, 3, 0, 22},
			{25, 35, 15, 0, 25},
			{30, 22, 22, 2, 24},
			{33, 14, 27, 6, 20},
			{35, 8, 32, 12, 13},
			{34, 4, 36, 20, 6},
			{30, 2, 40, 26, 2},
			{24, 0, 44, 32, 0},
		},

		hazardBehind: metre, hazardRadius: metre * 6 / 10, hazardLife: 30 * second, headroom: metre,

		homingSpeed: 48 * perSecond, homingSwerve: 10 * perSecond, homingDive: 12 * metre,
		homingReach: metre * 14 / 10, homingWarning: 40 * metre, homingLife: 30 * second, wastedLife: second,

		star: 6 * second, starGain: percent(25), hornReach: 7 * metre, spin: second,

		bumpPush: 5 * perSecond, pushDecay: whole * 9408 / 10000, rammerLoss: percent(80), bumpQuiet: second / 3,
		stackPush: 7 * perSecond, stackLoss: percent(85), stackTurn: 20 * fixed.Degree,
		kerbKeeps: percent(80), kerbSpeed: 8 * perSecond,

		wheelCycle: 7 * second, wheelWarning: second, wheelCrossing: second * 5 / 2,
		wheelRadius: metre * 6 / 10, wheelBounce: metre * 9 / 10,

		shortestStint: 3, longestStint: 6, driftWear: percent(200),
		wear: [4]tyreState{
			{life: whole, speed: whole, grip: whole},
			{life: percent(60), speed: percent(99), grip: percent(98)},
			{life: percent(30), speed: percent(96), grip: percent(92), slide: percent(5)},
			{life: 0, speed: percent(75), grip: percent(72), slide: percent(15)},
		},

		bandFrom: 40 * metre, bandSpan: 100 * metre, bandGain: percent(6),

		bots: [NoBots]kartBotTuning{
			Basic: {
				cornering: percent(75), driftFrom: percent(70), itemDelay: 2 * second, shortestRev: 20, longestRev: 75,
				pitAt: percent(32), driftUntil: percent(70), bandLoss: percent(14),
			},
			Pro: {
				cornering: percent(90), driftFrom: percent(70), itemDelay: second, shortestRev: 60, longestRev: 100,
				pitAt: percent(36), driftUntil: percent(45), bandLoss: percent(7),
			},
			Ace: {
				cornering: percent(108), driftFrom: percent(40), itemDelay: second / 5, shortestRev: 92, longestRev: 118,
				pitAt: percent(42), driftUntil: percent(20), tricks: true, chains: true,
			},
		},
	}
}
