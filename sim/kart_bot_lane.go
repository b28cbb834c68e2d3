package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// laneChoice gathers what a bot sees on the road ahead: the nearest thing worth having, and what is in the way.
type laneChoice struct {
	horizon   fixed.Num
	prize     sighting
	obstacles [8]sighting
	count     int
}

// sighting is something ahead. A kart within halfWidth of its offset meets it.
type sighting struct{ gap, offset, halfWidth fixed.Num }

func (c *laneChoice) avoid(s sighting) {
	if c.count < len(c.obstacles) {
		c.obstacles[c.count] = s
		c.count++
	}
}

// planLane leaves the racing line to collect, to pass or to dodge.
func (r *kartRace) planLane(k kart) {
	bot := &k.bot
	if bot.offLine, bot.seeking = false, false; bot.pitting {
		return
	}
	choice := laneChoice{horizon: 8*metre + k.Speed.Abs()*3/4}
	r.seeFeatures(k, &choice)
	r.seeTraffic(k, &choice)
	if choice.prize.halfWidth > 0 {
		// It need only clip the prize.
		prize := choice.prize
		line := r.lineAt(k, prize.gap)
		bot.lane = line.Clamp(prize.offset-prize.halfWidth, prize.offset+prize.halfWidth)
		bot.offLine, bot.seeking = bot.lane != line, true
	}
	var nearest *sighting
	for i := range choice.obstacles[:choice.count] {
		if obstacle := &choice.obstacles[i]; r.inTheWay(k, obstacle) && (nearest == nil || obstacle.gap < nearest.gap) {
			nearest = obstacle
		}
	}
	if nearest != nil {
		bot.lane, bot.offLine, bot.seeking = r.wayRound(k, nearest, &choice), true, false
	}
}

func (r *kartRace) stationAt(k kart, gap fixed.Num) *track.Station {
	return &r.Track.Stations[stationAhead(r.Track, k.Station, max(gap, 0))]
}

func (r *kartRace) lineAt(k kart, gap fixed.Num) fixed.Num {
	return r.stationAt(k, gap).Line + k.bot.wander
}

// inTheWay reports whether an obstacle lies where the bot is heading, or, when it is near, anywhere between there
// and where the bot is.
func (r *kartRace) inTheWay(k kart, obstacle *sighting) bool {
	aim := k.bot.lane
	if !k.bot.offLine {
		aim = r.lineAt(k, obstacle.gap)
	}
	low, high := aim, aim
	if obstacle.gap < lookAhead(k.Speed) {
		low, high = min(aim, k.Offset), max(aim, k.Offset)
	}
	return obstacle.offset+obstacle.halfWidth > low && obstacle.offset-obstacle.halfWidth < high
}

// wayRound returns the better side of an obstacle: near where the kart is, on the road, and clear of the others.
func (r *kartRace) wayRound(k kart, obstacle *sighting, choice *laneChoice) fixed.Num {
	const margin, blocked = metre / 2, 4 * metre
	edges := &r.stationAt(k, obstacle.gap).Edges
	cost := func(lane fixed.Num) fixed.Num {
		offRoad := max(lane.Abs()+r.radius/2-edges[track.SideOf(lane)].Kerb, 0)
		cost := (lane - k.Offset).Abs() + 8*offRoad
		for _, other := range choice.obstacles[:choice.count] {
			if (lane - other.offset).Abs() < other.halfWidth {
				cost += blocked
			}
		}
		return cost
	}
	left, right := obstacle.offset+obstacle.halfWidth+margin, obstacle.offset-obstacle.halfWidth-margin
	if cost(left) < cost(right) {
		return left
	}
	return right
}

func (r *kartRace) seeFeatures(k kart, choice *laneChoice) {
	features := r.guide.features
	at := int(r.guide.next[k.Station])
	for range features {
		if at == len(features) {
			at = 0
		}
		feature := &features[at]
		at++
		gap := r.Track.Gap(k.Progress, feature.Progress)
		if gap-feature.HalfLength > choice.horizon || gap+feature.HalfLength < -2*track.Spacing {
			return
		}
		seen := sighting{gap - feature.HalfLength, feature.Offset, feature.HalfWidth + r.radius + metre/3}
		switch feature.Kind {
		case track.Stack, track.RaisedKerb:
			choice.avoid(seen)
		case track.WheelZone:
			r.seeWheel(k, choice)
		default:
			seen.halfWidth = feature.HalfWidth / 2
			r.considerPrize(k, feature, seen, choice)
		}
	}
}

// considerPrize keeps the nearest thing that is worth having and can be reached without a swerve.
func (r *kartRace) considerPrize(k kart, feature *track.Feature, seen sighting, choice *laneChoice) {
	var detour fixed.Num
	switch {
	case k.Status != Running:
	case feature.Kind == track.Box && k.Item == NoItem && r.BoxesBack[feature.Index] <= r.Tick:
		detour = 6 * metre
	case feature.Kind == track.Coin && k.Coins < r.maxCoins && r.CoinsBack[feature.Index] <= r.Tick:
		detour = 5 * metre / 2
	case feature.Kind == track.Pad, feature.Kind == track.Ramp && r.level.tricks:
		detour = 5 * metre
	}
	sideways := (seen.offset - k.Offset).Abs() - feature.HalfWidth
	if detour == 0 || seen.gap < 0 || sideways > seen.gap/4 || (seen.offset-r.lineAt(k, seen.gap)).Abs()-feature.HalfWidth > detour {
		return
	}
	best := &choice.prize
	if best.halfWidth == 0 || seen.gap+4*sideways < best.gap+4*((best.offset-k.Offset).Abs()-2*best.halfWidth) {
		*best = seen
	}
}

// seeWheel expects a rolling wheel to carry on across at the pace that it has.
func (r *kartRace) seeWheel(k kart, choice *laneChoice) {
	wheel := r.wheel(r.State, r.Course)
	gap := r.Track.Gap(k.Progress, wheel.Progress)
	if !wheel.Rolling || gap < 0 || k.Star > 0 {
		return
	}
	pace := 2 * r.Track.WheelZones[0].HalfWidth * TickRate / fixed.Num(r.wheelCrossing)
	offset := wheel.Offset - wheel.From.Offset(pace.MulDiv(gap, max(k.Speed, r.driftSpeed)))
	choice.avoid(sighting{gap, offset, r.wheelRadius + r.radius + metre})
}

func (r *kartRace) seeTraffic(k kart, choice *laneChoice) {
	if k.Star > 0 {
		return
	}
	for i := range r.Hazards {
		hazard := &r.Hazards[i]
		if gap := r.Track.Gap(k.Progress, hazard.Progress); gap > 0 && gap < choice.horizon {
			choice.avoid(sighting{gap, hazard.Offset, r.hazardRadius + r.radius + metre/3})
		}
	}
	for i := range r.Racers {
		other := &r.Racers[i]
		gap := r.Track.Gap(k.Progress, other.Progress)
		if gap <= 0 || gap > choice.horizon || other.Pit != OnTrack {
			continue
		}
		// It sits in the slipstream until it is about to run into the kart, or into what that trails.
		room := 3*metre + (k.Speed-other.Speed)*3/4
		if r.Karts[i].Trailing {
			room += 3 * metre
		} else if r.Setup.Ghost {
			continue
		}
		if gap < room {
			choice.avoid(sighting{gap, other.Offset, 2*r.radius + metre/5})
		}
	}
}
