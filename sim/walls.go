package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// contact is what became of a move. It is small enough for registers, which matters in WebAssembly.
type contact struct {
	// forward runs along the wall that was met, in the racing direction, and is zero if none was.
	forward           fixed.Vec
	onLeft, respawned bool
}

// normal points away from the wall.
func (c contact) normal() fixed.Vec {
	if c.onLeft {
		return c.forward.Left().Neg()
	}
	return c.forward.Left()
}

// settle finds a racer on the track after its Pos has moved, and holds a disc of that radius inside the walls. It
// sets the spot, distance, surface, height and OnWall; what a wall does to speed and heading is up to the class.
func (r *race) settle(i int, radius fixed.Num) contact {
	racer, t := &r.Racers[i], r.Track
	spot := t.Locate(racer.Pos, racer.Station)
	station := &t.Stations[spot.Station]
	var met contact
	racer.OnWall = false
	if !r.clearOfWalls(station, spot.Offset, radius) || !within(racer.Pos, station.Pos, 2*track.MaxWall) {
		var lost bool
		if spot, met, lost = r.holdInside(racer, spot, radius); lost {
			r.respawn(i)
			return contact{respawned: true}
		}
	}
	r.advance(racer, t.Gap(racer.Progress, spot.Progress))
	racer.Spot, racer.Z, racer.Surface = spot, t.Height(spot)+racer.Air, t.Surface(spot)
	return met
}

// clearOfWalls is a quick test that passes for most racers. A wall tapers by at most the spacing in one segment.
func (r *race) clearOfWalls(station *track.Station, offset, radius fixed.Num) bool {
	room := min(station.Edges[track.Left].Wall-offset, station.Edges[track.Right].Wall+offset)
	return room > radius+track.Spacing && station.Flags&track.PitWall == 0
}

func (r *race) holdInside(racer *Racer, spot track.Spot, radius fixed.Num) (held track.Spot, met contact, lost bool) {
	t := r.Track
	// The side of the pit wall is the one that the racer was on, however far it has moved since.
	right, left := t.Walls(spot, racer.Offset)
	held = spot
	held.Offset = spot.Offset.Clamp(right+radius, left-radius)
	excess := spot.Offset - held.Offset
	if excess.Abs() > r.rules.lostBeyond || !within(racer.Pos, t.Stations[spot.Station].Pos, 2*track.MaxWall) {
		return spot, met, true
	}
	if excess == 0 {
		return spot, met, false
	}
	racer.Pos, racer.OnWall = t.World(held), true
	return held, contact{forward: r.wallDirection(held, excess > 0), onLeft: excess > 0}, false
}

// wallDirection returns the direction of the wall on one hand of a spot, taper and all.
func (r *race) wallDirection(spot track.Spot, onLeft bool) fixed.Vec {
	t := r.Track
	face := func(along fixed.Num) fixed.Vec {
		at := track.Spot{Station: spot.Station, Progress: fixed.Num(spot.Station)*track.Spacing + along}
		right, left := t.Walls(at, spot.Offset)
		if at.Offset = right; onLeft {
			at.Offset = left
		}
		return t.World(at)
	}
	return face(track.Spacing - 1).Sub(face(0)).Unit()
}

// within is a quick test that two points are no more than reach apart along either axis.
func within(a, b fixed.Vec, reach fixed.Num) bool {
	return max(uint64(a.X-b.X+reach), uint64(a.Y-b.Y+reach)) <= uint64(2*reach)
}

// closer reports whether two points are less than reach apart.
func closer(a, b fixed.Vec, reach fixed.Num) bool {
	return within(a, b, reach) && a.Sub(b).LenSq() < reach.Mul(reach)
}

// sameRoad reports whether two things that are near in the world are also near on the track, and so are not on
// two roads that cross or lie side by side.
func (c *Course) sameRoad(a, b *Position) bool {
	const reach = 15 * metre
	return c.Track.Gap(a.Progress, b.Progress).Abs() <= reach
}

// Solid reports whether other racers and items can touch the racer: not in the pit lane, nor just after a respawn.
func (r *Racer) Solid() bool { return r.Pit == OnTrack && r.Respawned == 0 }
