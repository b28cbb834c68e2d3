package main

import (
	"image"
	"slices"

	"github.com/retick/retick/client/racing/view"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
)

// within reports whether a progress lies between two distances ahead of a racer.
func (m moment) within(progress fixed.Num, from, to float64) bool {
	gap := m.course.Track.Gap(m.Progress, progress).Float()
	return m.Status == sim.Running && gap > from && gap < to
}

// shown is a moment at which a driver is shown a flag, with a marshal's post that shows it just ahead.
func shown(flag sim.Flag, sectors func(*sim.Control) uint32) func(moment) bool {
	return func(m moment) bool {
		for sector, post := range m.course.Track.Checkpoints {
			if m.car.Flag == flag && sectors(&m.state.Control)>>sector&1 != 0 && m.within(post, 20, 32) {
				return true
			}
		}
		return false
	}
}

func behindSafetyCar(phase sim.SafetyCarPhase) func(moment) bool {
	return func(m moment) bool {
		car := &m.state.Control.SafetyCar
		return car.Phase == phase && m.Place == 1 && m.within(car.Progress, 0, 34)
	}
}

func nearDebris(fewest, most uint16) func(moment) bool {
	return func(m moment) bool {
		return slices.ContainsFunc(m.state.Control.Debris, func(d sim.Debris) bool {
			return d.Ticks > fewest && d.Ticks < most && m.within(d.Progress, 9, 16)
		})
	}
}

func nearWreck(m moment) bool {
	for i, wreck := range m.state.Racers {
		attended := wreck.Status == sim.Retired && m.state.Clock-wreck.FinishTicks > 10*sim.TickRate
		if attended && m.course.Setup.RaceControl && !m.state.Cars[i].Recovered && m.within(wreck.Progress, 12, 20) {
			return true
		}
	}
	return false
}

// controlShots show race control, the weather, tyres, gears and the battery.
func controlShots(recorded []race) []shot {
	everything := func(s *sim.Setup) {
		s.RaceControl, s.Compounds, s.ManualGears, s.BatteryModes, s.Rain, s.Laps = true, true, true, true, true, 12
	}
	mixed := func(s *sim.Setup) {
		s.RaceControl, s.Drivers = true, []sim.Driver{{Livery: 8, Vehicle: uint8(sim.VehicleCount - 1)}}
	}
	// The later recordings are those of the later rules.
	recorded = slices.Clone(recorded)
	slices.Reverse(recorded)
	showers := on("eight", everything)
	races := slices.Concat(recorded, showers)
	tell := func(name string, after int, when func(moment) bool) shot {
		return shot{name: name, races: races, when: when, after: after}
	}
	weather := func(name string, when func(moment) bool) shot {
		return shot{name: "weather-" + name, races: showers, when: func(m moment) bool { return m.Place == 5 && m.Pit == sim.OnTrack && when(m) }}
	}
	yellow := shown(sim.YellowFlag, func(c *sim.Control) uint32 { return c.Yellow })
	return []shot{
		tell("flag-yellow", 0, yellow),
		tell("flag-green", 0, shown(sim.GreenFlag, func(c *sim.Control) uint32 { return c.Green })),
		{name: "flag-blue", races: on("speedway", mixed), when: shown(sim.BlueFlag, func(c *sim.Control) uint32 { return ^c.Yellow })},
		tell("flag-safety-car-board", 0, shown(sim.SafetyCarFlag, func(*sim.Control) uint32 { return ^uint32(0) })),
		tell("flag-safety-car", 200, behindSafetyCar(sim.SafetyCarLeading)),
		tell("flag-safety-car-in", 0, behindSafetyCar(sim.SafetyCarComingIn)),
		tell("flag-debris", 0, nearDebris(8*sim.TickRate, 28*sim.TickRate)),
		tell("flag-wreck", 0, nearWreck),
		{name: "flag-phone", races: races, when: yellow, options: view.Options{Touch: true}, size: image.Pt(844, 390)},

		tell("steward-warning", 20, event(sim.EventTrackLimits, 2)),
		tell("steward-penalty", 20, event(sim.EventPenalty)),
		tell("steward-give-back", 30, event(sim.EventGiveBack)),
		tell("steward-puncture", 170, event(sim.EventPuncture)),
		tell("steward-finish", 100, func(m moment) bool { return m.Status == sim.Flagged && m.Penalty > 0 }),
		tell("steward-retired", 700, func(m moment) bool { return m.Why == sim.Crashed }),

		tell("strategy-pit-request", 20, event(sim.EventPitRequest)),
		tell("strategy-graining", 0, func(m moment) bool { return m.car.Axles[sim.Front].Graining > fixed.One/4 }),
		tell("strategy-limiter", 0, func(m moment) bool { return m.car.Limiting }),
		tell("strategy-harvest", 10, func(m moment) bool { return m.car.Harvesting }),
		tell("strategy-attack", 10, func(m moment) bool { return m.car.BatteryMode == input.Attack }),
		{name: "strategy-phone", races: races, when: event(sim.EventPitRequest), after: 20, options: view.Options{Touch: true}, size: image.Pt(390, 844)},

		weather("gathering", func(m moment) bool {
			return !m.state.Raining() && m.Lap == m.state.RainLap-1 && m.Progress > m.course.Track.Length/10*8
		}),
		weather("rain", func(m moment) bool { return m.state.Raining() && m.state.Wetness > fixed.One*6/10 && m.Lap > 1 }),
		weather("drying", func(m moment) bool {
			return !m.state.Raining() && m.state.Wetness > 0 && m.state.Wetness < fixed.One*3/10 && m.Lap > 1
		}),
	}
}
