package trackbuild

import (
	"math"
	"slices"
)

// network is a map's roads, cut at every place where they meet.
type network struct {
	roads []road
	// exits has the ways out of each junction.
	exits [][]exit
}

// road runs from one junction to the next.
type road struct {
	geoLine
	junctions [2]int
	metres    float64
}

// exit is a road, taken as it is drawn or backwards.
type exit struct {
	road int
	// from is the end at which it is entered: 0 as it is drawn, or 1.
	from int
	// leaving and arriving are the headings at its two ends.
	leaving, arriving point
}

func newNetwork(lines []geoLine) *network {
	places, count := numberPlaces(lines)
	// A stretch that an earlier line has drawn is left out. The rest make a junction of any place that is not just passed.
	drawnBy, chords := map[[2]int]int{}, make([]int, count)
	chordOf := func(line, i int) [2]int {
		return [2]int{min(places[line][i], places[line][i+1]), max(places[line][i], places[line][i+1])}
	}
	for line := range lines {
		for i := range len(places[line]) - 1 {
			if chord := chordOf(line, i); drawnBy[chord] == 0 && chord[0] != chord[1] {
				drawnBy[chord] = line + 1
				chords[chord[0]]++
				chords[chord[1]]++
			}
		}
	}
	n := &network{exits: make([][]exit, count)}
	for line, whole := range lines {
		begin, last := 0, len(places[line])-1
		for i := range last {
			chord := chordOf(line, i)
			if chord[0] != chord[1] && drawnBy[chord] != line+1 {
				n.add(whole, places[line], begin, i)
				begin = i + 1
			} else if delete(drawnBy, chord); chords[places[line][i+1]] != 2 || i+1 == last {
				n.add(whole, places[line], begin, i+1)
				begin = i + 1
			}
		}
	}
	return n
}

func (n *network) add(line geoLine, places []int, begin, end int) {
	if !slices.ContainsFunc(places[begin:end+1], func(place int) bool { return place != places[begin] }) {
		return
	}
	line.positions = line.positions[begin : end+1]
	index, points := len(n.roads), line.points()
	n.roads = append(n.roads, road{geoLine: line, junctions: [2]int{places[begin], places[end]}, metres: line.length()})
	onwards := setOff(points)
	slices.Reverse(points)
	back := setOff(points)
	n.exits[places[begin]] = append(n.exits[places[begin]], exit{road: index, leaving: onwards, arriving: -back})
	n.exits[places[end]] = append(n.exits[places[end]], exit{road: index, from: 1, leaving: back, arriving: -onwards})
}

// numberPlaces gives each point of each line the number of its place. Points that coincide share one, and a loose end
// takes that of the nearest point within reach.
func numberPlaces(lines []geoLine) (places [][]int, count int) {
	const degreesOfOnePlace = 1e-7
	var points []point
	var visits, owners []int
	numbers := map[[2]float64]int{}
	places = make([][]int, len(lines))
	for line := range lines {
		for _, at := range lines[line].positions {
			key := [2]float64{math.Round(at.longitude / degreesOfOnePlace), math.Round(at.latitude / degreesOfOnePlace)}
			place, known := numbers[key]
			if !known {
				place, numbers[key] = len(points), len(points)
				points, visits, owners = append(points, at.from(lines[0].positions[0])), append(visits, 0), append(owners, line)
			}
			places[line] = append(places[line], place)
			visits[place]++
		}
	}
	near := newAtlas(points)
	for line, own := range places {
		for _, end := range []int{0, len(own) - 1} {
			loose, otherEnd := own[end], own[len(own)-1-end]
			nearest, least := loose, joinDistance
			for place := range near.within(points[loose], joinDistance) {
				elsewhere := owners[place] != line || place == otherEnd && lines[line].length() > 2*joinDistance
				if distance := norm(points[place] - points[loose]); visits[loose] == 1 && visits[place] > 0 && elsewhere && distance < least {
					nearest, least = place, distance
				}
			}
			visits[loose]--
			visits[nearest]++
			own[end] = nearest
		}
	}
	return places, len(points)
}
