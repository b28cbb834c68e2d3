package sim

import "github.com/retick/retick/core/fixed"

func (c *Course) rainLap(seed uint64) uint8 {
	if !c.Setup.Rain {
		return 0
	}
	draws := rainStream.draws(seed, 0, 0)
	laps := int32(c.Setup.Laps)
	if c.Setup.Session.Timed() {
		// There Laps is only room for more laps than anyone drives.
		laps /= 3
	}
	return uint8(draws.Between(1, laps))
}

// rain wets the track from when the leader starts the rain's lap. Each class takes its grip from Wetness.
func (r *race) rain() {
	if r.RainLap == 0 || r.rainTicks == r.rules.rainRise {
		return
	}
	if r.rainTicks == 0 {
		if r.Racers[r.Order[0]].Lap < r.RainLap {
			return
		}
		r.announce(EventRain, 0, int32(r.RainLap))
	}
	r.rainTicks++
	r.Wetness = fixed.Ratio(r.rainTicks, r.rules.rainRise)
}
