package sim

import "github.com/retick/retick/core/fixed"

const maxDebris = 12

// Debris is a piece of a car that lies on the track.
type Debris struct {
	Position
	// Ticks is a timer for when the marshals will have cleared it.
	Ticks uint16
}

// shed drops a piece near a car, if there is a slot for it. Walls throw pieces back towards the road.
func (r *carRace) shed(k car) {
	for slot := range r.Control.Debris {
		if piece := &r.Control.Debris[slot]; piece.Ticks == 0 {
			draws := debrisStream.draws(r.Seed, slot, int32(r.Tick))
			spot := r.Track.Spot(k.Progress+fixed.FromInt(draws.Below(12)), k.Offset*fixed.Num(draws.Between(30, 100))/100)
			*piece = Debris{r.positionAt(spot), r.control.debrisTicks}
			r.tell(EventDebris, k.index, int32(slot), 0)
			return
		}
	}
}

func (r *carRace) runDebris() {
	t := &r.control
	for slot := range r.Control.Debris {
		piece := &r.Control.Debris[slot]
		if runDown(&piece.Ticks); piece.Ticks == 0 || piece.Ticks > t.debrisTicks-t.settling {
			continue
		}
		for i := range r.Racers {
			if !within(r.Racers[i].Pos, piece.Pos, 3*metre) {
				continue
			}
			k := r.car(i)
			if k.touchable() && k.Speed > t.debrisSpeed && closer(k.Pos, piece.Pos, t.debrisRadius+k.model.Width/2) && r.sameRoad(&k.Position, &piece.Position) {
				piece.Ticks = 0
				r.runOver(k, slot)
				break
			}
		}
	}
}

// runOver punctures a tyre or damages the nose. Where there is no pit lane to limp to, tyres hold.
func (r *carRace) runOver(k car, slot int) {
	draws := debrisStream.draws(r.Seed, maxDebris+k.index, int32(r.Tick))
	r.tell(EventDebrisHit, k.index, int32(slot), 0)
	if !r.Track.HasPit() || !draws.Chance(r.control.punctures, 100) {
		r.harm(k, NosePart, &k.Damage.Nose, r.control.debrisHarm)
		return
	}
	axle := draws.Below(2)
	k.Axles[axle].Puncture = max(k.Axles[axle].Puncture, r.control.deflating)
	r.tell(EventPuncture, k.index, axle, 0)
}

// Punctured reports whether a tyre is flat or going down.
func (c *Car) Punctured() bool { return c.Axles[Front].Puncture|c.Axles[Rear].Puncture != 0 }
