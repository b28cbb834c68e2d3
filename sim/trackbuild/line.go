package trackbuild

import (
	"math"
	"slices"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

const (
	lineRounds     = 6
	lineMargin     = 1.5 // from the racing line to the edge of the road
	obstacleMargin = 1.6 // from the racing line to a tyre stack or a raised kerb
)

// solveLine finds the racing line. It starts from least curvature, then weighs
// curvature by the time that it cost on the last try, which leaves the line free
// to run short where a racer is flat out. It times each try with the solver that
// the rules use, and keeps the quickest.
func (c *course) solveLine() error {
	corridor, err := c.corridor()
	if err != nil {
		return err
	}
	limits := c.info.Class.Limits()
	stiffness := slices.Repeat([]float64{1}, len(c.nodes))
	best := math.Inf(1)
	for range lineRounds {
		offsets := corridor.leastBending(stiffness, 1/(c.style.lineRadius*c.style.lineRadius))
		lap := c.lapOf(corridor.points(offsets))
		profile := lap.Solve(limits)
		if profile.LapTime.Float() < best {
			best = profile.LapTime.Float()
			for i := range c.nodes {
				n := &c.nodes[i]
				n.racingLine, n.lineCurvature, n.speed = offsets[i], lap.Stations[i].LineCurvature.Float(), profile.Speed[i].Float()
			}
		}
		for i, cost := range bendingCost(lap, profile, limits) {
			stiffness[i] = math.Sqrt(stiffness[i] * cost)
		}
	}
	return nil
}

// bendingCost says how much time bending costs at each station of a lap: much
// where the line uses all the grip, the more so at speed, and little where there is grip to spare.
func bendingCost(lap *track.Track, profile track.Profile, limits track.Limits) []float64 {
	cost := make([]float64, len(lap.Stations))
	for i, s := range lap.Stations {
		speed := profile.Speed[i].Float()
		grip := limits.Grip.Float() + limits.AeroGrip.Float()*speed*speed/1e4
		used := speed * speed * s.LineCurvature.Abs().Float() / grip
		cost[i] = (0.05 + math.Pow(used, 4)) * speed / 25
	}
	return blur(cost, 6)
}

// lapOf returns as much of a track as the speed solver reads.
func (c *course) lapOf(line []point) *track.Track {
	n, dirs := len(line), directions(line)
	lap := &track.Track{Stations: make([]track.Station, n)}
	for i := range lap.Stations {
		before, after := wrap(i-1, n), (i+1)%n
		step := norm(line[after] - line[i])
		lap.Stations[i] = track.Station{
			Slope:         fixed.FromFloat((c.nodes[after].height - c.nodes[i].height) / spacing),
			LineStep:      fixed.FromFloat(step),
			LineCurvature: fixed.FromFloat(turn(dirs[before], dirs[after]) / (step + norm(line[i]-line[before]))),
		}
	}
	return lap
}

// corridor returns where the racing line may go: on the road, and past each obstacle on its roomier side.
func (c *course) corridor() (band, error) {
	b := newBand(c.path.points)
	for i, n := range c.nodes {
		b.low[i], b.high[i] = lineMargin-n.road, n.road-lineMargin
	}
	for _, obstacles := range [][]track.Feature{c.out.Stacks, c.out.RaisedKerbs} {
		for _, f := range obstacles {
			offset, reach := f.Offset.Float(), f.HalfWidth.Float()+obstacleMargin
			middle, half := c.first+steps(f.Progress.Float()), steps(f.HalfLength.Float()+obstacleMargin)
			at := wrap(middle, len(c.nodes))
			passLeft := b.high[at]-offset > offset-b.low[at]
			for k := middle - half; k <= middle+half; k++ {
				i := wrap(k, len(c.nodes))
				if passLeft {
					b.low[i] = max(b.low[i], offset+reach)
				} else {
					b.high[i] = min(b.high[i], offset-reach)
				}
				if b.high[i]-b.low[i] < 0.5 {
					return band{}, c.nodes[i].errorf("tyre stacks or raised kerbs leave no way through")
				}
			}
		}
	}
	// A line that starts from the middle of the band must not have to jump at an obstacle.
	const easing = 0.4
	b.high = shave(b.high, easing)
	for i, low := range shave(collect(b.low, func(low *float64) float64 { return -*low }), easing) {
		if b.low[i] = -low; b.high[i]-b.low[i] < 0.25 {
			return band{}, c.nodes[i].errorf("tyre stacks or raised kerbs are too close together to drive between")
		}
	}
	return b, nil
}
