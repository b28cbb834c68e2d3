package trackbuild

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/retick/retick/sim/track"
)

const (
	// surveyTolerance is how far the centreline may stray from a surveyed line to lose its kinks.
	surveyTolerance = 1.25
	// mostWindings is how often a lap may go round its own middle, and mostCrowded how many metres of it may have to be
	// moved away from another part. No circuit comes near either, and a line past them takes seconds to untangle.
	mostWindings = 4
	mostCrowded  = 2500
	// mostUntangled is over three times what the tightest real circuit takes, and under a second's work.
	mostUntangled = 200_000
)

// makeDrivable rounds a surveyed line's kinks, opens corners and gaps that are
// too tight for the road, and gives back the length that rounding took.
func (p *path) makeDrivable(width float64) error {
	radius := (width/2+kerbWidth)/insideShare + 1
	if turns := windings(p.points); turns > mostWindings {
		return fmt.Errorf("the line winds %.0f times round its middle, and the limit is %d: it must be a single lap", turns, mostWindings)
	}
	p.smooth(4)
	p.resample(straightBlend)
	if err := p.thicken(radius); err != nil {
		return err
	}
	tube := newBand(p.points)
	for i := range tube.low {
		tube.low[i], tube.high[i] = -surveyTolerance, surveyTolerance
	}
	p.points = tube.points(tube.leastBending(slices.Repeat([]float64{1}, len(p.points)), 0))
	// Opening a corner changes the length, and scaling can tighten a corner.
	const tries, closeEnough = 5, 0.005
	for range tries {
		p.resize(min(p.sourceLength, track.MaxLength.Float()-spacing))
		p.resample(curvedBlend)
		if err := p.thicken(radius); err != nil || math.Abs(loopLength(p.points)/p.sourceLength-1) < closeEnough {
			return err
		}
	}
	return nil
}

// windings returns the most turns that a line makes round its middle in one direction.
func windings(points []point) float64 {
	low, high := bounds(points)
	var angle, least, most float64
	for i, p := range points[1:] {
		angle += turn(points[i]-(low+high)/2, p-(low+high)/2)
		least, most = min(least, angle), max(most, angle)
	}
	return (most - least) / (2 * math.Pi)
}

// squeeze is two points that must stay some distance apart.
type squeeze struct {
	i, j  int
	least float64
}

// thicken moves points until no bend is tighter than a radius and no two parts
// of the line are within twice that, except where they cross. Both are one rule:
// no two points may be nearer than they would be on a circle of that radius.
func (p *path) thicken(radius float64) error {
	const rounds, sweeps = 100, 15
	for range rounds {
		crossings, err := findCrossings(p.points, 2*radius)
		if err != nil {
			return err
		}
		if p.cutCurl(crossings, 2*math.Pi*radius+2*bridgeRise/steepestRamp) {
			continue
		}
		squeezes, settled, err := p.squeezes(radius, crossings)
		if settled || err != nil {
			return err
		}
		if p.untangled += len(p.points); p.untangled > mostUntangled {
			return errors.New("the line runs too close beside itself to be moved apart: it must be a single lap, with room for its road")
		}
		moves := make([]point, len(p.points))
		for range sweeps {
			for _, s := range squeezes {
				between := p.points[s.j] - p.points[s.i]
				push := scale(unit(between), max(0, s.least-norm(between))/20)
				moves[s.i], moves[s.j] = moves[s.i]-push, moves[s.j]+push
			}
			p.nudge(moves)
			p.bluntKinks(radius)
		}
		p.resample(curvedBlend)
	}
	return nil
}

// squeezes returns the pairs of points that are near their limit, and whether none is much past it.
func (p *path) squeezes(radius float64, crossings []crossing) (found []squeeze, settled bool, err error) {
	const slack = 0.97
	n, near := len(p.points), newAtlas(p.points)
	settled = true
	crowded := 0.0
	for i, pos := range p.points {
		neighbours, overlaps := 0, false
		for j := range near.within(pos, 2*radius+spacing) {
			if neighbours++; neighbours > 8*steps(4*radius) {
				return nil, false, anchor{at: p.source[i]}.errorf("the line passes here too many times: it must be a single lap")
			}
			along := apart(i, j, n)
			if j <= i || along < 3*spacing || crossed(crossings, i, j, n) {
				continue
			}
			least, distance := 2*radius*math.Sin(min(along/(2*radius), math.Pi/2)), norm(p.points[j]-pos)
			// On a short chord a tight bend costs little distance, so the slack is a share of that cost.
			settled = settled && distance >= max(least*slack, least-(along-least)/4)
			if distance < least+(along-least)*0.75 {
				found = append(found, squeeze{i, j, least})
			}
			overlaps = overlaps || along > 2*math.Pi*radius && distance < least*slack
		}
		if overlaps {
			crowded += spacing
		}
		if crowded > mostCrowded {
			return nil, false, fmt.Errorf("over %d m of the line lie within %.0f m of another part of it: it must be a single lap, with room for its road",
				mostCrowded, 2*radius)
		}
	}
	return found, settled, nil
}

// cutCurl removes a loop too short to climb over itself, which only noise draws, and reports whether there was one.
func (p *path) cutCurl(crossings []crossing, shortest float64) bool {
	for _, x := range crossings {
		n := len(p.points)
		i, j := wrap((x[0].from+x[0].to)/2, n), wrap((x[1].from+x[1].to)/2, n)
		if i, j = min(i, j), max(i, j); apart(i, j, n) >= shortest || float64(n)*spacing < 3*shortest {
			continue
		}
		if j-i < n/2 {
			p.points, p.source = slices.Delete(p.points, i+1, j+1), slices.Delete(p.source, i+1, j+1)
		} else {
			p.points, p.source = p.points[i+1:j+1], p.source[i+1:j+1]
		}
		p.resample(straightBlend)
		return true
	}
	return false
}

// bluntKinks draws a sharp vertex in towards its neighbours, which pushing pairs apart cannot do.
func (p *path) bluntKinks(radius float64) {
	n := len(p.points)
	for i, here := range p.points {
		before, after := p.points[wrap(i-1, n)], p.points[(i+1)%n]
		if dot(unit(here-before), unit(after-here)) < math.Cos(1.25*spacing/radius) {
			p.points[i] = (before + 2*here + after) / 4
		}
	}
}

// nudge applies moves, spread over neighbours and made sideways only, and clears them.
func (p *path) nudge(moves []point) {
	const spread, most = 3, 0.1
	n, dirs := len(p.points), directions(p.points)
	for i, move := range moves {
		if move == 0 {
			continue
		}
		sideways := clamp(cross(dirs[i], move), -most, most)
		for k := -2 * spread; k <= 2*spread; k++ {
			weight := (1 + math.Cos(float64(k)*math.Pi/(2*spread+1))) / (4*spread + 2)
			p.points[wrap(i+k, n)] += scale(dirs[wrap(i+k, n)]*1i, sideways*weight)
		}
	}
	clear(moves)
}
