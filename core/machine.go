package core

import "unsafe"

// machine is the part of a match that knows the game's types.
type machine interface {
	step(tick Tick, frame *PackedFrame) (events []Event, over bool)
	over() bool
	// blank returns a machine for the same match with a zero state.
	blank() machine
	memory() unsafe.Pointer
	typedState() any
	data() any
}

type typedMachine[Data, State, Input any] struct {
	state     *State
	constant  *Data
	stepRules func(*State, *Data, *Frame[Input])
	overRules func(*State) bool
	input     *InputLayout
	frame     Frame[Input]
}

func (m *typedMachine[Data, State, Input]) step(tick Tick, packed *PackedFrame) ([]Event, bool) {
	frame := &m.frame
	frame.Tick, frame.Marks, frame.Commands, frame.events = tick, packed.Marks, packed.Commands, frame.events[:0]
	m.input.schema.Unpack(unsafe.Pointer(unsafe.SliceData(frame.Inputs)), packed.Inputs, len(frame.Inputs))
	m.stepRules(m.state, m.constant, frame)
	return frame.events, m.overRules(m.state)
}

func (m *typedMachine[Data, State, Input]) blank() machine {
	blank := *m
	blank.state = new(State)
	blank.frame = Frame[Input]{Revision: m.frame.Revision, Inputs: make([]Input, len(m.frame.Inputs))}
	return &blank
}

func (m *typedMachine[Data, State, Input]) over() bool             { return m.overRules(m.state) }
func (m *typedMachine[Data, State, Input]) memory() unsafe.Pointer { return unsafe.Pointer(m.state) }
func (m *typedMachine[Data, State, Input]) typedState() any        { return m.state }
func (m *typedMachine[Data, State, Input]) data() any              { return m.constant }
