package main

import (
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/weekend"
)

// carFixtures has a race for each vehicle, and one that is long enough for stops.
func carFixtures() []fixture {
	race := func(track string, vehicle sim.Vehicle, change func(*sim.Setup)) sim.Setup {
		setup := sim.Setup{Class: sim.CircuitClass, Track: track, Vehicle: vehicle, Laps: 1, Field: 4, Bots: sim.Ace}
		change(&setup)
		return setup
	}
	return []fixture{
		{name: "circuit-formula", seed: 11, players: []player{{stamps: true}, {swerves: seconds(13, 17)}, {lapses: 6}},
			setup: race("alpine", sim.Formula, func(s *sim.Setup) {
				s.Field, s.Reset = 0, true
				s.Drivers = []sim.Driver{{Trim: uint8(sim.GripTrim)}, {Livery: 1, Trim: uint8(sim.SpeedTrim)}}
			})},
		{name: "circuit-truck", seed: 12, players: []player{{keys: true, lapses: 2}},
			setup: race("causeway", sim.Truck, func(s *sim.Setup) { s.Assist, s.Rain, s.Bots = true, true, sim.Pro })},
		{name: "circuit-shifter", seed: 13, players: []player{{lapses: 3}, {quitsAt: 20 * sim.TickRate}},
			setup: race("fjord", sim.Shifter, func(s *sim.Setup) { s.Bots = sim.Basic })},
		{name: "circuit-three-wheeler", seed: 14, players: []player{{quitsAt: 70 * sim.TickRate}, {swerves: seconds(12, 16)}},
			setup: race("mountain", sim.ThreeWheeler, func(s *sim.Setup) { s.Reset = true })},
		{name: "circuit-stops", seed: 15, players: []player{{swerves: seconds(9, 12)}, {swerves: seconds(8, 11)}},
			setup: race("esses", sim.Formula, func(s *sim.Setup) { s.Laps, s.Tyres, s.Reset = 6, true, true })},
	}
}

// recordWeekend records each match of a weekend. Its second player sets no time, and is knocked out.
func recordWeekend() error {
	plan := weekend.Weekend{
		Race:            sim.Setup{Track: "esses", Laps: 1, Field: 8, Bots: sim.Pro, Assist: true},
		PracticeMinutes: 1, QualifyingMinutes: 1,
	}
	var orders []weekend.Order
	for setup, more := plan.Next(nil); more; setup, more = plan.Next(orders) {
		players := []player{{}, {}}
		if setup.Session == sim.Qualifying1 {
			players[1].quitsAt = 30 * sim.TickRate
		}
		f := fixture{name: "weekend-" + setup.Session.String(), seed: 20 + uint64(len(orders)), setup: setup, players: players}
		results, err := f.record()
		if err != nil {
			return err
		}
		orders = append(orders, weekend.OrderOf(results))
	}
	return nil
}
