package testgame

import "github.com/retick/retick/core"

// BulkSetup says how large a state is.
type BulkSetup struct {
	Setup
	// Zeros compress, and Noise does not.
	Zeros, Noise int
	// Growth is the number of zeros that tick GrowAt adds.
	GrowAt core.Tick
	Growth int
}

// BulkState is a State with ballast.
type BulkState struct {
	State   State
	Ballast []byte
}

// Bulk is the game with a state of any size. Each step changes one byte of the ballast.
var Bulk = core.Must(core.NewGame(core.Info{Name: "bulk"}, startBulk, stepBulk, func(state *BulkState) bool { return state.State.Left == 0 }))

func startBulk(setup *BulkSetup, opening core.Opening) BulkState {
	ballast, luck := make([]byte, setup.Noise+setup.Zeros), core.NewRand(opening.Seed, 0)
	for i := range setup.Noise {
		ballast[i] = byte(luck.Below(256))
	}
	return BulkState{State: start(&setup.Setup, opening), Ballast: ballast}
}

func stepBulk(state *BulkState, setup *BulkSetup, frame *core.Frame[Input]) {
	step(&state.State, &setup.Setup, frame)
	if size := uint64(len(state.Ballast)); size > 0 {
		state.Ballast[state.State.Hash%size]++
	}
	if frame.Tick == setup.GrowAt {
		state.Ballast = append(state.Ballast, make([]byte, setup.Growth)...)
	}
}
