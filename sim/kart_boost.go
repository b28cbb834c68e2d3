package sim

import "github.com/retick/retick/sim/track"

// giveBoost starts a boost. A stronger boost under way stays, and an equal one
// is never cut short.
func (r *kartRace) giveBoost(k kart, b boost, source BoostSource) {
	if b.gain > k.BoostGain || b.gain == k.BoostGain && b.ticks > k.Boost {
		k.Boost, k.BoostGain, k.BoostFrom = b.ticks, b.gain, source
	}
	r.tell(EventBoost, k.index, int32(source), int32(b.ticks))
}

func (r *kartRace) crossPad(k kart, pad *track.Feature, wasOnPad bool) {
	if k.Flying || k.Spin > 0 || !r.Track.Covers(pad, k.Progress, k.Offset, r.radius/2) {
		return
	}
	if k.onPad = true; !wasOnPad {
		r.giveBoost(k, r.pad, BoostPad)
	}
}
