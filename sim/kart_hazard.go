package sim

import (
	"slices"

	"github.com/retick/retick/core/fixed"
)

// maxHazards is more than eight karts can drop in a hazard's life on a built-in track.
const maxHazards = 32

// TrailPos returns where a kart's hazard trails, and where it would drop.
func (c *Course) TrailPos(racer *Racer) fixed.Vec {
	return racer.Pos.Sub(racer.Heading.Unit().Scale(c.karts().hazardBehind))
}

func (c *Course) karts() *kartClass { return c.class.(*kartClass) }

func (r *kartRace) dropHazard(k kart) {
	k.Trailing = false
	spot := r.Track.Locate(r.TrailPos(k.Racer), k.Station)
	hazard := Hazard{Position: r.positionAt(spot), ID: r.nextItemID(), Ticks: r.hazardLife, Owner: uint8(k.index)}
	if k.onRamp {
		hazard.Z += k.lift
	}
	r.Hazards = appendWithin(r.Hazards, maxHazards, hazard)
	r.tell(EventItem, k.index, int32(ItemHazard), 0)
}

func (r *kartRace) runHazards() {
	for i := 0; i < len(r.Hazards); {
		hazard := &r.Hazards[i]
		if runDown(&hazard.Ticks); hazard.Ticks == 0 || r.springHazard(hazard) {
			r.Hazards = slices.Delete(r.Hazards, i, i+1)
		} else {
			i++
		}
	}
}

// springHazard reports whether a kart has used the hazard up.
func (r *kartRace) springHazard(hazard *Hazard) bool {
	reach, racers := r.radius+r.hazardRadius, r.Racers
	if !hazard.armed {
		hazard.armed = !closer(racers[hazard.Owner].Pos, hazard.Pos, reach)
	}
	for i := range racers {
		if !within(racers[i].Pos, hazard.Pos, reach) || i == int(hazard.Owner) && !hazard.armed {
			continue
		}
		k := r.kart(i)
		if !closer(k.Pos, hazard.Pos, reach) || !r.meets(&k.Position, &hazard.Position) || !k.Solid() {
			continue
		}
		if k.Star > 0 {
			r.tell(EventCleared, i, int32(ItemHazard), int32(hazard.ID))
			return true
		}
		if r.spinOut(k, SpunByHazard, int(hazard.Owner)) {
			return true
		}
	}
	return false
}

// brushTrail lets a kart run into the hazard that another trails.
func (r *kartRace) brushTrail(k, owner kart) {
	if !owner.Trailing || !closer(k.Pos, r.TrailPos(owner.Racer), r.radius+r.hazardRadius) {
		return
	}
	if k.Star > 0 || r.spinOut(k, SpunByHazard, owner.index) {
		owner.Trailing = false
	}
}

// shield spends a trailed hazard on a hit, and reports whether there was one.
func (r *kartRace) shield(k kart, cause SpinCause, culprit int) bool {
	if !k.Trailing {
		return false
	}
	k.Trailing = false
	r.tell(EventBlocked, k.index, int32(cause), int32(culprit))
	return true
}
