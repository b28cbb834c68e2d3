package soak

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
)

// commandLedger checks that each seat's commands are sealed once and in order.
type commandLedger [core.MaxSeats]seatLedger

type seatLedger struct {
	// sent has the hash of each command.
	sent []uint64
	// excused counts the first of them that may be missing, as their session lost its seat or its epoch.
	excused int
	// sealed has the index in sent of the last one sealed. Equal commands around a loss leave several, in order.
	sealed []int
}

func (l *commandLedger) send(session *rollback.Session, seat int, command []byte) error {
	err := session.SendCommand(seat, command)
	if err == nil {
		l[seat].sent = append(l[seat].sent, xxhash.Sum64(command))
	} else if errors.Is(err, rollback.ErrTooManyCommands) {
		return nil
	}
	return err
}

func (l *commandLedger) interrupt(seats rollback.Seats) {
	for seat := range seats.All() {
		l[seat].excused = len(l[seat].sent)
	}
}

func (l *commandLedger) sealed(frame *core.PackedFrame) error {
	for _, command := range frame.Commands {
		if !l[command.Seat].seal(xxhash.Sum64(command.Data)) {
			return fmt.Errorf("the command %.16x of seat %d was sealed out of turn, or twice", command.Data, command.Seat)
		}
	}
	return nil
}

// seal reports whether a command can be the next.
func (l *seatLedger) seal(hash uint64) bool {
	first, last := l.due()
	var candidates []int
	for i := first; i <= last && i < len(l.sent); i++ {
		if l.sent[i] == hash && (i <= l.excused || slices.Contains(l.sealed, i-1)) {
			candidates = append(candidates, i)
		}
	}
	l.sealed = candidates
	return len(candidates) > 0
}

// due bounds the index of the next command.
func (l *seatLedger) due() (first, last int) {
	if len(l.sealed) > 0 {
		first, last = l.sealed[0]+1, l.sealed[len(l.sealed)-1]+1
	}
	return first, max(last, l.excused)
}

func (l *commandLedger) drained() bool {
	for _, seat := range l {
		if _, last := seat.due(); last < len(seat.sent) {
			return false
		}
	}
	return true
}
