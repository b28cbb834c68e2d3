package sim

import "slices"

// blastHorn spins out the karts around its user, and clears the items there.
func (r *kartRace) blastHorn(user kart) {
	for i := range r.Karts {
		k := r.kart(i)
		if i != user.index && r.inBlast(user, &k.Position) && k.spinnable() && !r.shield(k, SpunByHorn, user.index) {
			r.spinOut(k, SpunByHorn, user.index)
		}
	}
	cleared := func(at *Position, item Item, id uint16) bool {
		if !r.inBlast(user, at) {
			return false
		}
		r.tell(EventCleared, user.index, int32(item), int32(id))
		return true
	}
	r.Hazards = slices.DeleteFunc(r.Hazards, func(h Hazard) bool { return cleared(&h.Position, ItemHazard, h.ID) })
	r.Homings = slices.DeleteFunc(r.Homings, func(h Homing) bool { return cleared(&h.Position, ItemHoming, h.ID) })
}

func (r *kartRace) inBlast(user kart, at *Position) bool {
	return closer(user.Pos, at.Pos, r.hornReach) && r.sameRoad(&user.Position, at)
}
