// Package zoo holds games with one planted bug each, to show which check catches
// which. Every bug has a file of its own, named after its game.
package zoo

import "github.com/retick/retick/core"

const (
	// Ticks is the length of every match.
	Ticks = 150
	// Onset is the tick of the first frame in which a bug is at work. It lies
	// between two checksums, so that only narrowing can find it.
	Onset = 70
)

// Exhibit is a game, or the error with which it was refused at start-up.
type Exhibit struct {
	Rules *core.Rules
	Err   error
}

// Exhibits has the planted bugs by name.
var Exhibits = map[string]Exhibit{
	"map_order":          mapOrder,
	"fused_multiply_add": fusedMultiplyAdd,
	"math_sin":           mathSin,
	"int_overflow":       intOverflow,
	"byte_order":         byteOrder,
	"global":             global,
	"clock":              clock,
	"global_random":      globalRandom,
	"unstable_sort":      unstableSort,
	"data_write":         dataWrite,
	"shared_slice":       sharedSlice,
	"aliased_slices":     aliasedSlices,
	"moved_slice":        movedSlice,
	"unlisted_constant":  unlistedConstant,
	"partial_save":       partialSave,
	"stale_scratch":      staleScratch,
	"left_out":           leftOut,
	"entity_order":       entityOrder,
	"address_order":      addressOrder,
	"channel_in_state":   channelInState,
	"unlisted_type":      unlistedType,
	"int_in_state":       intInState,
}

// Sound has no bug. It shows that the checks can pass.
var Sound = exhibit(core.NewGame(info("sound"), start, func(s *State, _ *Setup, frame *Frame) {
	advance(s, frame)
	for range 50 {
		s.Karts[0].Charge = s.Karts[0].Charge*31 + int64(portableSum(anyFloat(&s.Random), anyFloat(&s.Random)))
	}
}, over))

// Setup is the same for all the games.
type Setup struct {
	Grip []int32
}

// State is all or part of the state of each game that starts.
type State struct {
	Tick   core.Tick
	Random core.Rand
	Karts  [2]Kart
	Grip   []int32
	Spare  []int32
}

// Kart is where most bugs leave their mark.
type Kart struct {
	Distance int32
	Charge   int64
}

// Input is one seat's controls.
type Input struct {
	Throttle uint8
}

// Frame is one tick's inputs.
type Frame = core.Frame[Input]

func info(name string) core.Info { return core.Info{Name: name} }

func exhibit[S any](game *core.Game[Setup, S, Input], err error) Exhibit {
	if err == nil {
		spec, _ := Spec(game.Rules) // Start refuses one that could not be made
		_, err = game.Start(spec)
	}
	if err != nil {
		return Exhibit{Err: err}
	}
	return Exhibit{Rules: game.Rules}
}

func start(_ *Setup, opening core.Opening) State {
	return State{Random: core.NewRand(opening.Seed, 0), Grip: []int32{0}}
}

func over(s *State) bool { return s.Tick >= Ticks }

// advance is the sound part of every game. It reports whether the bug is due.
func advance(s *State, frame *Frame) bool {
	s.Tick++
	s.Karts[0].Distance += int32(frame.Inputs[0].Throttle) + s.Random.Between(1<<16, 1<<17)
	return frame.Tick >= Onset
}
