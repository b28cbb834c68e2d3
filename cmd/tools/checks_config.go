package tools

import "github.com/retick/retick/core"

// GateConfig is what the gate command needs.
type GateConfig struct {
	// Runner is the import path of a main package that calls runner.Main. It may be empty if this program imports
	// its game as `var Game = core.Must(...)` from its own module: the gate then generates one. A server keeps
	// the same program as the rules of each build.
	Runner string
	// Fixtures is the folder of replays to use when none is named. It defaults to fixtures.
	Fixtures string
}

// SoakConfig is what the soak command needs.
type SoakConfig struct {
	// Spec describes the match to soak. Without it the setup is the zero one.
	Spec func(seed uint64, players int) (core.Spec, error)
	// Command makes the players' commands, as in soak.Options. Without it they send none but the junk of --chaos.
	Command func(match *core.Match, seat int, luck *core.Rand) []byte
	// Players is the default of --players. Zero means 2, or the nearest that the game takes.
	Players int
	// TraceSeats is the number of seats in each tick of a --trace file. Zero means as many as there are players.
	TraceSeats int
}
