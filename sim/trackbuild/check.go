package trackbuild

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

const (
	headroom    = 4.5 // between a road and whatever passes over it
	maxProblems = 50
)

// Problem is a fault that [Check] found.
type Problem struct {
	At    float64 `json:"at_m"` // metres from the start line
	Fault string  `json:"fault"`
}

func (p Problem) String() string { return fmt.Sprintf("at %.0f m: %s", p.At, p.Fault) }

// Check examines a track as shapes in the world, without the code that locates
// and contains a racer. It finds open or folded walls, a wall across the road,
// two roads that overlap without headroom, scenery inside the walls, and grid
// places, pickups or a racing line that are off the road or obstructed. It
// returns the first 50 problems, and none for a sound track.
func Check(t *track.Track) []Problem {
	w := newWorld(t)
	for i := 0; i < len(w.tiles) && len(w.problems) < maxProblems; i++ {
		w.checkWalls(i)
		w.checkOverlaps(i)
	}
	w.checkScenery()
	w.checkPlaces()
	return w.problems
}

// tile is the ground between two stations.
type tile struct {
	ground, road quad // corners: left and right at its start, right and left at its end
	height       float64
	bridge       bool
}

func (t *tile) wall(side track.Side) (from, to point) { return t.ground[side], t.ground[3-side] }

type world struct {
	track    *track.Track
	tiles    []tile
	near     atlas
	reach    float64 // the radius of the largest tile about its middle of the road
	problems []Problem
}

func newWorld(t *track.Track) *world {
	n := len(t.Stations)
	centre := collect(t.Stations, func(s *track.Station) point { return toPoint(s.Pos) })
	dirs := directions(centre)
	w := &world{track: t, tiles: make([]tile, n)}
	for i := range w.tiles {
		tile := &w.tiles[i]
		for corner, side := range [4]track.Side{track.Left, track.Right, track.Right, track.Left} {
			at := (i + corner/2) % n
			edge, outwards := t.Stations[at].Edges[side], scale(dirs[at]*1i, sign(side))
			tile.ground[corner] = centre[at] + scale(outwards, edge.Wall.Float())
			tile.road[corner] = centre[at] + scale(outwards, edge.Road.Float())
			w.reach = max(w.reach, edge.Wall.Float()+spacing)
		}
		tile.height, tile.bridge = t.Stations[i].Height.Float(), t.Stations[i].Flags&track.Bridge != 0
	}
	w.near = newAtlas(collect(w.tiles, func(t *tile) point { return t.road.middle() }))
	return w
}

// report notes a problem, unless the same one was just seen close by.
func (w *world) report(station int, format string, args ...any) {
	p := Problem{At: float64(station) * spacing, Fault: fmt.Sprintf(format, args...)}
	seen := slices.ContainsFunc(w.problems, func(q Problem) bool { return q.Fault == p.Fault && math.Abs(q.At-p.At) < 50 })
	if !seen && len(w.problems) < maxProblems {
		w.problems = append(w.problems, p)
	}
}

// checkWalls looks out from the middle of a tile to each side. The first wall that it sees must be beyond the road.
func (w *world) checkWalls(i int) {
	here := &w.tiles[i]
	eye := here.road.middle()
	for side := track.Left; side <= track.Right; side++ {
		roadEdge := (here.road[side] + here.road[3-side]) / 2
		from, to := here.wall(side)
		if dot(to-from, here.road[2]+here.road[3]-here.road[0]-here.road[1]) <= 0 {
			w.report(i, "a wall folds back on itself")
		}
		nearest := math.Inf(1)
		for j := range w.near.within(eye, 2*w.reach) {
			for otherSide := track.Left; otherSide <= track.Right && math.Abs(w.tiles[j].height-here.height) < headroom; otherSide++ {
				from, to := w.tiles[j].wall(otherSide)
				if share, hit := meet(eye, eye+scale(unit(roadEdge-eye), w.reach), from, to); hit {
					nearest = min(nearest, share*w.reach)
				}
			}
		}
		if math.IsInf(nearest, 1) {
			w.report(i, "the wall is open")
		} else if nearest < norm(roadEdge-eye)-0.05 {
			w.report(i, "a wall stands on the road")
		}
	}
}

func (w *world) checkOverlaps(i int) {
	here := &w.tiles[i]
	for j := range w.near.within(here.road.middle(), 2*w.reach) {
		other := &w.tiles[j]
		rise := other.height - here.height
		if j == i || rise < 0 || rise >= headroom && other.bridge || apart(i, j, len(w.tiles)) <= spacing || !here.ground.overlaps(other.ground) {
			continue
		}
		if rise < headroom {
			w.report(i, "another part of the track overlaps this one with under %.1f m of headroom", headroom)
		} else {
			w.report(j, "the road passes over another without a bridge")
		}
	}
}

func (w *world) checkScenery() {
	for _, p := range w.track.Scenery {
		if len(w.problems) == maxProblems {
			return
		}
		footprint := rectangle(toPoint(p.Pos), cmplx.Rect(1, p.Heading.Float()), p.Length.Float(), p.Width.Float())
		base, radius := p.Base.Float(), footprint.radius()+w.reach
		// Every tile is tried: a prop can be as large as the map, and then the atlas is no help.
		for i, middle := range w.near.points {
			if d := middle - toPoint(p.Pos); dot(d, d) > radius*radius {
				continue
			}
			tile := &w.tiles[i]
			clear := p.Kind == track.Airship && base > tile.height+headroom || p.Kind == track.Water && base < tile.height
			if !clear && footprint.overlaps(tile.ground) {
				w.report(i, "scenery (%v) is inside the walls", p.Kind)
				break
			}
		}
	}
}

// onRoad reports whether a place is on asphalt at its own level.
func (w *world) onRoad(pos point, height float64) bool {
	for i := range w.near.within(pos, w.reach) {
		if math.Abs(w.tiles[i].height-height) < headroom && w.tiles[i].road.overlaps(rectangle(pos, 1, 0.1, 0.1)) {
			return true
		}
	}
	return false
}

func (w *world) checkPlaces() {
	const racerRadius = 0.8
	t := w.track
	check := func(what string, p track.Place, solid bool) {
		station := int(p.Progress / track.Spacing)
		if !w.onRoad(toPoint(p.Pos), p.Height.Float()) {
			w.report(station, "%s is off the road", what)
		}
		for _, stack := range t.Stacks {
			level := (stack.Height - p.Height).Abs().Float() < headroom
			if solid && level && norm(toPoint(stack.Pos.Sub(p.Pos))) < stack.HalfWidth.Float()+racerRadius {
				w.report(station, "%s touches a tyre stack", what)
			}
		}
	}
	for i, p := range t.Grid {
		check("a grid place", p, true)
		if slices.ContainsFunc(t.Grid[:i], func(q track.Place) bool { return norm(toPoint(p.Pos.Sub(q.Pos))) < 3*racerRadius }) {
			w.report(int(p.Progress/track.Spacing), "two grid places touch")
		}
	}
	for _, f := range slices.Concat(t.Coins, t.Boxes, t.Pads, t.Ramps) {
		check("a "+f.Kind.String(), f.Place, false)
	}
	for i, s := range t.Stations {
		check("the racing line", track.Place{Progress: track.Spacing * fixed.Num(i), Pos: s.LinePos, Height: s.Height}, true)
	}
	slices.SortStableFunc(w.problems, func(a, b Problem) int { return cmp.Compare(a.At, b.At) })
}
