package effects

import (
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

const (
	markLength  = 0.9
	markSeconds = 12
	markReach   = 55
)

// mark is a short piece of a tyre's trail.
type mark struct {
	from, to, across geom.Vec
	colour           geom.Colour
	laid             float32
}

// marks is a ring in which new marks replace the oldest.
type marks struct {
	ring [900]mark
	next int
	// ends holds where each racer's rear tyres last marked, or zero.
	ends [sim.MaxRacers][2]geom.Vec
}

// markColour is what a racer's tyres leave behind: nothing, if it is clear.
func (e *Effects) markColour(r *field.Racer) geom.Colour {
	switch {
	case !r.Grounded() || r.Air > 0:
	case r.Surface == track.Sand || r.Surface == track.Grass:
		return geom.RGB(0x503818).Fade(0.2)
	case r.Kart.Drift != 0 || r.Slip > 150 || r.Car.Axles[sim.Front].Locked:
		return geom.RGB(0x101018).Fade(0.36 - 0.2*e.field.Wetness)
	}
	return geom.Colour{}
}

func (m *marks) lay(r *field.Racer, colour geom.Colour, seconds float32) {
	for wheel := range 2 {
		end, at := &m.ends[r.Index][wheel], contact(r, wheel)
		gap := end.To(at)
		switch {
		case colour.A == 0:
			*end = geom.Vec{}
		case *end == geom.Vec{} || gap > 12:
			*end = at
		case gap >= markLength:
			pieces := int(gap / markLength)
			across := geom.Up(r.Shape.Wheels[wheel].Width * 0.36).Cross(at.Sub(*end).Unit())
			for i := range pieces {
				m.ring[m.next] = mark{end.Lerp(at, float32(i)/float32(pieces)), end.Lerp(at, float32(i+1)/float32(pieces)), across, colour, seconds}
				m.next = (m.next + 1) % len(m.ring)
			}
			*end = at
		}
	}
}

func (m *marks) draw(s *render.Scene, seconds float32) {
	for i := range m.ring {
		k := &m.ring[i]
		if k.colour.A == 0 {
			continue
		}
		age, distance := seconds-k.laid, s.Origin.To(k.from)
		if reach := markReach * s.Detail; age >= 0 && age < markSeconds && distance < reach {
			colour := k.colour.Fade(geom.Ramp(age, markSeconds, markSeconds/2) * geom.Ramp(distance, reach, reach*0.7))
			s.Polygon(colour, render.MarkLead, k.from.Add(k.across), k.to.Add(k.across), k.to.Sub(k.across), k.from.Sub(k.across))
		}
	}
}
