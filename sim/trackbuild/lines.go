package trackbuild

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	maxGeoLines  = 2000
	maxGeoPoints = 200_000
	joinDistance = 5.0 // ends nearer than this are one place
	samePoint    = 0.01
	mostListed   = 12
)

var errManyLines = fmt.Errorf("the file has over %d lines: keep only the circuit", maxGeoLines)

// geoLine is a recorded stretch of road, or a whole lap.
type geoLine struct {
	name      string
	positions []position
	// oneWay says that it is driven only as it is drawn, and pitLane that a lap does not usually take it.
	oneWay, pitLane bool
}

func (l *geoLine) length() (length float64) {
	for i, p := range l.positions[1:] {
		length += norm(p.from(l.positions[i]))
	}
	return length
}

func (l *geoLine) end(last int) position { return l.positions[last*(len(l.positions)-1)] }

// chooseLine finds the lap among a file's lines.
func (p *plan) chooseLine(lines []geoLine, options Options) (geoLine, error) {
	lines = slices.DeleteFunc(lines, func(l geoLine) bool { return len(l.positions) < 2 })
	if len(lines) > maxGeoLines {
		return geoLine{}, errManyLines
	}
	lines = withoutCopies(lines)
	// Ends that coincide go first, or both ends of a short piece would meet its neighbours and look like a fork.
	chains := joinLines(joinLines(lines, samePoint), joinDistance)
	switch {
	case len(chains) == 0:
		return geoLine{}, errors.New("the file has no line, only points or nothing at all")
	case options.Line < 0 || options.Line > len(chains):
		return geoLine{}, fmt.Errorf("there is no line %d: the file has %d", options.Line, len(chains))
	case options.Line > 0 || len(chains) == 1:
		return chains[max(options.Line, 1)-1], nil
	}
	laps, err := findLaps(lines, chains)
	if err != nil {
		return geoLine{}, err
	}
	// A small ring beside a long line that does not close is more likely a kart track than the circuit that is wanted.
	outshone := len(laps) == 1 && options.Length == 0 && slices.ContainsFunc(chains, func(c geoLine) bool { return c.length() > 1.5*laps[0].metres })
	if len(laps) == 0 || outshone {
		return geoLine{}, fmt.Errorf("the file's %d lines do not join into one lap: keep one, or pick it with --line N%s", len(chains),
			listing(len(chains), func(i int) string {
				gap := norm(chains[i].end(0).from(chains[i].end(1)))
				return fmt.Sprintf("%d is %.40q, %.0f m, with its ends %.0f m apart", i+1, cmp.Or(chains[i].name, "unnamed"), chains[i].length(), gap)
			}))
	}
	return p.chooseLap(laps, options.Length)
}

func listing(count int, describe func(i int) string) string {
	var list strings.Builder
	for i := range min(count, mostListed) {
		list.WriteString("; " + describe(i))
	}
	if count > mostListed {
		fmt.Fprintf(&list, "; and %d more", count-mostListed)
	}
	return list.String()
}

// withoutCopies keeps one of each line, whichever way it is drawn. A map's export lists a way once for each route that
// it belongs to.
func withoutCopies(lines []geoLine) (kept []geoLine) {
	type outline struct {
		points int
		ends   [2]float64
	}
	same := func(a, b position) bool { return a.longitude == b.longitude && a.latitude == b.latitude }
	alike := map[outline][]int{}
	for _, line := range lines {
		a, b := line.end(0), line.end(1)
		key := outline{len(line.positions), [2]float64{a.longitude + b.longitude, a.latitude + b.latitude}}
		backwards := slices.Clone(line.positions)
		slices.Reverse(backwards)
		copied := slices.IndexFunc(alike[key], func(i int) bool {
			return slices.EqualFunc(kept[i].positions, line.positions, same) || slices.EqualFunc(kept[i].positions, backwards, same)
		})
		if copied < 0 {
			alike[key], kept = append(alike[key], len(kept)), append(kept, line)
		} else if first := &kept[alike[key][copied]]; line.oneWay && !first.oneWay {
			first.positions, first.oneWay = line.positions, true
		}
	}
	return kept
}

// joinLines chains lines whose ends are within reach, in any order and direction.
// It stops at a fork, where the way on is not known.
func joinLines(lines []geoLine, reach float64) (chains []geoLine) {
	type tip struct{ line, last int }
	meeting := make(map[tip][]tip)
	for i := range 2 * len(lines) {
		a := tip{i / 2, i % 2}
		for j := range i {
			b := tip{j / 2, j % 2}
			p, q := lines[a.line].end(a.last), lines[b.line].end(b.last)
			// A third meeting changes nothing, and the latitudes alone rule out most pairs.
			if len(meeting[a]) < 2 && math.Abs(p.latitude-q.latitude) < 1e-3 && norm(p.from(q)) < reach && (a.line != b.line || lines[a.line].length() > 2*reach) {
				meeting[a], meeting[b] = append(meeting[a], b), append(meeting[b], a)
			}
		}
	}
	used := make([]bool, len(lines))
	// follow returns the positions that lead on from a tip, and the number of one-way lines that it takes as they are
	// drawn, less those that it takes backwards.
	follow := func(at tip) (positions []position, withTraffic int) {
		for len(meeting[at]) == 1 && len(meeting[meeting[at][0]]) == 1 && !used[meeting[at][0].line] {
			next := meeting[at][0]
			part := slices.Clone(lines[next.line].positions)
			if next.last == 1 {
				slices.Reverse(part)
			}
			if lines[next.line].oneWay {
				withTraffic += 1 - 2*next.last
			}
			positions, used[next.line], at = append(positions, part...), true, tip{next.line, 1 - next.last}
		}
		return positions, withTraffic
	}
	for i, line := range lines {
		if used[i] {
			continue
		}
		used[i] = true
		after, onwards := follow(tip{i, 1})
		before, backwards := follow(tip{i, 0})
		slices.Reverse(before)
		if line.positions = slices.Concat(before, line.positions, after); !line.oneWay && onwards < backwards {
			slices.Reverse(line.positions)
		}
		line.oneWay = line.oneWay || onwards != backwards
		chains = append(chains, line)
	}
	return chains
}
