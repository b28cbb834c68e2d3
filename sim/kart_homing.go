package sim

import (
	"slices"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

const maxHomings = 16

func (r *kartRace) fireHoming(k kart) {
	homing := Homing{Position: k.Position, ID: r.nextItemID(), Ticks: r.wastedLife, Owner: uint8(k.index), Target: Nobody}
	if k.Place > 1 {
		homing.Target, homing.Ticks = r.Order[k.Place-2], r.homingLife
	}
	r.Homings = appendWithin(r.Homings, maxHomings, homing)
}

func (r *kartRace) runHomings() {
	var warners [MaxKarts]uint8 // one more than the index of the item's owner
	for i := 0; i < len(r.Homings); {
		homing := &r.Homings[i]
		if runDown(&homing.Ticks); homing.Ticks == 0 || r.chase(homing) {
			r.Homings = slices.Delete(r.Homings, i, i+1)
			continue
		}
		if homing.Target != Nobody && r.closingIn(homing, r.homingWarning) {
			warners[homing.Target] = homing.Owner + 1
		}
		i++
	}
	for i := range r.Karts {
		warned := warners[i] > 0
		if warned && !r.Karts[i].Warned {
			r.tell(EventWarning, i, int32(warners[i])-1, 0)
		}
		r.Karts[i].Warned = warned
	}
}

// closingIn reports whether a homing item is within a distance behind its target, or has just overshot it.
func (r *kartRace) closingIn(homing *Homing, distance fixed.Num) bool {
	gap := r.Track.Gap(homing.Progress, r.Racers[homing.Target].Progress)
	return gap <= distance && gap >= -r.homingDive
}

// chase moves a homing item, and reports whether it is spent.
func (r *kartRace) chase(homing *Homing) bool {
	if homing.Target == Nobody {
		r.followTrack(homing, homing.Offset)
		return false
	}
	target := r.kart(int(homing.Target))
	if !r.closingIn(homing, r.homingDive) {
		r.followTrack(homing, target.Offset)
		return false
	}
	if !target.Solid() {
		return true
	}
	homing.Vel = target.Pos.Sub(homing.Pos).Unit().Scale(r.homingSpeed)
	homing.Pos = homing.Pos.Add(fixed.Vec{X: homing.Vel.X / TickRate, Y: homing.Vel.Y / TickRate})
	homing.Spot = r.Track.Locate(homing.Pos, homing.Station)
	homing.Z = r.Track.Height(homing.Spot) + target.Air
	switch {
	case !closer(homing.Pos, target.Pos, r.homingReach):
		return false
	case target.Star > 0:
		r.tell(EventCleared, target.index, int32(ItemHoming), int32(homing.ID))
	case !r.shield(target, SpunByHoming, int(homing.Owner)):
		r.spinOut(target, SpunByHoming, int(homing.Owner))
	}
	return true
}

// followTrack moves a homing item along the road and over towards an offset.
func (r *kartRace) followTrack(homing *Homing, offset fixed.Num) {
	edges := &r.Track.Stations[homing.Station].Edges
	offset = homing.Offset.Toward(offset.Clamp(-edges[track.Right].Road, edges[track.Left].Road), r.homingSwerve/TickRate)
	from := homing.Pos
	homing.Position = r.positionAt(r.Track.Spot(homing.Progress+r.homingSpeed/TickRate, offset))
	homing.Vel = homing.Pos.Sub(from).Scale(fixed.FromInt(TickRate))
}
