package trackbuild

import (
	"math"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

const (
	lineMargin     = 1.5 // from the racing line to the edge of the road
	obstacleMargin = 1.6 // from the racing line to a tyre stack or a raised kerb
)

// solveLine finds the racing line. Least bending is fastest through a corner
// and least length is fastest flat out, so it solves several mixes of the two,
// times each with the solver that the rules use, and keeps the quickest.
func (c *course) solveLine() error {
	corridor, err := c.corridor()
	if err != nil {
		return err
	}
	best := math.Inf(1)
	try := func(stiffness []float64, tension float64) bool {
		offsets := corridor.leastBending(stiffness, tension)
		lap := c.lapOf(corridor.points(offsets))
		profile := lap.Solve(c.info.Class.Limits())
		if profile.LapTime.Float() >= best {
			return false
		}
		best = profile.LapTime.Float()
		for i := range c.nodes {
			n := &c.nodes[i]
			n.racingLine, n.lineCurvature, n.speed = offsets[i], lap.Stations[i].LineCurvature.Float(), profile.Speed[i].Float()
		}
		return true
	}
	even := collect(c.nodes, func(*node) float64 { return 1 })
	try(even, 0)
	for _, stiffness := range [][]float64{c.gripStiffness(), even} {
		for _, radius := range []float64{300, 120, 50, 25} {
			try(stiffness, 1/(radius*radius))
		}
	}
	return nil
}

// gripStiffness makes bending dear where the last line used most of the grip,
// and cheap where there was grip to spare.
func (c *course) gripStiffness() []float64 {
	limits := c.info.Class.Limits()
	return blur(collect(c.nodes, func(n *node) float64 {
		grip := limits.Grip.Float() + limits.AeroGrip.Float()*n.speed*n.speed/1e4
		used := n.speed * n.speed * math.Abs(n.lineCurvature) / grip
		return (0.25 + used*used) * n.speed / 25
	}), 6)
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
