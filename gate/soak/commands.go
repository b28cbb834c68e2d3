package soak

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
)

// commandLedger numbers each seat's commands, and checks that they are sealed once and in order.
type commandLedger [core.MaxSeats]struct {
	sent, sealed uint32
	// excused are the numbers up to which commands may be missing, as their session lost its seat or its epoch.
	excused uint32
}

// send puts the seat's next number at the front of a command, which has room for it, and sends that.
func (l *commandLedger) send(session *rollback.Session, seat int, command []byte) error {
	binary.LittleEndian.PutUint32(command, l[seat].sent+1)
	err := session.SendCommand(seat, command)
	if err == nil {
		l[seat].sent++
	} else if errors.Is(err, rollback.ErrTooManyCommands) {
		return nil
	}
	return err
}

func (l *commandLedger) interrupt(seats rollback.Seats) {
	for seat := range seats.All() {
		l[seat].excused = l[seat].sent
	}
}

func (l *commandLedger) sealed(frame *core.PackedFrame) error {
	for _, command := range frame.Commands {
		seat, number := &l[command.Seat], binary.LittleEndian.Uint32(command.Data)
		if number <= seat.sealed || number > max(seat.sealed, seat.excused)+1 {
			return fmt.Errorf("command %d of seat %d was sealed after %d", number, command.Seat, seat.sealed)
		}
		seat.sealed = number
	}
	return nil
}

func (l *commandLedger) drained() bool {
	for _, seat := range l {
		if max(seat.sealed, seat.excused) < seat.sent {
			return false
		}
	}
	return true
}
