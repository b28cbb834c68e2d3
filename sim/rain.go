package sim

import "github.com/retick/retick/core/fixed"

// shower is rain that may be light and may stop, as it is with the compounds pick. Its times are ticks from its start.
type shower struct {
	peak                fixed.Num
	rise, stops, drying int32
}

// showerTuning holds a shower's figures. Its lengths are in solved laps, or percentages of the race.
type showerTuning struct {
	lightest, shortest, longest int32
	riseLaps, dryingLaps        fixed.Num
}

func (w *shower) wetness(ticks int32) fixed.Num {
	share := min(fixed.Ratio(ticks, w.rise), whole-fixed.Ratio(max(ticks-w.stops, 0), w.drying))
	return w.peak.Mul(share.Clamp(0, whole))
}

// Raining reports whether rain is falling. A track stays wet for a while after it stops.
func (s *State) Raining() bool {
	return s.rainTicks > 0 && (s.shower.peak == 0 || s.rainTicks < s.shower.stops)
}

// planRain draws the weather. A shower on the first lap has wet the track before the start.
func (c *Course) planRain(s *State) {
	if !c.Setup.Rain {
		return
	}
	draws := rainStream.draws(s.Seed, 0, 0)
	laps := int32(c.Setup.Laps)
	if c.Setup.Session.Timed() {
		// There Laps is only room for more laps than anyone drives.
		laps /= 3
	}
	s.RainLap = uint8(draws.Between(1, laps))
	if !c.Setup.Compounds {
		return
	}
	t := &c.rules.shower
	ticksOf := func(laps fixed.Num) int32 { return int32((c.Track.LapTime.Mul(laps) * second).Floor()) + 1 }
	s.shower = shower{peak: percent(fixed.Num(draws.Between(t.lightest, 100))), rise: ticksOf(t.riseLaps), drying: ticksOf(t.dryingLaps)}
	s.shower.stops = s.shower.rise + ticksOf(percent(fixed.Num(laps*draws.Between(t.shortest, t.longest))))
	if s.RainLap == 1 {
		s.rainTicks, s.Wetness = s.shower.rise, s.shower.peak
	}
}

// rain wets the track from when the leader starts the rain's lap. Each class takes its grip from Wetness.
func (r *race) rain() {
	if r.RainLap == 0 || r.rainTicks == r.rules.rainRise && !r.Setup.Compounds {
		return
	}
	if r.rainTicks == 0 {
		if r.Racers[r.Order[0]].Lap < r.RainLap {
			return
		}
		r.announce(EventRain, 0, int32(r.RainLap))
	}
	if r.rainTicks++; !r.Setup.Compounds {
		r.Wetness = fixed.Ratio(r.rainTicks, r.rules.rainRise)
		return
	}
	if r.Wetness = r.shower.wetness(r.rainTicks); r.rainTicks == r.shower.stops {
		r.announce(EventRainStops, 0, 0)
	}
}
