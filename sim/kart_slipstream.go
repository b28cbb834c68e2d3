package sim

import "github.com/retick/retick/core/fixed"

// tows reports whether a follower, which is apart from the leader by so much, is in the leader's slipstream.
func (r *kartRace) tows(leader, follower kart, apart fixed.Vec) bool {
	back := -leader.dir.Dot(apart)
	return back > 0 && back <= r.draftLength && leader.dir.Cross(apart).Abs() <= r.draftHalfWidth &&
		leader.Speed >= r.draftSpeed && follower.Speed > 0 && leader.dir.Dot(follower.dir) >= r.draftCosine &&
		r.sameRoad(&leader.Position, &follower.Position)
}

// draft builds up a slipstream behind a leader.
func (r *kartRace) draft(k kart, leader int32) {
	if k.Slipstream == 0 {
		if k.Draft++; k.Draft < r.draftTime {
			return
		}
		r.tell(EventSlipstream, k.index, leader, 0)
	}
	k.Draft, k.Slipstream = r.draftTime, r.draftLinger
}

func (k *Kart) loseSlipstream() { k.Draft, k.Slipstream = 0, 0 }
