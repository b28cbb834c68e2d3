package soak

import (
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
)

// movementLedger holds what is sealed of the inputs' delta fields against what was given.
type movementLedger struct {
	layout *core.InputLayout
	// unsealed has, by seat and field, what has been given and not sealed. An unsigned one must never be negative.
	unsealed [core.MaxSeats][]int64
	// begun are the seats that have been given some, and lossy those for which the netcode may have dropped some: it
	// does while a seat is away or changes hands, in a pause and in a crash.
	begun, lossy rollback.Seats
}

func newMovementLedger(layout *core.InputLayout, seats int) movementLedger {
	l := movementLedger{layout: layout}
	for seat := range seats {
		l.unsealed[seat] = make([]int64, len(layout.Deltas))
	}
	return l
}

// give returns an input as it is to be given, with its movement or without.
func (l *movementLedger) give(seat int, input core.PackedInput, moves bool) core.PackedInput {
	for i, field := range l.layout.Deltas {
		if !moves {
			field.Put(input[:], 0)
			continue
		}
		// Kept small enough for sums of any length, which the widest types are not.
		const most = 1 << 31
		l.unsealed[seat][i] += field.Put(input[:], min(max(field.Get(input[:]), -most), most))
		l.begun |= rollback.SeatsOf(seat)
	}
	return input
}

func (l *movementLedger) interrupt(seats rollback.Seats) { l.lossy |= seats & l.begun }

func (l *movementLedger) sealed(frame *core.PackedFrame) error {
	l.interrupt(^rollback.Seats(frame.Marks.Present))
	for i, field := range l.layout.Deltas {
		for seat := range rollback.Seats(frame.Marks.Present).All() {
			left := &l.unsealed[seat][i]
			if *left -= field.Get(frame.Inputs[seat*l.layout.Size:]); *left < 0 && !field.Signed {
				return fmt.Errorf("seat %d has moved %d more than it was given", seat, -*left)
			}
		}
	}
	return nil
}

// outstanding returns an error while something that must be sealed has not been.
func (l *movementLedger) outstanding() error {
	for seat := range (l.begun &^ l.lossy).All() {
		for i, left := range l.unsealed[seat] {
			if left != 0 {
				return fmt.Errorf("seat %d was given %d more in its delta field %d than was sealed", seat, left, i)
			}
		}
	}
	return nil
}
