package sim

import (
	"cmp"
	"slices"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

// kartBot is a bot's character and its plan. It plans a few times a second and steers every tick. Every kart has
// one, so that a bot can take the wheel at any moment.
type kartBot struct {
	// revTicks is how long before Go it presses the throttle.
	revTicks int32
	// pace scales its corner speed and wander shifts its line, so that bots do not run nose to tail.
	pace, wander fixed.Num

	// cornering is the share of the solved speed that pace and the grip of the moment allow.
	cornering fixed.Num

	// lane is the offset to drive at while offLine is set: towards something when seeking, and otherwise round it.
	lane                                      fixed.Num
	offLine, seeking, pitting, drift, useItem bool
	// itemTicks is how long the item has been ready, or trailing.
	itemTicks uint16

	// The bot backs out for reverseTicks once stuckTicks have passed without getting beyond milestone.
	milestone                fixed.Num
	stuckTicks, reverseTicks uint8
}

func (kc *kartClass) newBot(seed uint64, racer int) kartBot {
	const paceSpread, wanderSpread = int32(whole / 50), int32(metre / 2)
	draws := kartBotStream.draws(seed, racer, 0)
	return kartBot{
		revTicks:  draws.Between(kc.level.shortestRev, kc.level.longestRev),
		cornering: kc.level.cornering,
		pace:      kc.level.cornering + fixed.Num(draws.Between(-paceSpread, paceSpread)),
		wander:    fixed.Num(draws.Between(-wanderSpread, wanderSpread)),
	}
}

// kartGuide is what bots know of a track beforehand.
type kartGuide struct {
	// speed is, for each station, the most from which the corners ahead can be made. It runs past top speed, so
	// that it serves a boost too.
	speed []fixed.Num
	// features is sorted by progress, and next holds the first that ends beyond each station.
	features []track.Feature
	next     []uint8
}

func newKartGuide(t *track.Track, tuning *kartTuning) kartGuide {
	limits := track.Kart.Limits()
	limits.TopSpeed, limits.Accel, limits.AccelFade = 2*tuning.topSpeed, 1000*perSecond2, 0
	limits.Brake = limits.Brake * 3 / 4
	guide := kartGuide{speed: t.Solve(limits).Speed, next: make([]uint8, len(t.Stations))}
	for kind := range track.FeatureKinds {
		guide.features = append(guide.features, *t.Features(kind)...)
	}
	end := func(f track.Feature) fixed.Num { return f.Progress + f.HalfLength }
	slices.SortStableFunc(guide.features, func(a, b track.Feature) int { return cmp.Compare(end(a), end(b)) })
	first := 0
	for station := range guide.next {
		for first < len(guide.features) && end(guide.features[first]) < fixed.Num(station)*track.Spacing {
			first++
		}
		guide.next[station] = uint8(first)
	}
	return guide
}

// stationAhead returns the station a distance, which is under a lap, beyond another.
func stationAhead(t *track.Track, station int32, distance fixed.Num) int32 {
	if station += int32(distance / track.Spacing); int(station) >= len(t.Stations) {
		return station - int32(len(t.Stations))
	}
	return station
}

// lookAhead returns how far ahead a bot aims.
func lookAhead(speed fixed.Num) fixed.Num { return 5*metre + speed.Abs()*9/32 }

func (kc *kartClass) botInput(s *State, c *Course, racer int) input.Input {
	k := s.kart(racer)
	if s.Phase == Countdown {
		return kc.botStart(k, c.rules.countdown-s.PhaseTicks)
	}
	lock := kc.lockToAim(c, k)
	if k.bot.reverseTicks > 0 {
		return input.Input{Steer: steerFor(-lock), Brake: input.Full}
	}
	in := input.Input{Steer: steerFor(lock), Throttle: input.Full}
	most := whole
	if k.Drift != 0 {
		in.Steer = steerFor((lock - kc.driftTurn*fixed.Num(k.Drift)).Div(kc.driftRange))
		most = kc.driftTurn + kc.driftRange
	}
	// A bot slows for the corners that it knows of, and when it finds that it cannot turn enough.
	const crawl = 9 * perSecond
	excess := k.Speed - kc.guide.speed[stationAhead(c.Track, k.Station, track.Spacing)].Mul(k.bot.cornering)
	switch {
	case k.Speed < crawl:
	case excess > perSecond || lock.Abs() > most+percent(45):
		in.Throttle, in.Brake = 0, input.Full
	case excess > 0 || lock.Abs() > most+percent(15):
		in.Throttle = 0
	}
	if kc.wantsHop(k, lock) {
		in.Buttons |= input.Hop
	}
	// A press needs the button to have been up.
	if k.bot.useItem && k.Status == Running && (k.Trailing || !k.Input.Buttons.Has(input.Item)) {
		in.Buttons |= input.Item
	}
	return in
}

// botStart holds the throttle for the bot's own time, and lets go of one that a human has held too long.
func (kc *kartClass) botStart(k kart, ticksToGo int32) input.Input {
	if ticksToGo > k.bot.revTicks || int32(k.revTicks)+ticksToGo > int32(kc.stallAfter) {
		return input.Input{}
	}
	return input.Input{Throttle: input.Full}
}

// lockToAim returns the share of full lock, positive to the right, whose arc passes through the point aimed at.
func (kc *kartClass) lockToAim(c *Course, k kart) fixed.Num {
	const hardOver = 2 * whole
	ahead := stationAhead(c.Track, k.Station, lookAhead(k.Speed))
	station := &c.Track.Stations[ahead]
	offset := station.Line + k.bot.wander
	switch {
	case k.bot.pitting:
		offset = c.Track.PitLine(fixed.Num(ahead) * track.Spacing)
	case k.bot.offLine:
		offset = k.bot.lane
	}
	toAim := station.Point(offset).Sub(k.Pos)
	right := toAim.Cross(k.dir)
	if toAim.Dot(k.dir) <= 0 {
		return hardOver * (right | 1).Sign()
	}
	// The arc's curvature is 2·right/distance², and at a crawl the bot steers as if it were going faster.
	speed := max(k.Speed.Abs(), 6*perSecond)
	return (2*right).MulDiv(speed, max(toAim.LenSq().Mul(k.turnRate), 1)).Clamp(-hardOver, hardOver)
}

func steerFor(lock fixed.Num) int8 {
	return int8((lock.Clamp(-whole, whole) * input.FullRight).Round())
}

func (kc *kartClass) wantsHop(k kart, lock fixed.Num) bool {
	held := k.Input.Buttons.Has(input.Hop)
	switch {
	case k.Flying:
		return kc.level.tricks && k.lipTicks > 0 && !held
	case k.Drift != 0:
		// Let go when even the widest drift turns too much, or to cash a full charge once the last boost is spent.
		needed := lock * fixed.Num(k.Drift)
		cashIn := kc.level.chains && k.Charge == RedCharge && k.Boost == 0 && needed < kc.driftTurn
		return needed > (kc.driftTurn-kc.driftRange)/2 && !cashIn && !k.bot.pitting
	case k.Hop > 0:
		return held
	default:
		return k.bot.drift && !held && lock.Abs() > 2*kc.driftSteer
	}
}
