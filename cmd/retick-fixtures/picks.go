package main

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
)

// pickFixtures reach race control, compounds, manual gears, battery modes and ratings.
func pickFixtures() []fixture {
	race := func(track string, laps uint8, setup sim.Setup) sim.Setup {
		setup.Class, setup.Track, setup.Laps, setup.Field, setup.Bots = sim.CircuitClass, track, laps, 4, sim.Ace
		return setup
	}
	rated := func(rating uint8) sim.Driver {
		return sim.Driver{Ratings: sim.Ratings{Power: rating, Grip: rating, Reliability: rating, Pace: rating, Consistency: rating, Racecraft: rating}}
	}
	return []fixture{
		{name: "safety-car", seed: 31, setup: race("speedway", 6, sim.Setup{RaceControl: true, Ghost: true, Grid: []uint8{0, 2, 3, 1}}),
			players: []player{{swerves: seconds(14, 20)}, {colourBlind: true}}},
		{name: "debris", seed: 32, setup: race("streets", 2, sim.Setup{RaceControl: true, Reset: true}),
			players: []player{{lapses: 3}, {colourBlind: true, idles: seconds(0, 15)}, {idles: seconds(0, 600)}}},
		{name: "track-limits", seed: 33, setup: race("aerodrome", 2, sim.Setup{
			RaceControl: true, Reset: true, Drivers: []sim.Driver{{}, {Vehicle: uint8(sim.ThreeWheeler)}},
		}), players: []player{{lapses: 5}, {idles: seconds(0, 30)}}},
		{name: "compounds", seed: 37, setup: race("eight", 5, sim.Setup{
			Compounds: true, Rain: true, Drivers: []sim.Driver{{Compound: input.Hard}, {Compound: input.Medium}},
		}), players: []player{{orders: map[core.Tick][]byte{
			10: input.PitCommand(input.Soft), 20: input.StayOutCommand(), 80: input.PitCommand(input.Intermediate),
		}}, {orders: map[core.Tick][]byte{2: input.PitCommand(input.Soft), 30: input.PitCommand(input.Wet)}}}},
		{name: "gears-and-battery", seed: 35, setup: race("forest", 1, sim.Setup{ManualGears: true, BatteryModes: true, Reset: true}),
			players: []player{{lapses: 1, orders: map[core.Tick][]byte{
				6: input.BatteryCommand(input.Attack), 12: input.GearCommand(1), 14: input.GearCommand(8), 25: input.BatteryCommand(input.Harvest),
			}}, {forgetsButtons: seconds(5, 10)}}},
		{name: "ratings", seed: 35, setup: race("horseshoe", 2, sim.Setup{Drivers: []sim.Driver{rated(1), rated(100), rated(2), rated(60)}})},
	}
}
