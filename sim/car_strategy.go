package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

// strategyTuning holds what a team reckons with.
type strategyTuning struct {
	// racingWear is how much faster than the stint says a raced set wears.
	racingWear fixed.Num
	// stopping is the seconds that a stop loses besides the lane. Under the safety car, cheapStop of the whole is lost.
	stopping, cheapStop fixed.Num
	// taste is the most grip by which a team misjudges a compound.
	taste fixed.Num
	// overheating is the grip that tyres for the wet lose on a dry track, and changeAt the wear at which they are changed.
	overheating, changeAt fixed.Num
	// outlook is over how many laps a change for the weather must pay.
	outlook int
}

// tyrePlan is every team's sums for one course. Costs are seconds lost against a car with all of its grip.
type tyrePlan struct {
	// lap is the solved lap, and gripCost what it loses for each unit by which the reciprocal of the grip exceeds one.
	lap, gripCost, stopCost fixed.Num
	// lapWear is a lap's wear on each compound.
	lapWear [input.CompoundCount]fixed.Num
	// opening holds, for each number of dry laps, the least cost of driving them from new slicks of each compound,
	// with any later stops. Under Standard is the least of those.
	opening [][input.Hard + 1]fixed.Num
}

func (cc *carClass) planTyres(c *Course) {
	t, plan, limits := c.Track, &cc.plan, cc.limits(cc.models[MaxRacers-1])
	plan.lap = t.Solve(limits).LapTime
	limits = slipped(limits, whole*5/4)
	limits.Accel, limits.AeroAccel, limits.Brake, limits.AeroBrake = limits.Accel*4/5, limits.AeroAccel*4/5, limits.Brake*4/5, limits.AeroBrake*4/5
	plan.gripCost = 4 * max(t.Solve(limits).LapTime-plan.lap, plan.lap/100)
	plan.stopCost = noLimit
	if t.HasPit() {
		lane := t.Wrap(t.Pit.Exit - t.Pit.Entry)
		plan.stopCost = lane.Div(t.Pit.Limit) - plan.lap.MulDiv(lane, t.Length) + cc.strategy.stopping
	}
	for compound := range input.CompoundCount {
		plan.lapWear[compound] = t.Length.Mul(cc.strategy.racingWear).Div(cc.stint.Mul(cc.compounds[compound].life))
	}
	plan.opening = make([][input.Hard + 1]fixed.Num, int(c.Setup.Laps)+1)
	for laps := 1; laps < len(plan.opening); laps++ {
		costs := &plan.opening[laps]
		for compound := input.Soft; compound <= input.Hard; compound++ {
			costs[compound] = cc.costFrom(compound, 0, laps)
		}
		costs[input.Standard] = min(costs[input.Soft], costs[input.Medium], costs[input.Hard])
	}
}

func (p *tyrePlan) lapCost(grip fixed.Num) fixed.Num { return quotient(p.gripCost, grip) - p.gripCost }

// costFrom returns the least cost of some dry laps, the first of them on a set that is already so worn.
func (cc *carClass) costFrom(compound input.Compound, wear fixed.Num, laps int) fixed.Num {
	plan, least := &cc.plan, fixed.Num(1)<<40
	var driven fixed.Num
	for left := laps - 1; left >= 0 && driven < least; left-- {
		midLap := min(wear+plan.lapWear[compound]/2, whole)
		driven += plan.lapCost(cc.compounds[compound].grip.Mul(whole - cc.wearLoss(midLap)))
		if wear += plan.lapWear[compound]; left == 0 {
			return min(least, driven)
		}
		least = min(least, driven+plan.stopCost+plan.opening[left][input.Standard])
	}
	return least
}

// lapsToGo returns how many laps a car has left from the pits, or in a timed session how many it could still start.
func (cc *carClass) lapsToGo(s *State, c *Course, k car) int {
	laps := (c.Track.Length*fixed.Num(c.Setup.Laps) - k.Distance).Div(c.Track.Length).Round()
	if c.Setup.Session.Timed() {
		laps = fixed.Ratio(s.SessionLeft, second).Div(cc.plan.lap).Floor()
	}
	return int(min(max(laps, 0), int64(c.Setup.Laps)))
}

