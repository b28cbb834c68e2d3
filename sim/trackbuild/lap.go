package trackbuild

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/retick/retick/sim/track"
)

const (
	overrun   = 0.15 // the share of a line that may run on past its beginning and not count as another lap
	maxJitter = 0.05 // the share of its length that a line may lose to averaging and still count as clean
	smallGap  = 50.0 // between a line's ends, which is closed without a word
)

// cleanLap returns one lap of a line, as a loop whose last point leads to its first.
func (p *plan) cleanLap(line geoLine) ([]position, error) {
	if len(line.positions) > maxGeoPoints {
		return nil, fmt.Errorf("the line has %d points, and the limit is %d", len(line.positions), maxGeoPoints)
	}
	if calm := averaged(line); calm.length() < (1-maxJitter)*line.length() && calm.length() > track.MinLength.Float() {
		p.notef("the points jitter, so they were averaged, which shortened the line from %.0f m", line.length())
		line = calm
	}
	if lap, found := repeatedLap(line); found {
		p.notef("the line goes round %.1f times, so one lap of it was used", line.length()/lap.length())
		line = lap
	}
	line, gap := withoutOverrun(line)
	if !line.closes(gap) {
		return nil, fmt.Errorf("the line is not a lap: it is %.0f m long, and there is a gap of %.0f m between its ends", line.length(), gap)
	}
	if gap > smallGap {
		p.notef("the line's ends are %.0f m apart, and were joined by a straight", gap)
	}
	return withoutStrays(line.positions)
}

// averaged replaces each run of points that lie close together by their mean.
func averaged(line geoLine) geoLine {
	const reach = 12
	calm := geoLine{name: line.name}
	for rest := line.positions; len(rest) > 0; {
		count, sum := 1, point(0)
		for ; count < len(rest) && norm(rest[count].from(rest[0])) < reach; count++ {
			sum += rest[count].from(rest[0])
		}
		calm.positions, rest = append(calm.positions, rest[0].moved(scale(sum, 1/float64(count)))), rest[count:]
	}
	return calm
}

// setOff returns the way that a line leaves its first point.
func setOff(points []point) (way point) {
	for i := 1; i < len(points) && norm(way) < 3*joinDistance; i++ {
		way = points[i] - points[0]
	}
	return unit(way)
}

func (l *geoLine) points() []point {
	return collect(l.positions, func(p *position) point { return p.from(l.positions[0]) })
}

// repeatedLap finds the lap that a recording goes round again and again. A recording may begin in the paddock and
// take the pit lane now and then, so it tries laps from several places and keeps the first that the most of it follows.
func repeatedLap(line geoLine) (lap geoLine, found bool) {
	const sameRoad, tries, samples, enough = 15, 9, 64, 48
	points, along := line.points(), make([]float64, len(line.positions))
	for i := 1; i < len(points); i++ {
		along[i] = along[i-1] + norm(points[i]-points[i-1])
	}
	length, best := along[len(along)-1], enough
	for try := 0; try < tries && best < samples; try++ {
		start := sort.SearchFloat64s(along, length*float64(try)/(2*tries-2))
		origin, way, end := points[start], setOff(points[start:]), start+1
		for ; end < len(points); end++ {
			passes := dot(points[end-1]-origin, way) <= 0 && dot(points[end]-origin, way) > 0
			if passes && along[end]-along[start] >= track.MinLength.Float() && distanceToLine(origin, points[end-1:end+1]) < sameRoad {
				break
			}
		}
		if end == len(points) || along[end]-along[start] >= (1-overrun)*length {
			continue
		}
		// Only what lies outside the lap can show that the line repeats it.
		followed, outside := 0, length-(along[end]-along[start])
		for sample := range samples {
			at := outside * (float64(sample) + 0.5) / samples
			if at >= along[start] {
				at += along[end] - along[start]
			}
			if distanceToLine(points[min(sort.SearchFloat64s(along, at), len(points)-1)], points[start:end+1]) < sameRoad {
				followed++
			}
		}
		if followed > best {
			lap, found, best = geoLine{name: line.name, positions: line.positions[start:end]}, true, followed
		}
	}
	return lap, found
}

// withoutOverrun drops whatever runs on past a line's beginning, and returns how near to it the line comes back.
func withoutOverrun(line geoLine) (_ geoLine, gap float64) {
	points, length := line.points(), line.length()
	last, way := len(points)-1, setOff(points)
	gap = norm(points[last])
	for i, back := last, 0.0; i > 1 && back < overrun*length; i-- {
		// The line has overrun if an earlier chord passes the first point, going the same way.
		chord := points[i] - points[i-1]
		back += norm(chord)
		share := -dot(points[i-1], chord) / dot(chord, chord)
		miss := norm(points[i-1] + scale(chord, share))
		if share >= 0 && share <= 1 && miss < min(gap, 2*joinDistance) && dot(unit(chord), way) > 0.9 {
			last, gap = i-1, miss
		}
	}
	line.positions = line.positions[:last+1]
	return line, gap
}

// closes reports whether a gap between a line's ends is only its last chord left undrawn: one that is short, or like
// its other chords, or a straight that both ends point along. Any other would be road that nobody recorded.
func (l *geoLine) closes(gap float64) bool {
	points, length, longest := l.points(), l.length(), 0.0
	for i, p := range points[1:] {
		longest = max(longest, norm(p-points[i]))
	}
	last := len(points) - 1
	across := unit(-points[last])
	straight := dot(across, setOff(points)) > 0.97 && dot(across, unit(points[last]-points[last-1])) > 0.97
	return gap <= length/2 && (gap <= smallGap || straight || gap <= math.Min(1.5*longest, 4*length/float64(last)))
}

// withoutStrays drops repeated points and stray steps backwards.
func withoutStrays(all []position) ([]position, error) {
	const samePlace = 0.05
	lap := []position{all[0]}
	for _, p := range append(slices.Clip(all[1:]), all[0]) {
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
