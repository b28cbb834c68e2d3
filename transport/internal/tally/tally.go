// Package tally is the smallest game that shows what a room did: it adds up
// each seat's inputs and marks. The tests of rooms and their clients play it.
package tally

import "github.com/retick/retick/core"

// DefaultTicks is the length of a match whose setup names none.
const DefaultTicks = 300

// Setup is a match's length, and the tick, if any, at which its rules panic.
type Setup struct {
	Ticks   core.Tick `msgpack:"ticks"`
	PanicAt core.Tick `msgpack:"panic_at"`
}

// Input has one axis and one button.
type Input struct {
	Push uint8
	Tap  bool `retick:"press"`
}

// Seat is what one seat has done.
type Seat struct {
	Mark                        core.Mark
	LastPush                    uint8
	Tapping                     bool
	Pushed, Taps, Present, Away int32
}

// State is the tally.
type State struct {
	TicksLeft core.Tick
	Seats     [8]Seat
}

// Game is the game. Each tap is an event.
var Game = core.Must(core.NewGame(core.Info{Name: "tally", Revision: 2, MaxSeats: len(State{}.Seats)}, start, step, over))

// Changed is the game after a deploy that changed a constant, and did not raise the revision.
var Changed = core.Must(core.NewGame(Game.Info, start, func(state *State, setup *Setup, frame *core.Frame[Input]) {
	step(state, setup, frame)
	state.Seats[0].Pushed++
}, over))

func start(setup *Setup, _ core.Opening) State {
	if setup.Ticks == 0 {
		return State{TicksLeft: DefaultTicks}
	}
	return State{TicksLeft: setup.Ticks}
}

func step(state *State, setup *Setup, frame *core.Frame[Input]) {
	if setup.PanicAt > 0 && frame.Tick == setup.PanicAt {
		panic("the setup asked for this")
	}
	state.TicksLeft--
	for i, input := range frame.Inputs {
		seat := &state.Seats[i]
		if input.Tap && !seat.Tapping {
			seat.Taps++
			frame.Emit(core.Event{Subject: uint16(i), Key: uint32(seat.Taps)})
		}
		seat.Mark, seat.LastPush, seat.Tapping, seat.Pushed = frame.Marks.Of(i), input.Push, input.Tap, seat.Pushed+int32(input.Push)
		switch seat.Mark {
		case core.Present:
			seat.Present++
		case core.Away:
			seat.Away++
		case core.Empty:
		}
	}
}

func over(state *State) bool { return state.TicksLeft <= 0 }
