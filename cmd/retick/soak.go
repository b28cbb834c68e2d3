package main

import (
	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// gridSeats is a full grid of karts, and the seats in a trace.
const gridSeats = 8

func soakConfig() tools.SoakConfig {
	return tools.SoakConfig{
		Spec: func(seed uint64, players int) (core.Spec, error) {
			return sim.Game.Spec(seed, players, sim.DefaultSetup())
		},
		Players:    gridSeats,
		TraceSeats: gridSeats,
	}
}
