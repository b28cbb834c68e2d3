package sim

import (
	"cmp"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

const (
	looksPerSecond = TickRate / slowTicks
	lapseLength    = 300 * metre
)

// seatBot readies a car's bot once the grid is formed.
func (r *carRace) seatBot(k car) {
	const garageInterval = 2 * second
	k.bot = carBot{ahead: Nobody, onLeft: Nobody, onRight: Nobody}
	k.bot.rejoin(k.Offset)
	draws := carBotStream.draws(r.Seed, k.index, 0)
	k.bot.goAt = draws.Between(r.drivers[k.index].reaction/2, r.drivers[k.index].reaction)
	if k.InGarage {
		k.bot.goAt += int32(k.GridSlot) * min(garageInterval, r.sessionTicks/(4*MaxRacers))
		if r.Track.HasPit() {
			k.bot.side, k.bot.blend, k.bot.own = 0, 0, pitLane
		}
	}
	r.feel(k, 0)
	r.judgeGrip(k)
}

// judgeGrip works out what the tyres, the wake, the weather and any damage leave of a car's grip.
func (r *carRace) judgeGrip(k car) {
	bot, m := &k.bot, k.model
	if bot.formLap != k.Lap {
		driver := &r.drivers[k.index]
		day, lap := carBotStream.draws(r.Seed, k.index, 1), carBotStream.draws(r.Seed, k.index, 1+int32(k.Lap))
		bot.formLap, bot.defends = k.Lap, lap.Chance(driver.defence, 100)
		bot.form = driver.pace - driver.spread*fixed.Num(driver.talent+day.Below(400)+lap.Below(300))/1000
		bot.lapseAt = -lapseLength
		if lap.Chance(driver.lapses, 100) && k.Lap < r.Setup.Laps {
			bot.lapseAt = fixed.FromInt(lap.Below(int32(r.Track.Length.Floor())))
		}
		bot.pitAt = r.level.pitAt + percent(fixed.Num(day.Between(-8, 12)))
	}
	air, _ := r.downforce(k)
	weight := earthGravity.Mul(m.share[Front])
	load := (weight + air).Div(weight + m.downforce.Mul(airPressure(k.Speed)).Mul(m.share[Front]))
	tyres := min(k.Axles[Front].condition, k.Axles[Rear].condition)
	wetness := r.Wetness
	if wetness > 0 {
		wetness = min(wetness+whole/8, whole+whole/16) // it will be wetter by the corner
	}
	share := bot.form.Mul(load).Mul(tyres).Mul(r.compounds[k.Compound].gripIn(wetness))
	bot.pace = bot.form.Mul(tyres).Mul(r.compounds[k.Compound].gripIn(wetness)) - (whole-m.powerKept)/4
	// A leader that lapsed would back the whole field up.
	bot.lapsing = k.Place > 1 && k.Progress > bot.lapseAt && k.Progress < bot.lapseAt+lapseLength && k.Flag < YellowFlag || k.givesWay()
	if k.Flag >= BlueFlag || k.Punctured() {
		share = share.Mul(r.control.cautious)
	}
	if k.Status != Running || bot.lapsing || bot.beaten > 0 && bot.duel > 0 {
		share = share * 4 / 5
	}
	bot.grip = gripStep(share)
}

// givesWay reports whether a bot must let a car by: one that is lapping it, that it owes a place, or that has
// pressed it into a mistake.
func (k car) givesWay() bool { return k.Flag == BlueFlag || k.Owes != 0 || k.bot.cracked > 0 }

// lookAround finds the wake that a car is in, and makes its bot's plans.
func (r *carRace) lookAround(k car) {
	seen := r.survey(k)
	bot, patience := &k.bot, r.drivers[k.index].patience
	if seen.prey != Nobody && k.heldBehind>>seen.prey&1 != 0 {
		seen.prey = Nobody
	}
	if countUp(&bot.duel); seen.squeeze == 0 {
		bot.duel = 0
	}
	if runDown(&bot.beaten); seen.deficit > 0 && bot.duel > patience || seen.deficit > k.model.Length/2 && bot.duel > patience/2 {
		bot.beaten = 6 * looksPerSecond
	}
	for _, other := range [...]uint8{seen.prey, bot.onLeft, bot.onRight} {
		// There is no duel to lose with a car that is letting it by. Each would wait for the other.
		if other != Nobody && r.car(int(other)).givesWay() && !k.givesWay() {
			bot.duel, bot.beaten = 0, 0
		}
	}
	r.feelPressure(k)
	r.judgeGrip(k)
	r.planStop(k)
	r.chooseSide(k, seen)
	bot.attacking = seen.prey != Nobody || bot.attacking && bot.side != 0
	bot.blend = bot.blend.Toward(fixed.FromInt(bot.side), whole/(looksPerSecond*3/2))

	if r.Setup.BatteryModes && !k.Human && k.model.HasBattery && r.level.usesButtons {
		r.planBattery(k)
	}

	runDown(&bot.backing)
	if bot.stuck++; k.Speed.Abs() > perSecond || k.Input.Throttle == 0 || k.Pit == PitStopped {
		bot.stuck = 0
	}
	if bot.stuck > looksPerSecond*3/2 {
		bot.stuck, bot.backing = 0, looksPerSecond*3/2
	}
}

func (cc *carClass) laneOffset(bot *carBot, station int32) fixed.Num {
	return fixed.Lerp(cc.lanes[bot.own][station].offset, cc.lanes[bot.sideLane()][station].offset, bot.blend.Abs())
}

// chooseSide leaves room for a car alongside, pulls out to pass, or covers the inside.
func (r *carRace) chooseSide(k car, seen traffic) {
	bot := &k.bot
	runDown(&bot.hold)
	inside := r.lanes[racingLane][k.Station].inside
	switch {
	case bot.own == pitLane && (r.toFork(k.Racer) < pitApproach || r.Track.Stations[k.Station].Flags&track.PitLane != 0):
		bot.side = 0
	case seen.squeeze != 0:
		bot.side, bot.hold = seen.squeeze, looksPerSecond/2
	case bot.hold > 0:
	case k.givesWay() && (bot.side != 0 || r.mayMove(k, -inside)):
		bot.side, bot.hold = cmp.Or(bot.side, -inside), looksPerSecond
	case seen.prey != Nobody && bot.beaten == 0:
		prey, side := &r.Racers[seen.prey], inside
		if prey.Offset.Abs() > metre/2 {
			side = int8(-prey.Offset.Sign())
		}
		if bot.side = 0; r.mayMove(k, side) || prey.Speed < k.Speed*2/3 || prey.Speed < r.creep {
			bot.side, bot.hold = side, looksPerSecond
		}
	case seen.hunter != Nobody && bot.defends && k.Flag < BlueFlag && !r.Setup.Session.Timed() && r.mayMove(k, inside):
		// One move a lap.
		bot.side, bot.hold, bot.defends = inside, 3*looksPerSecond, false
	default:
		bot.side = 0
	}
}

// mayMove reports whether a car could move to a side and still be flat out a second later.
func (r *carRace) mayMove(k car, side int8) bool {
	to := leftLane
	if side < 0 {
		to = rightLane
	}
	later := stationAfter(r.Track, k.Station, int32(k.Speed.Abs().Floor()/2))
	slowness := max(k.model.guide.slowness(to, k.Station, k.bot.grip), k.model.guide.slowness(to, later, k.bot.grip))
	return squaredSpeed(slowness) > k.Speed.Mul(k.Speed)
}

// planStop takes the pit lane's line when a stop is due, and leaves it once it is the racing line again.
func (r *carRace) planStop(k car) {
	// It decides while there is still room to brake for the lane.
	const decideFrom = pitApproach + 160*metre
	t, bot := r.Track, &k.bot
	if !t.HasPit() {
		return
	}
	toFork := r.toFork(k.Racer)
	switch {
	case k.Pit != OnTrack:
		bot.own = pitLane
	case t.Stations[k.Station].Flags&track.PitWall != 0:
		bot.own = racingLane // it drove past the entry
	case t.Stations[k.Station].Flags&track.PitLane != 0:
	case toFork > pitApproach && toFork < decideFrom && r.wantsStop(k):
		bot.own = pitLane
	case toFork > pitApproach && t.Wrap(k.Progress-t.Pit.Merge) > pitApproach:
		bot.own = racingLane
	}
}

// wantsStop reports whether a car's tyres will not last another lap, its team or its driver calls for others, or its
// nose is worth the time to change.
func (r *carRace) wantsStop(k car) bool {
	left := r.Track.Length*fixed.Num(r.Setup.Laps) - k.Distance
	switch {
	case k.Status != Running || left < r.Track.Length:
		return false
	case k.PitRequested || k.Punctured() || r.Setup.Compounds && r.strategyCalls(k):
		return true
	case r.Setup.Session.Timed():
		return false
	}
	spent := k.TyreLife-r.Track.Length.Div(r.stint) < k.bot.pitAt || k.Flag == SafetyCarFlag && left > 2*r.Track.Length
	return r.Setup.Tyres && !r.Setup.Compounds && k.TyreLife < whole-r.wearKnee && spent ||
		k.Damage.Nose > whole/2 && k.model.HasWing && left > 5*r.Track.Length
}
