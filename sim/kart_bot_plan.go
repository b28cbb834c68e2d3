package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// planInterval is the ticks between one bot's plans. Bots take turns.
const planInterval = 4

func (r *kartRace) planBots() {
	for i := int(r.Tick % planInterval); i < len(r.Karts); i += planInterval {
		k := r.kart(i)
		// Speed in a corner goes with the root of grip, which near one is half way to it.
		k.bot.cornering = k.bot.pace.Mul(whole+r.gripOf(r.tyresAt(k.TyreLife))) / 2
		r.planRecovery(k)
		r.planPit(k)
		r.planLane(k)
		r.planDrift(k)
		r.planItem(k)
	}
}

// planRecovery backs a kart out of wherever it has been stuck.
func (r *kartRace) planRecovery(k kart) {
	const (
		headway  = 3 * metre
		patience = 2 * second
		backOut  = 10 * planInterval
	)
	bot := &k.bot
	bot.reverseTicks -= min(bot.reverseTicks, planInterval)
	if (k.Distance-bot.milestone).Abs() > headway || k.Spin > 0 || k.Stall > 0 || k.Pit == PitStopped || bot.reverseTicks > 0 {
		bot.milestone, bot.stuckTicks = k.Distance, 0
		return
	}
	if bot.stuckTicks += planInterval; bot.stuckTicks >= patience {
		bot.reverseTicks = backOut
	}
}

func (r *kartRace) planPit(k kart) {
	const turnIn = 50 * metre
	flags := r.Track.Stations[k.Station].Flags
	switch {
	case k.Pit != OnTrack:
		k.bot.pitting = true
	case flags&track.PitWall != 0:
		k.bot.pitting = false // it has missed the way in
	case flags&track.PitLane == 0:
		committed := k.bot.pitting && r.toFork(k.Racer) < turnIn
		k.bot.pitting = committed || r.pitDue(k.Racer, r.level.pitAt) && r.toFork(k.Racer) < turnIn
	}
}

// planDrift looks for a corner that lasts long enough to charge a mini-turbo.
func (r *kartRace) planDrift(k kart) {
	k.bot.drift = false
	busy := k.bot.pitting || k.bot.offLine && !k.bot.seeking || k.Boost > 0 && !r.level.chains
	if busy || k.Speed < r.driftSpeed*3/2 || k.TyreLife < r.level.driftUntil || k.Surface > track.Kerb {
		return
	}
	lockIn := func(tenths fixed.Num) fixed.Num {
		ahead := stationAhead(r.Track, k.Station, k.Speed*tenths/10)
		return r.Track.Stations[ahead].LineCurvature.MulDiv(k.Speed, k.turnRate)
	}
	soon, later := lockIn(3), lockIn(7)
	k.bot.drift = soon.Abs() >= r.level.driftFrom && later*soon.Sign() >= r.level.driftFrom*3/4
}

// planItem decides whether the item button should be down.
func (r *kartRace) planItem(k kart) {
	const patience = 8 * second
	bot := &k.bot
	if !k.Trailing && (k.Item == NoItem || k.ItemWait > 0) {
		bot.useItem, bot.itemTicks = false, 0
		return
	}
	bot.itemTicks = min(bot.itemTicks+planInterval, patience)
	ready, bored := bot.itemTicks >= r.level.itemDelay, bot.itemTicks == patience
	if k.Trailing {
		// The hazard is a shield until somebody is lined up behind.
		if bot.useItem = k.Warned || !bored && !r.followed(k); !bot.useItem {
			bot.itemTicks = 0
		}
		return
	}
	switch k.Item {
	case ItemBoost:
		straight := r.guide.speed[stationAhead(r.Track, k.Station, r.topSpeed/2)] > r.topSpeed*5/4
		ready = ready && k.Boost == 0 && !bot.pitting && (straight || bored)
	case ItemHoming:
		ready = ready && (k.Place > 1 || bored)
	case ItemHorn:
		ready = ready && (bored || r.worthHonking(k))
	case ItemHazard, ItemStar, NoItem:
	}
	bot.useItem = ready
}

func (r *kartRace) followed(k kart) bool {
	for i := range r.Racers {
		other := &r.Racers[i]
		gap := r.Track.Gap(other.Progress, k.Progress)
		if gap > 3*metre && gap < 12*metre && (other.Offset-k.Offset).Abs() < metre {
			return true
		}
	}
	return false
}

func (r *kartRace) worthHonking(k kart) bool {
	for i := range r.Karts {
		if other := r.kart(i); i != k.index && r.inBlast(k, &other.Position) && other.spinnable() {
			return true
		}
	}
	for i := range r.Homings {
		if homing := &r.Homings[i]; int(homing.Target) == k.index && r.inBlast(k, &homing.Position) {
			return true
		}
	}
	return false
}
