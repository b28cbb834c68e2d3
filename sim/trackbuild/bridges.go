package trackbuild

import (
	"fmt"
	"math"

	"github.com/retick/retick/sim/track"
)

const (
	maxCrossings = 32
	bridgeRise   = 6.5  // from one road up to the other
	bridgeSlope  = 0.07 // of the ramps that the builder adds
	steepestRamp = 0.18 // where crossings are close together
	bridgeVerge  = 2.0  // from road to wall, on and under a bridge
)

// span is a run of nodes. Its ends may lie off the loop, and wrap.
type span struct{ from, to int }

func (s span) holds(i, n int) bool { return wrap(i-s.from, n) <= s.to-s.from }

// crossing is two spans that share ground.
type crossing [2]span

// crossed reports whether two nodes pass over one another.
func crossed(crossings []crossing, i, j, n int) bool {
	for _, x := range crossings {
		if x[0].holds(i, n) && x[1].holds(j, n) || x[1].holds(i, n) && x[0].holds(j, n) {
			return true
		}
	}
	return false
}

// findCrossings finds where a loop crosses itself. Each span runs on until it
// is clear of the other by the given distance.
func findCrossings(points []point, clear float64) ([]crossing, error) {
	n, near := len(points), newAtlas(points)
	var found []crossing
	for i, p := range points {
		for j := range near.within(p, 3*spacing) {
			if j <= i || apart(i, j, n) < 2*spacing || crossed(found, i, j, n) {
				continue
			}
			if _, ok := meet(p, points[(i+1)%n], points[j], points[(j+1)%n]); !ok {
				continue
			}
			if len(found) == maxCrossings {
				return nil, fmt.Errorf("the line crosses itself more than %d times: it must be a single lap", maxCrossings)
			}
			// Neither span may reach halfway to the other, however tight the loop between them.
			reach := steps(apart(i, j, n))/2 - 1
			touches := func(k int, other span) bool {
				for m := range near.within(points[wrap(k, n)], clear) {
					if other.holds(m, n) {
						return true
					}
				}
				return false
			}
			grow := func(at, other int) span {
				s, around := span{at, at}, span{other - reach, other + reach}
				for s.from > at-reach && touches(s.from, around) {
					s.from--
				}
				for s.to < at+reach && touches(s.to, around) {
					s.to++
				}
				return s
			}
			found = append(found, crossing{grow(i, j), grow(j, i)})
		}
	}
	return found, nil
}

// raiseBridges lifts the higher road at each crossing until the other fits beneath.
func (c *course) raiseBridges() (err error) {
	var widest float64
	for _, n := range c.nodes {
		widest = max(widest, n.road)
	}
	if c.crossings, err = findCrossings(c.path.points, 2*(widest+bridgeVerge)+wallGap); err != nil {
		return err
	}
	// One bridge's ramp can lift the road under another, so go round until all fit.
	for round, lifted := 0, true; lifted; round++ {
		lifted = false
		for _, x := range c.crossings {
			over, under := c.levels(x)
			deck, _ := c.heightRange(over)
			if _, below := c.heightRange(under); deck < below+bridgeRise-1 {
				if round == maxCrossings {
					return c.node(over.from).errorf("crossings are too close together here to fit bridges")
				}
				c.lift(over, below+bridgeRise, min(bridgeSlope*float64(1+round), steepestRamp))
				lifted = true
			}
		}
	}
	for _, x := range c.crossings {
		over, _ := c.levels(x)
		for i := over.from; i <= over.to; i++ {
			c.node(i).flags |= track.Bridge
		}
	}
	return nil
}

// levels says which road goes over: the higher, or else the one farther from the source's start.
func (c *course) levels(x crossing) (over, under span) {
	merit := func(s span) float64 {
		low, high := c.heightRange(s)
		return low + high + apart((s.from+s.to)/2, 0, len(c.nodes))/c.length()
	}
	if merit(x[0]) > merit(x[1]) {
		return x[0], x[1]
	}
	return x[1], x[0]
}

func (c *course) heightRange(s span) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for i := s.from; i <= s.to; i++ {
		low, high = min(low, c.node(i).height), max(high, c.node(i).height)
	}
	return low, high
}

// lift raises a span to a height, with a rounded ramp at each end.
func (c *course) lift(s span, height, slope float64) {
	const rounding = 8
	rise := make([]float64, len(c.nodes))
	for i := range rise {
		away := apart(i, (s.from+s.to)/2, len(rise)) - float64(s.to-s.from)*spacing/2
		rise[i] = max(0, height-c.nodes[i].height-slope*max(0, away-rounding))
	}
	for i, by := range blur(rise, rounding) {
		c.nodes[i].height += by
	}
}
