package sim

import "github.com/retick/retick/sim/input"

// secondRevision gives a race its [Ending], and adds the figures of the picks that came with it.
func secondRevision(t *tuning) {
	const looks = looksPerSecond
	t.race.scoredThrough = Outro
	t.race.shower = showerTuning{lightest: 40, shortest: 15, longest: 70, riseLaps: whole, dryingLaps: 3 * whole}

	cars := &t.cars
	for compound, figures := range [...]compoundTuning{
		input.Soft:         {grip: permille(1000), wetLoss: percent(60), life: percent(85), windowLow: 74 * celsius, windowHigh: 106 * celsius, graining: percent(30)},
		input.Medium:       {grip: permille(978), wetLoss: percent(59), life: percent(125), windowLow: 80 * celsius, windowHigh: 112 * celsius, graining: percent(20)},
		input.Hard:         {grip: permille(960), wetLoss: percent(58), life: percent(175), windowLow: 85 * celsius, windowHigh: 120 * celsius, graining: percent(12)},
		input.Intermediate: {grip: permille(880), wetLoss: percent(21), life: percent(125), windowLow: 55 * celsius, windowHigh: 86 * celsius, graining: percent(10)},
		input.Wet:          {grip: permille(790), wetLoss: percent(5), life: percent(140), windowLow: 45 * celsius, windowHigh: 76 * celsius, graining: percent(10)},
	} {
		if figures.waterCooling = 3; compound != int(input.Standard) {
			cars.compounds[compound] = figures
		}
	}
	cars.grainFrom, cars.grainRecovery, cars.grainLoss, cars.compoundStintLaps = percent(65), whole/40, percent(7), 8
	cars.strategy = strategyTuning{
		racingWear: percent(125), stopping: 6 * whole, cheapStop: percent(40), taste: permille(8),
		overheating: percent(6), changeAt: percent(60), outlook: 6,
	}
	cars.gears = gearTuning{limiter: percent(103), powerBand: percent(80), bogged: percent(40)}
	cars.batteryRecharge, cars.attackThrottle = whole/(16*second), input.Full*9/10
	cars.ratings = ratingTuning{
		power: percent(18), grip: percent(6), pace: percent(9), breakdowns: 140, lapsToBreakdown: 600,
		hounding: percent(125), nerve: percent(3) * 30 * looks, mistake: 12 * looks,
	}
	cars.control = controlTuning{
		stillSpeed: 3 * perSecond, getaway: 8 * second, stillLooks: 2 * looks, strandedLooks: 60 * looks,
		recovery: 25 * looks, roadRecovery: 45 * looks, nearRoad: 8 * metre,
		warning: 150 * metre, greenLooks: 5 * looks, blueWithin: 40 * metre, cautious: percent(85),

		shedding: 9 * perSecond, debrisRadius: metre / 2, debrisSpeed: 10 * perSecond, debrisHarm: percent(12),
		debrisTicks: 30 * second, settling: second,
		punctures: 35, deflating: whole / (4 * looks), punctureLoss: percent(35),

		warnings: 3, shovedLooks: 3 * looks, penalty: 5 * second, giveBackTicks: 15 * second,

		safetyCar: safetyCarTuning{
			grip: percent(45), topSpeed: percent(50), accel: 6 * perSecond2, braking: 12 * perSecond2,
			pickUp: 450 * metre, waitBeyond: 200 * metre, dawdle: percent(75),
			notice: 400 * metre, bunched: 120 * metre, patience: percent(150), room: 10 * metre,
		},
	}
}
