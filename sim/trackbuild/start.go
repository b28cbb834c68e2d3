package trackbuild

import (
	"errors"
	"math"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// The pit lane's cross-section, as distances from the edge of the road.
const (
	pitWallAt = 1.5
	pitLaneAt = 4.75
	pitBoxAt  = 8.75
	pitWidth  = 11.5
)

const poleDistance = 5 // behind the start line

func (s style) gridLength() float64 { return poleDistance + float64(s.gridPlaces)*s.gridStep }

// pitReach is how far the pit wall runs each way from the start line.
func (s style) pitReach() float64 {
	const leadIn = 12
	return spacing * math.Ceil((float64(s.gridPlaces)*s.boxStep/2+leadIn)/spacing)
}

// placeStart settles the start line and the pit lane's side. Unless the source
// places it, the line goes as near to the source's beginning as there is a
// straight for the grid, and room for the pits.
func (c *course) placeStart() error {
	if c.length() < 3*(c.style.gridLength()+2*poleDistance) {
		return errors.New("the lap is too short for a grid of twenty: make it a kart track")
	}
	if c.start != nil {
		c.first = c.station(*c.start)
		if c.pit != nil && !c.choosePitSide() {
			return anchor{line: c.pit.line}.errorf("the pit lane needs %.0f m of gentle, open road each way from the start, with %.0f m free beside it",
				c.style.pitReach()+c.style.pitTaper, 2*pitWidth)
		}
		return nil
	}
	if c.pit != nil {
		if c.seekStart(c.choosePitSide) {
			return nil
		}
		if !c.pit.optional {
			return anchor{line: c.pit.line}.errorf("no stretch of %.0f m has room for a pit lane on this side", 2*(c.style.pitReach()+c.style.pitTaper))
		}
		c.notef("no straight has room for a pit lane, so there is none")
		c.pit = nil
	}
	if !c.seekStart(func() bool { return true }) {
		c.first = 0
	}
	return nil
}

// seekStart tries ever less straight places for the grid until one is accepted.
func (c *course) seekStart(accept func() bool) bool {
	for _, radius := range []float64{400, 150, 60, 25} {
		for k := range c.nodes {
			// Forwards from the beginning for a short way, then each way in turn.
			if c.first = k; k > steps(c.style.gridLength()) {
				away := k - steps(c.style.gridLength())
				c.first = [2]int{steps(c.style.gridLength()) + away/2, -(away + 1) / 2}[away%2]
			}
			if c.open(-c.style.gridLength(), c.style.gridLength()/3, radius) && accept() {
				if moved := apart(c.first, 0, len(c.nodes)); moved > 0 && c.nodes[0].line == 0 {
					c.notef("the start line is %.0f m from the first point, where the grid and pits fit", moved)
				}
				return true
			}
		}
	}
	return false
}

// open reports whether a stretch around the start line is uncovered, off any crossing, and no tighter than a radius.
func (c *course) open(from, to, radius float64) bool {
	for i := steps(from); i <= steps(to); i++ {
		if n := c.node(i); math.Abs(n.curvature)*radius > 1 || n.flags&^track.WingZone != 0 {
			return false
		}
		for _, x := range c.crossings {
			if x[0].holds(c.first+i, len(c.nodes)) || x[1].holds(c.first+i, len(c.nodes)) {
				return false
			}
		}
	}
	return true
}

func (c *course) choosePitSide() bool {
	const leastRadius = 30
	reach := c.style.pitReach() + c.style.pitTaper
	if 4*reach > c.length() || !c.open(-reach, reach, leastRadius) {
		return false
	}
	for _, side := range c.pit.sides {
		fits := true
		for i := -steps(reach); i <= steps(reach) && fits; i++ {
			fits = c.node(i).room[side] >= c.node(i).road+c.pitWidthAt(i)
		}
		if fits {
			c.out.Pit.Side = side
			return true
		}
	}
	return false
}

// pitWidthAt returns how much the pit lane needs beside the road at a station near the start line.
func (c *course) pitWidthAt(station int) float64 {
	beyond := math.Abs(float64(station))*spacing - c.style.pitReach()
	// The wall opens faster than the lane moves over, to leave it a margin.
	return pitWidth * clamp(1.2*(1-beyond/c.style.pitTaper), 0, 1)
}

func (c *course) pavePit() {
	if c.pit == nil {
		return
	}
	pit, side := &c.out.Pit, c.out.Pit.Side
	reach, taper := c.style.pitReach(), c.style.pitTaper
	var road float64
	for i := -steps(reach); i <= steps(reach); i++ {
		road = max(road, c.node(i).road)
	}
	for i := -steps(reach + taper); i < steps(reach+taper); i++ {
		n := c.node(i)
		n.kerb[side], n.surface[side] = n.road, track.Asphalt
		if n.wall[side] = max(n.wall[side], road+c.pitWidthAt(i)); c.pitWidthAt(i) == pitWidth {
			n.wall[side] = road + pitWidth
		}
	}
	for i, wall := range shave(collect(c.nodes, func(n *node) float64 { return n.wall[side] }), 3*wallTaper) {
		c.nodes[i].wall[side] = wall
	}
	pit.Fork, pit.Entry, pit.Exit, pit.Merge = c.progress(-reach-taper), c.progress(-reach), c.progress(reach), c.progress(reach+taper)
	pit.Wall, pit.Lane = fixed.FromFloat(sign(side)*(road+pitWallAt)), fixed.FromFloat(sign(side)*(road+pitLaneAt))
	pit.Limit = fixed.FromFloat(c.style.pitLimit)
	for box := range c.style.gridPlaces {
		along := (float64(c.style.gridPlaces-1)/2 - float64(box)) * c.style.boxStep
		pit.Boxes = append(pit.Boxes, c.place(along, sign(side)*(road+pitBoxAt)))
	}
}

// placeMarks sets the grid, checkpoints, sectors and wing zones.
func (c *course) placeMarks() error {
	side := math.Copysign(1, c.node(0).racingLine)
	for place := range c.style.gridPlaces {
		behind := poleDistance + float64(place)*c.style.gridStep
		c.out.Grid = append(c.out.Grid, c.place(-behind, side*min(3, c.node(-steps(behind)).road/2)))
		side = -side
	}

	count := float64(c.style.checkpoints)
	step := min(c.length()/count, (c.length()-c.style.gridLength()-poleDistance)/(count-1))
	c.out.Checkpoints = []fixed.Num{0}
	for k := 1.0; k < count; k++ {
		// A racer respawns at a checkpoint, so it moves back from any obstacle.
		at := steps(k * step)
		for at > steps((k-0.6)*step) && c.obstructed(at) {
			at--
		}
		c.out.Checkpoints = append(c.out.Checkpoints, c.progress(float64(at)*spacing))
	}
	c.out.Sectors = [2]fixed.Num{c.out.Checkpoints[c.style.checkpoints/3], c.out.Checkpoints[2*c.style.checkpoints/3]}
	c.placeWingZones()
	return nil
}

// placeWingZones marks the two longest straights of a circuit track whose source marks none.
func (c *course) placeWingZones() {
	const leastLength, leastRadius, afterCorner, beforeCorner = 350, 700, 60, 90
	for _, z := range c.zones {
		if z.flag == track.WingZone {
			return
		}
	}
	if c.info.Class != track.Circuit {
		return
	}
	var longest [2]span
	for i, from := 0, -1; i < 2*len(c.nodes) && from < len(c.nodes); i++ {
		if math.Abs(c.node(i).lineCurvature)*leastRadius < 1 {
			continue
		}
		if run := (span{from, i}); from >= 0 && i-from > longest[0].to-longest[0].from {
			longest = [2]span{run, longest[0]}
		} else if from >= 0 && i-from > longest[1].to-longest[1].from {
			longest[1] = run
		}
		from = i
	}
	for _, run := range longest {
		for i := run.from + steps(afterCorner); run.to-run.from >= steps(leastLength) && i < run.to-steps(beforeCorner); i++ {
			c.node(i).flags |= track.WingZone
		}
	}
}
