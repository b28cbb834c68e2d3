package trackbuild

import (
	"math"
	"slices"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

const (
	coinStep   = 5.0
	leastCoins = 12
	rampRise   = 1.2
)

// featureSize returns the usual length and width of a kind of feature.
func featureSize(kind track.FeatureKind) (length, width float64) {
	size := [track.FeatureKinds][2]float64{
		track.Coin: {1.2, 1.2}, track.Box: {1.6, 1.6}, track.Pad: {5, 3.5}, track.Ramp: {8, 5},
		track.Stack: {2, 2}, track.RaisedKerb: {6, 1.5}, track.WheelZone: {8, 0},
	}[kind]
	return size[0], size[1]
}

func isObstacle(kind track.FeatureKind) bool { return kind == track.Stack || kind == track.RaisedKerb }

// placeObstacles adds what the racing line must avoid.
func (c *course) placeObstacles() error { return c.placeRequested(true) }

// placePickups adds the other features, and coins and item boxes if the source has too few.
func (c *course) placePickups() error {
	if err := c.placeRequested(false); err != nil {
		return err
	}
	if len(c.out.Boxes) == 0 {
		rows := clamp(math.Round(c.length()/400), 2, track.MaxBoxes/track.BoxesInRow)
		for row := 0.0; row < rows; row++ {
			c.addFeatures(featureRequest{kind: track.Box, count: track.BoxesInRow}, c.calmStation((row+0.4)/rows))
		}
	}
	const coinsInRun = 3
	for share := 0.1; len(c.out.Coins) < leastCoins; share += 0.22 {
		c.addFeatures(featureRequest{kind: track.Coin, count: coinsInRun}, c.calmStation(share))
	}
	return nil
}

// calmStation returns a station near a share of the lap that is fairly straight and has nothing on it.
func (c *course) calmStation(share float64) int {
	middle, reach := steps(share*c.length()), steps(c.length()/20)
	best, least := middle, math.Inf(1)
	for i := middle - reach; i <= middle+reach; i++ {
		cost := math.Abs(c.node(i).curvature) + math.Abs(float64(i-middle))*1e-4
		for kind := range track.FeatureKinds {
			if c.hasNear(kind, i, 14) {
				cost++
			}
		}
		if cost < least {
			best, least = i, cost
		}
	}
	return best
}

func (c *course) hasNear(kind track.FeatureKind, station int, distance float64) bool {
	return slices.ContainsFunc(*c.out.Features(kind), func(f track.Feature) bool {
		return apart(steps(f.Progress.Float()), station, len(c.nodes)) < f.HalfLength.Float()+distance
	})
}

func (c *course) obstructed(station int) bool {
	const clear = 8
	return c.hasNear(track.Stack, station, clear) || c.hasNear(track.Ramp, station, clear) || c.hasNear(track.WheelZone, station, clear)
}

func (c *course) placeRequested(obstacles bool) error {
	for _, r := range c.features {
		if isObstacle(r.kind) != obstacles {
			continue
		}
		list := c.out.Features(r.kind)
		if len(*list)+r.count > r.kind.Limit() {
			return r.errorf("this is over the limit of %d for %v features on a track", r.kind.Limit(), r.kind)
		}
		c.addFeatures(r, c.station(r.anchor))
		for _, f := range (*list)[len(*list)-r.count:] {
			n := c.node(steps(f.Progress.Float()))
			limit := n.road
			if obstacles {
				limit = n.wall[track.SideOf(f.Offset)]
			}
			if f.Offset.Abs().Float()+f.HalfWidth.Float() > limit+0.05 {
				return r.errorf("the %v reaches over %.1f m from the middle of the road, where it does not fit", r.kind, limit)
			}
		}
	}
	return nil
}

// addFeatures adds a run of coins, a row of boxes or one other feature, centred on a station.
func (c *course) addFeatures(r featureRequest, station int) {
	for k := range r.count {
		fromMiddle := float64(k) - float64(r.count-1)/2
		along := float64(station) * spacing
		if r.kind == track.Coin {
			along += fromMiddle * coinStep
		}
		n := c.node(steps(along))
		length, width := featureSize(r.kind)
		if r.width > 0 {
			width = r.width
		}
		var offset, rise float64
		switch r.kind {
		case track.Box:
			offset = fromMiddle * n.road / 2.2
		case track.RaisedKerb:
			offset = math.Copysign(n.road-width/4, n.curvature)
		case track.WheelZone:
			width = 2 * n.road
		case track.Coin, track.Pad, track.Ramp:
			offset = clamp(n.racingLine, width/2-n.road, n.road-width/2)
		default:
		}
		if r.offset != nil {
			offset = *r.offset
		}
		if r.kind == track.Ramp {
			rise = rampRise
		}
		list := c.out.Features(r.kind)
		*list = append(*list, track.Feature{
			Place: c.place(along, offset), Rise: fixed.FromFloat(rise),
			HalfLength: fixed.FromFloat(length / 2), HalfWidth: fixed.FromFloat(width / 2),
		})
	}
}
