package trackbuild

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/retick/retick/sim/track"
)

const (
	surveyWidth    = 12.0
	longestKartLap = 1600.0
	surveySlope    = 0.15 // recorded heights are cut down to this
	overrun        = 0.15 // the share of a line that may run on past its beginning and not count as another lap
	maxJitter      = 0.05 // the share of its length that a line may lose to averaging and still count as clean
)

// survey makes a plan from a recorded centreline.
func survey(line geoLine, options Options) (*plan, error) {
	width := cmp.Or(options.Width, surveyWidth)
	if !(width >= minWidth && width <= maxWidth) {
		return nil, fmt.Errorf("the width is %g m, and must be from %g to %g", width, minWidth, maxWidth)
	}
	p := &plan{
		info: track.Info{Name: line.name, Class: track.Circuit}, heightBlur: 25,
		pit: &pitRequest{sides: []track.Side{track.Right, track.Left}, optional: true},
	}
	if len(line.positions) > maxGeoPoints {
		return nil, fmt.Errorf("the line has %d points, and the limit is %d", len(line.positions), maxGeoPoints)
	}
	if calm := averaged(line); calm.length() < (1-maxJitter)*line.length() && calm.length() > track.MinLength.Float() {
		p.notef("the points jitter, so they were averaged, which shortened the line from %.0f m", line.length())
		line = calm
	}
	if lap := firstLap(line); len(lap.positions) < len(line.positions) {
		p.notef("the line goes round %.1f times, so its first lap was used", line.length()/lap.length())
		line = lap
	}
	positions, err := singleLap(line)
	if err != nil {
		return nil, err
	}
	for i, at := range positions {
		p.path.points = append(p.path.points, at.from(positions[0]))
		p.path.source = append(p.path.source, p.path.sourceLength)
		if len(at) > 2 && math.Abs(at[2]) < track.MaxHeight.Float() {
			p.heights = append(p.heights, heightMark{anchor: anchor{at: p.path.sourceLength}, height: at[2]})
		}
		p.path.sourceLength += norm(positions[(i+1)%len(positions)].from(at))
	}
	if err := checkLength(p.path.sourceLength); err != nil {
		return nil, fmt.Errorf("%w; if that is not its length, the coordinates are not degrees", err)
	}
	if options.Class != nil {
		p.info.Class = *options.Class
	} else if p.path.sourceLength < longestKartLap {
		p.info.Class = track.Kart
	}
	verge := runoff{width: styleOf(p.info.Class).runoff}
	p.sections = []section{{width: width, runoff: [2]runoff{verge, verge}}}
	p.path.resample(straightBlend)
	p.levelHeights()
	return p, p.path.makeDrivable(width)
}

// averaged replaces each run of points that lie close together by their mean.
func averaged(line geoLine) geoLine {
	const reach = 12
	calm := geoLine{name: line.name}
	for rest := line.positions; len(rest) > 0; {
		count := 1
		for count < len(rest) && norm(rest[count].from(rest[0])) < reach {
			count++
		}
		mean := slices.Clone(rest[0])
		for _, p := range rest[1:count] {
			mean[0] += math.Remainder(p[0]-rest[0][0], 360) / float64(count)
			mean[1] += (p[1] - rest[0][1]) / float64(count)
		}
		calm.positions, rest = append(calm.positions, mean), rest[count:]
	}
	return calm
}

// setOff returns the way that a line leaves its first point.
func (l *geoLine) setOff() (way point) {
	for i := 1; i < len(l.positions) && norm(way) < 3*joinDistance; i++ {
		way = l.positions[i].from(l.positions[0])
	}
	return way
}

