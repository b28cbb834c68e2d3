package sim

import "github.com/retick/retick/core/fixed"

func (k kart) spinnable() bool { return k.Star == 0 && k.Spin == 0 && k.Solid() }

// spinOut stops a kart, and reports whether it could.
func (r *kartRace) spinOut(k kart, cause SpinCause, culprit int) bool {
	if !k.spinnable() {
		return false
	}
	k.Spin, k.Speed, k.Vel, k.Trick = r.spin, 0, fixed.Vec{}, false
	r.dropEverything(k)
	r.tell(EventSpin, k.index, int32(cause), int32(culprit))
	if lost := min(k.Coins, r.spinCost); lost > 0 {
		k.Coins -= lost
		r.tell(EventCoinsLost, k.index, int32(lost), 0)
	}
	return true
}

// dropEverything ends what a kart had going.
func (r *kartRace) dropEverything(k kart) {
	k.endDrift()
	k.loseSlipstream()
	k.Boost, k.BoostGain, k.Hop, k.lipTicks, k.Trailing = 0, 0, 0, 0, false
}