// weatherCost returns what a lap on a compound loses at a wetness.
func (cc *carClass) weatherCost(compound input.Compound, wetness fixed.Num) fixed.Num {
	grip := cc.compounds[compound].gripIn(wetness)
	if !compound.Slick() {
		grip -= cc.strategy.overheating.Mul(max(whole-3*wetness, 0))
	}
	return cc.plan.lapCost(grip)
}

// suited returns the best compound for a wetness, with Medium standing for all three slicks.
func (cc *carClass) suited(wetness fixed.Num) input.Compound {
	best := input.Medium
	for _, compound := range [...]input.Compound{input.Intermediate, input.Wet} {
		if cc.weatherCost(compound, wetness) < cc.weatherCost(best, wetness) {
			best = compound
		}
	}
	return best
}

// forecast returns the wetness a lap and a half from now. Teams cannot tell when rain will start.
func (cc *carClass) forecast(s *State) fixed.Num {
	if s.rainTicks == 0 {
		return 0
	}
	return s.shower.wetness(s.rainTicks + int32((cc.plan.lap * second * 3 / 2).Floor()))
}

// orTeamsChoice returns a driver's choice of compound, or if there is none, the one that the team would fit now.
func (cc *carClass) orTeamsChoice(s *State, c *Course, k car, chosen input.Compound) input.Compound {
	switch {
	case !c.Setup.Compounds:
		return input.Standard
	case chosen != input.Standard:
		return chosen
	case !c.Track.HasPit() && s.RainLap > 0:
		return input.Intermediate // One set must do for both weathers.
	}
	if suited := cc.suited(cc.forecast(s)); !suited.Slick() {
		return suited
	}
	if c.Setup.Session.Timed() {
		return input.Soft
	}
	laps, tastes := cc.lapsToGo(s, c, k), strategyStream.draws(s.Seed, k.index, 0)
	var least fixed.Num
	for compound := input.Soft; compound <= input.Hard; compound++ {
		misjudged := cc.strategy.taste * fixed.Num(tastes.Between(-100, 100)) / 100
		cost := cc.plan.opening[laps][compound] + cc.plan.gripCost.Mul(misjudged)*fixed.Num(laps)
		if compound == input.Soft || cost < least {
			chosen, least = compound, cost
		}
	}
	return chosen
}

// strategyCalls reports whether a car that is nearing the pits gains by stopping now.
func (r *carRace) strategyCalls(k car) bool {
	laps, stop, wetness := r.lapsToGo(r.State, r.Course, k), r.plan.stopCost, r.forecast(r.State)
	if r.Control.SafetyCar.Phase != SafetyCarIn {
		stop = stop.Mul(r.strategy.cheapStop)
	}
	// Each team leans a little towards stopping early, or late.
	stop -= 20 * (k.bot.pitAt - r.level.pitAt)
	suited := r.suited(wetness)
	switch gain := r.weatherCost(k.Compound, wetness) - r.weatherCost(suited, wetness); {
	case laps == 0:
		return false
	case suited != k.Compound && (!suited.Slick() || !k.Compound.Slick()) && gain*fixed.Num(min(laps, r.strategy.outlook)) > stop:
		return true
	case r.Setup.Session.Timed():
		return false
	case !k.Compound.Slick():
		return whole-k.TyreLife > r.strategy.changeAt && laps > 2
	default:
		return stop+r.plan.opening[laps][input.Standard] < r.costFrom(k.Compound, whole-k.TyreLife, laps)
	}
}

// planBattery sets a bot's own car to harvest while nobody may pass or it is low, and to attack in a fight.
func (r *carRace) planBattery(k car) {
	switch {
	case k.Flag >= YellowFlag || !k.bot.attacking && k.Battery < whole/8 && k.Lap < r.Setup.Laps:
		k.BatteryMode = input.Harvest
	case k.bot.attacking || k.Lap == r.Setup.Laps:
		k.BatteryMode = input.Attack
	default:
		k.BatteryMode = input.Balanced
	}
}
