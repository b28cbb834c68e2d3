package sim

import (
	"slices"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// formGrid puts the racers on their marks: those that the setup lists, then humans, then bots.
func (c *Course) formGrid(s *State) {
	order := s.Order[:0]
	for _, listed := range c.Setup.Grid {
		if int(listed) < len(s.Racers) {
			order = append(order, listed)
		}
	}
	for _, human := range [...]bool{true, false} {
		for i := range uint8(len(s.Racers)) {
			if s.Racers[i].Human == human && !slices.Contains(order, i) {
				order = append(order, i)
			}
		}
	}
	for slot, i := range order {
		racer, mark := &s.Racers[i], c.Track.Grid[slot]
		distance := mark.Progress - c.Track.Length
		if c.Setup.FlyingStart {
			distance -= c.rules.runUp
		}
		racer.GridSlot, racer.Place = uint8(slot), uint8(slot+1)
		c.put(racer, distance, mark.Offset)
		if c.Setup.Session.Timed() {
			c.park(racer)
		}
	}
}

// put stands a racer on the asphalt at a race distance, facing along the track.
func (c *Course) put(racer *Racer, distance, offset fixed.Num) {
	edges := &c.Track.At(distance).Edges
	spot := c.Track.Spot(distance, offset.Clamp(metre-edges[track.Right].Road, edges[track.Left].Road-metre))
	racer.Position = c.positionAt(spot)
	racer.Heading, racer.Distance, racer.Surface = c.Track.Heading(spot), distance, track.Asphalt
	racer.Vel, racer.Speed, racer.Air = fixed.Vec{}, 0, 0
}

func (c *Course) positionAt(spot track.Spot) Position {
	return Position{Pos: c.Track.World(spot), Z: c.Track.Height(spot), Spot: spot}
}
