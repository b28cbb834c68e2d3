package core

import (
	"bytes"
	"slices"
)

// Tick counts fixed steps. A frame's tick is the number of frames before it, and a state's tick is the number of
// frames that it has stepped.
type Tick int32

// Mark says who fills a seat in one frame.
type Mark uint8

// The marks.
const (
	Empty   Mark = iota // nobody has the seat
	Present             // its player's input is in the frame
	Away                // it has a player, from whom the host has heard nothing lately
)

func (m Mark) String() string {
	switch m {
	case Present:
		return "present"
	case Away:
		return "away"
	default:
		return "empty"
	}
}

// Marks holds the mark of every seat, as one bit a seat. No seat is in both sets.
type Marks struct {
	Present, Away uint32
}

// AllPresent returns marks in which the first seats are present.
func AllPresent(seats int) Marks {
	return Marks{Present: uint32(uint64(1)<<seats - 1)}
}

// Of returns the mark of a seat.
func (m Marks) Of(seat int) Mark {
	return Mark(m.Present>>uint(seat)&1 | m.Away>>uint(seat)&1<<1)
}

// Set changes the mark of a seat.
func (m *Marks) Set(seat int, mark Mark) {
	bit := uint32(1) << uint(seat)
	m.Present &^= bit
	m.Away &^= bit
	switch mark {
	case Present:
		m.Present |= bit
	case Away:
		m.Away |= bit
	case Empty:
	}
}

// Command is a message of up to [MaxCommandBytes] from a seat. Unlike an input it is never guessed. Its bytes are
// the player's own, so the rules must check them, and must copy what they keep.
type Command struct {
	Seat uint8
	Data []byte
}

// Frame is what the rules are told about one tick. It is valid only during the step.
type Frame[Input any] struct {
	Tick     Tick
	Revision Revision
	Marks    Marks
	// Inputs has one entry for each seat, which is zero unless the seat is present.
	Inputs   []Input
	Commands []Command

	events []Event
}

// Emit reports that something happened in this tick.
func (f *Frame[Input]) Emit(event Event) {
	event.Tick = f.Tick
	f.events = append(f.events, event)
}

// Events returns what has been emitted in this tick.
func (f *Frame[Input]) Events() []Event { return f.events }

// PackedInput is one seat's input as bytes. The first [InputLayout.Size] of them count, and the rest are zero.
type PackedInput [MaxInputBytes]byte

// PackedFrame is a frame as the framework carries it.
type PackedFrame struct {
	Marks Marks
	// Inputs holds the packed input of every seat, one after another. It is zero for a seat that is not present.
	Inputs   []byte
	Commands []Command
}

// CopyFrom makes f equal to from, in f's own memory. The bytes of commands are shared, since they never change.
func (f *PackedFrame) CopyFrom(from *PackedFrame) {
	f.Marks = from.Marks
	f.Inputs = append(f.Inputs[:0], from.Inputs...)
	f.Commands = append(f.Commands[:0], from.Commands...)
}

// Equal reports whether the rules would see no difference between two frames.
func (f *PackedFrame) Equal(other *PackedFrame) bool {
	return f.Marks == other.Marks && bytes.Equal(f.Inputs, other.Inputs) &&
		slices.EqualFunc(f.Commands, other.Commands, func(a, b Command) bool {
			return a.Seat == b.Seat && bytes.Equal(a.Data, b.Data)
		})
}
