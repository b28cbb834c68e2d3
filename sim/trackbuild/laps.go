package trackbuild

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/retick/retick/sim/track"
)

const (
	// maxSearch bounds the roads that the search for laps may try, since each fork can double their number.
	maxSearch = 5_000_000
	// sharpestFork is the cosine of a turn at a junction that is really a way in, taken backwards.
	sharpestFork = -0.82
	// straightOver is the cosine of the most that a lap may turn at a junction that it crosses twice.
	straightOver = 0.82
	// pitLaneDoubt is the share of its length by which a lap through the pits must be nearer to win.
	pitLaneDoubt = 0.02
)

// lap is a closed way round some roads.
type lap struct {
	legs    []leg
	metres  float64
	pitLane bool
}

type leg struct {
	*road
	backwards bool
}

// findLaps returns every lap of a map: those that follow its roads from junction to junction, and any chain of them
// that only lacks its last chord.
func findLaps(lines, chains []geoLine) ([]lap, error) {
	search := lapSearch{network: newNetwork(lines)}
	search.taken, search.passes = make([]bool, len(search.roads)), make([][]float64, len(search.exits))
	for first, r := range search.roads {
		for _, out := range slices.Concat(search.exits[r.junctions[0]], search.exits[r.junctions[1]]) {
			if out.road == first && search.first != out {
				search.first = out
				search.take(out, 0)
			}
			if r.junctions[0] == r.junctions[1] && out.road == first {
				break // a ring on its own goes as it is drawn
			}
		}
	}
	if search.steps > maxSearch {
		return nil, errors.New("the roads fork in too many ways to try them all: keep only the circuit's own")
	}
	for _, chain := range chains {
		gap, metres := norm(chain.end(0).from(chain.end(1))), chain.length()
		if gap >= joinDistance && gap <= smallGap && metres >= track.MinLength.Float() {
			search.found = append(search.found, lap{legs: []leg{{road: &road{geoLine: chain, metres: metres}}}, metres: metres + gap})
		}
	}
	return search.found, nil
}

// lapSearch finds each lap once, from the first of its roads in the file.
type lapSearch struct {
	*network
	first exit
	route []exit
	taken []bool
	// passes has, for each junction, the cosine of the turn that the route made there each time.
	passes [][]float64
	steps  int
	found  []lap
}

func (s *lapSearch) take(out exit, metres float64) {
	r := &s.roads[out.road]
	s.steps++
	if metres += r.metres; s.steps > maxSearch || metres > track.MaxLength.Float() || r.oneWay && out.from == 1 {
		return
	}
	s.route, s.taken[out.road] = append(s.route, out), true
	junction := r.junctions[1-out.from]
	for _, next := range s.exits[junction] {
		turn, before := dot(out.arriving, next.leaving), s.passes[junction]
		if len(s.exits[junction]) > 2 && turn < sharpestFork || len(before) > 1 || len(before) == 1 && min(before[0], turn) < straightOver {
			continue
		}
		if next == s.first {
			s.keep(metres)
		} else if next.road > s.first.road && !s.taken[next.road] {
			s.passes[junction] = append(before, turn)
			s.take(next, metres)
			s.passes[junction] = before
		}
	}
	s.route, s.taken[out.road] = s.route[:len(s.route)-1], false
}

func (s *lapSearch) keep(metres float64) {
	found, oneWay := lap{metres: metres}, false
	s.steps += len(s.route)
	for _, out := range s.route {
		r := &s.roads[out.road]
		found.legs = append(found.legs, leg{r, out.from == 1})
		found.pitLane, oneWay = found.pitLane || r.pitLane, oneWay || r.oneWay
	}
	// A lap that can be driven both ways goes as its first road is drawn.
	if metres >= track.MinLength.Float() && (oneWay || s.first.from == 0) {
		s.found = append(s.found, found)
	}
}

func (p *plan) chooseLap(laps []lap, length float64) (geoLine, error) {
	slices.SortStableFunc(laps, func(a, b lap) int { return cmp.Compare(a.distanceFrom(length), b.distanceFrom(length)) })
	if length == 0 && len(laps) > 1 {
		return geoLine{}, fmt.Errorf("the roads make %d laps: pick the one nearest to a length with --length METRES%s",
			len(laps), listing(len(laps), func(i int) string { return laps[i].describe(laps[min(i, 1)^1]) }))
	}
	if len(laps) > 1 {
		p.notef("the roads make %d laps, and this is the one of %s; the next nearest is %s", len(laps), laps[0].describe(laps[1]), laps[1].describe(laps[0]))
	} else {
		p.notef("the roads make one lap, and those that are not part of it were left out")
	}
	return laps[0].line(), nil
}

// distanceFrom ranks laps by how near they are to a length, or with none from the longest down. A lap through the pit
// lane is about as long as the real one, so it has to be clearly nearer.
func (l lap) distanceFrom(length float64) float64 {
	doubt := pitLaneDoubt * length
	if length == 0 {
		length, doubt = track.MaxLength.Float(), track.MaxLength.Float()
	}
	if !l.pitLane {
		doubt = 0
	}
	return math.Abs(l.metres-length) + doubt
}

// describe gives a lap's length and a few of its roads' names, first those that tell it from another.
func (l lap) describe(other lap) string {
	const mostNames = 3
	var own, shared []string
	for _, part := range l.legs {
		if name := fmt.Sprintf("%.40q", part.name); part.name != "" && !slices.Contains(own, name) && !slices.Contains(shared, name) {
			if slices.ContainsFunc(other.legs, func(o leg) bool { return o.name == part.name }) {
				shared = append(shared, name)
			} else {
				own = append(own, name)
			}
		}
	}
	text := fmt.Sprintf("%.0f m", l.metres)
	if names := append(own, shared...); len(names) > 0 {
		text += " by " + strings.Join(names[:min(len(names), mostNames)], ", ")
	}
	return text
}

// line joins the lap's roads. It has a name only if most of its length does, since a map names each corner.
func (l lap) line() (line geoLine) {
	named := map[string]float64{}
	for _, part := range l.legs {
		positions := slices.Clone(part.positions)
		if part.backwards {
			slices.Reverse(positions)
		}
		line.positions = append(line.positions, positions...)
		if named[part.name] += part.metres; named[part.name] > l.metres/2 {
			line.name = part.name
		}
	}
	return line
}
