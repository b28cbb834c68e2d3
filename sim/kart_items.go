package sim

import (
	"slices"

	"github.com/retick/retick/sim/input"
)

// useItem serves a kart that has pressed the button, or that trails a hazard until it lets go.
func (r *kartRace) useItem(k kart) {
	switch {
	case k.Status != Running || k.Pit != OnTrack || !r.scoring():
		k.Trailing = false
		return
	case k.Trailing:
		if !k.Input.Buttons.Has(input.Item) {
			r.dropHazard(k)
		}
		return
	case k.Item == NoItem || k.ItemWait > 0 || k.Spin > 0:
		return
	}
	item := k.Item
	k.Item = NoItem
	if item == ItemHazard {
		k.Trailing = true
		r.tell(EventTrail, k.index, 0, 0)
		return
	}
	r.tell(EventItem, k.index, int32(item), 0)
	switch item {
	case ItemBoost:
		r.giveBoost(k, r.item, BoostFromItem)
	case ItemHoming:
		r.fireHoming(k)
	case ItemStar:
		k.Star = r.star
		k.loseSlipstream()
	case ItemHorn:
		r.blastHorn(k)
	case NoItem, ItemHazard:
	}
}

// nextItemID names an item that is put out on the track.
func (s *State) nextItemID() uint16 {
	s.itemsMade++
	return s.itemsMade
}

// appendWithin adds an item to a list, pushing the oldest out of a full one.
func appendWithin[T any](list []T, limit int, item T) []T {
	if len(list) >= limit {
		list = slices.Delete(list, 0, 1)
	}
	return append(list, item)
}
