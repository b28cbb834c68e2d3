package core

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Info names a game.
type Info struct {
	Name string
	// Revision is the newest revision of the rules. Zero means 1.
	Revision Revision
	// TickRate is in ticks a second. Zero means [DefaultTickRate].
	TickRate int
	// MinSeats and MaxSeats bound the seats of a match, so that the rules need not guard against others. Zero means 1,
	// and [MaxSeats].
	MinSeats, MaxSeats int
	// Floats says that the rules compute with floats, so that a build which would round them otherwise than the others
	// is refused. A float anywhere in the state sets it.
	Floats bool
}

// Opening is what the start function knows beside the setup.
type Opening struct {
	Seed     uint64
	Seats    int
	Revision Revision
}

// Game is a game's [Rules] together with its types. Its methods turn the framework's matches and bytes into the
// game's own structs, and back.
type Game[Setup, State, Input any] struct {
	*Rules
}

// NewGame defines a game.
//
// start is called once for a match and returns its first state. step is called for every tick, often several times
// for the same one; it may change only the state, and may depend only on its arguments. over is called after each
// step and says whether the match has ended.
//
// State is ordinary Go: numbers, strings, arrays, slices, structs, maps, pointers and interfaces, in any package and
// exported or not. What cannot be saved, such as a channel, is an error that names the field and the way out. Input
// holds sized integers, bools, arrays and structs. These struct tags are understood:
//
//	retick:"since=2"  the field came with revision 2
//	retick:"until=2"  revision 2 was the last to have this field of the state
//	retick:"was=Old"  this field of the setup had another name; on a field named _, the setup has lost that field
//	retick:"-"        the field is left out of the state, and is zero after every load
//	retick:"scratch"  the field is left out, and keeps its memory across loads, so that a step need not allocate
//	retick:"press"    a press in this input field is not lost if it arrives late; press=0x03 is for some bits
//	retick:"delta"    this input field is an amount of change, such as a mouse's movement, and is counted once
func NewGame[Setup, State, Input any](
	info Info,
	start func(*Setup, Opening) State,
	step func(*State, *Setup, *Frame[Input]),
	over func(*State) bool,
	options ...Option,
) (*Game[Setup, State, Input], error) {
	load := func(_ Revision, setup Setup, _ Assets) (*Setup, error) { return &setup, nil }
	return NewLoadedGame(info, load, start, step, over, options...)
}

// NewLoadedGame is [NewGame] for a game with data that never changes in a match, such as a map or tuning tables.
// load is called once for a match; it checks the setup, which may come from anyone, and makes the data that start
// and step get in its place.
func NewLoadedGame[Setup, Data, State, Input any](
	info Info,
	load func(Revision, Setup, Assets) (*Data, error),
	start func(*Data, Opening) State,
	step func(*State, *Data, *Frame[Input]),
	over func(*State) bool,
	options ...Option,
) (*Game[Setup, State, Input], error) {
	var rules *Rules
	state, err := stateOptions(reflect.TypeFor[*Data](), options)
	if err == nil {
		rules, err = newRules(info, reflect.TypeFor[Setup](), reflect.TypeFor[State](), reflect.TypeFor[Input](), state)
	}
	if err == nil {
		if rules.Floats = info.Floats || holdsFloat(append([]reflect.Type{reflect.TypeFor[State]()}, state.Held...)...); rules.Floats {
			err = checkFloats[State]()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("game %q: %w", info.Name, err)
	}
	game := &Game[Setup, State, Input]{rules}
	rules.newSetup = func() any { return new(Setup) }
	rules.open = func(spec *Spec, input *InputLayout) (machine, error) {
		setup, err := game.Setup(*spec)
		if err != nil {
			return nil, err
		}
		data, err := load(spec.Revision, setup, spec.Assets)
		if err != nil {
			return nil, err
		}
		state := start(data, Opening{Seed: spec.Seed, Seats: spec.Seats, Revision: spec.Revision})
		return &typedMachine[Data, State, Input]{
			state: &state, constant: data, stepRules: step, overRules: over, input: input,
			frame: Frame[Input]{Revision: spec.Revision, Inputs: make([]Input, spec.Seats)},
		}, nil
	}
	return game, nil
}

// Must returns the game or panics, for a definition in a package variable.
func Must[Setup, State, Input any](game *Game[Setup, State, Input], err error) *Game[Setup, State, Input] {
	if err != nil {
		panic(err)
	}
	return game
}

// SetGuess replaces "the same as last tick" as the guess for a missing input. Call it before any match starts.
// It has no say in presses and deltas: see [Match.Guess].
func (g *Game[Setup, State, Input]) SetGuess(guess func(last Input) Input) {
	g.guess = func(packed []byte) {
		next := g.Pack(guess(g.Unpack(packed)))
		copy(packed, next[:])
	}
}

// Spec describes a new match under the newest revision.
func (g *Game[Setup, State, Input]) Spec(seed uint64, seats int, setup Setup, assets ...[]byte) (Spec, error) {
	return g.NewSpec(seed, seats, &setup, assets...)
}

// Setup decodes the setup of a match.
func (g *Game[Setup, State, Input]) Setup(spec Spec) (Setup, error) {
	var setup Setup
	err := g.decodeSetup(spec, &setup)
	return setup, err
}

// State returns a match's state, to read. It panics if the match is of another game.
func (g *Game[Setup, State, Input]) State(match *Match) *State {
	state, ok := match.machine.typedState().(*State)
	if !ok {
		panic(fmt.Sprintf("core: game %q was given a match of %q", g.Name, match.spec.Game))
	}
	return state
}

// Pack turns an input into bytes.
func (g *Game[Setup, State, Input]) Pack(input Input) PackedInput {
	var packed PackedInput
	g.newest().input.schema.Pack(packed[:], unsafe.Pointer(&input))
	return packed
}

// Unpack turns one seat's bytes into an input.
func (g *Game[Setup, State, Input]) Unpack(packed []byte) Input {
	var whole PackedInput
	copy(whole[:], packed)
	var input Input
	g.newest().input.schema.Unpack(unsafe.Pointer(&input), whole[:], 1)
	return input
}