// firstLap cuts a recording of several laps where it first comes back to its beginning. It leaves alone a line whose
// later part goes anywhere new.
func firstLap(line geoLine) geoLine {
	const sameRoad, samples = 15, 32
	points := collect(line.positions, func(p *position) point { return p.from(line.positions[0]) })
	setOff, length, along := unit(line.setOff()), line.length(), 0.0
	for end := 1; end < len(points) && along < (1-overrun)*length; end++ {
		chord := points[end] - points[end-1]
		along += norm(chord)
		passes := dot(points[end-1], setOff) <= 0 && dot(points[end], setOff) > 0 && distanceToLine(0, points[end-1:end+1]) < sameRoad
		if !passes || along < track.MinLength.Float() {
			continue
		}
		for rest, i := points[end:], 0; i < samples; i++ {
			if distanceToLine(rest[i*len(rest)/samples], points[:end+1]) > sameRoad {
				return line
			}
		}
		return geoLine{name: line.name, positions: line.positions[:end]}
	}
	return line
}

// singleLap drops repeated points, stray steps backwards, and whatever runs on past the beginning.
func singleLap(line geoLine) ([]position, error) {
	const samePlace = 0.05
	all, length := line.positions, line.length()
	first, last := all[0], len(all)-1
	gap := norm(all[last].from(first))
	setOff := line.setOff()
	for i, back := last, 0.0; i > 1 && back < overrun*length; i-- {
		back += norm(all[i].from(all[i-1]))
		// The line has overrun if an earlier chord passes the first point, going the same way.
		from, chord := all[i-1].from(first), all[i].from(all[i-1])
		share := -dot(from, chord) / dot(chord, chord)
		miss := norm(from + scale(chord, share))
		if share >= 0 && share <= 1 && miss < min(gap, 2*joinDistance) && dot(unit(chord), unit(setOff)) > 0.9 {
			last, gap = i-1, miss
		}
	}
	if gap > length/2 {
		return nil, fmt.Errorf("the line is not a lap: it is %.0f m long and its ends are %.0f m apart", length, gap)
	}
	lap := []position{first}
	for _, p := range append(slices.Clip(all[1:last+1]), first) {
		for n := len(lap); n > 1 && doublesBack(lap[n-1].from(lap[n-2]), p.from(lap[n-1])); n-- {
			lap = lap[:n-1]
		}
		if norm(p.from(lap[len(lap)-1])) > samePlace {
			lap = append(lap, p)
		}
	}
	if len(lap) < 4 {
		return nil, errors.New("the line is not a lap: it has under three distinct corners")
	}
	return lap[:len(lap)-1], nil
}

func doublesBack(in, out point) bool {
	const stray = 10
	return dot(unit(in), unit(out)) < -0.9 && min(norm(in), norm(out)) < stray
}

// dropStrayHeights forgets spikes, and the zeros that tools write for a height they lack.
func (p *plan) dropStrayHeights() {
	const stray = 30 // metres from what is usual
	median := func(marks []heightMark) float64 {
		heights := collect(marks, func(m *heightMark) float64 { return m.height })
		slices.Sort(heights)
		return heights[len(heights)/2]
	}
	known := slices.DeleteFunc(slices.Clone(p.heights), func(m heightMark) bool { return m.height == 0 })
	if len(known) > 0 && !slices.ContainsFunc(known, func(m heightMark) bool { return math.Abs(m.height) < stray }) {
		p.heights = known
	}
	all, n := p.heights, len(p.heights)
	p.heights = nil
	for i, mark := range all {
		if math.Abs(mark.height-median([]heightMark{all[wrap(i-1, n)], mark, all[(i+1)%n]})) < stray {
			p.heights = append(p.heights, mark)
		}
	}
}

// levelHeights puts the lowest point at zero and cuts down slopes that only a bad recording has.
func (p *plan) levelHeights() {
	p.dropStrayHeights()
	heights := shave(collect(p.path.source, func(at *float64) float64 { return p.heightAt(*at) }), surveySlope)
	lowest := slices.Min(heights)
	p.heights = make([]heightMark, len(heights))
	for i, height := range heights {
		p.heights[i] = heightMark{anchor: anchor{at: p.path.source[i]}, height: height - lowest}
	}
}
