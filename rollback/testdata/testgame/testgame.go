// Package testgame is a cheap game for the tests of the netcode and the soak. Its state depends on every bit of every
// frame.
package testgame

import "github.com/retick/retick/core"

// Setup says when the match ends.
type Setup struct {
	// Ticks is the match's length. With zero it never ends.
	Ticks core.Tick
}

// Input is shaped like a racing game's.
type Input struct {
	Steer           int8
	Throttle, Brake uint8
	Buttons         uint8 `retick:"press=0x07"`
}

// State is a hash of the frames so far, and a few counts to look at.
type State struct {
	Hash    uint64
	Left    core.Tick
	Held    [core.MaxSeats]uint8
	Presses [core.MaxSeats]uint32
}

// The kinds of event. Their subject is a seat.
const (
	// Pressed is the lowest button going down. Its key counts the seat's presses.
	Pressed core.EventKind = iota
	// Steered is a tick at full lock to the right. Its key is the tick, so a wrong guess cancels it.
	Steered
)

// PanicCommand makes the rules panic.
const PanicCommand = "panic"

// Game is the game at 60 ticks a second.
var Game = New(core.Info{Name: "testgame"})

// New returns the game under another name or tick rate.
func New(info core.Info) *core.Game[Setup, State, Input] {
	return core.Must(core.NewGame(info, start, step, func(state *State) bool { return state.Left == 0 }))
}

func start(setup *Setup, opening core.Opening) State {
	if setup.Ticks == 0 {
		return State{Hash: opening.Seed, Left: -1}
	}
	return State{Hash: opening.Seed, Left: setup.Ticks}
}

func mix(hash, word uint64) uint64 { return (hash^word)*0x9e3779b97f4a7c15 + 1 }

func step(state *State, _ *Setup, frame *core.Frame[Input]) {
	state.Left--
	hash := mix(state.Hash, uint64(frame.Marks.Present)<<32|uint64(frame.Marks.Away))
	for seat, input := range frame.Inputs {
		hash = mix(hash, uint64(uint8(input.Steer))|uint64(input.Throttle)<<8|uint64(input.Brake)<<16|uint64(input.Buttons)<<24)
		if input.Buttons&^state.Held[seat]&1 != 0 {
			state.Presses[seat]++
			frame.Emit(core.Event{Kind: Pressed, Subject: uint16(seat), Key: state.Presses[seat]})
		}
		if input.Steer == 127 {
			frame.Emit(core.Event{Kind: Steered, Subject: uint16(seat), Key: uint32(frame.Tick)})
		}
		state.Held[seat] = input.Buttons
	}
	for _, command := range frame.Commands {
		if string(command.Data) == PanicCommand {
			panic("told to")
		}
		hash = mix(hash, uint64(command.Seat))
		for _, b := range command.Data {
			hash = mix(hash, uint64(b))
		}
	}
	state.Hash = hash
}
