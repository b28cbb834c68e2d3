package rollback

import (
	"bytes"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// pendingCommands are those of one seat that are not known to be sealed.
type pendingCommands struct {
	queue [][]byte
	// sealed is the host's count of the seat's commands before the queue, and sent how many of the queue have gone
	// out on this connection.
	sealed uint32
	sent   int
	tenure uint8
}

func (c *pendingCommands) acknowledge(sealed uint32) {
	done := int(min(sealed-c.sealed, uint32(c.sent)))
	c.queue, c.sent, c.sealed = c.queue[done:], c.sent-done, sealed
}

// SendCommand queues a command from one of the session's seats. It is sealed once, after the seat's earlier ones,
// in a frame in which the seat is present. Commands are not predicted.
func (s *Session) SendCommand(seat int, data []byte) error {
	switch {
	case !s.seats.Has(seat):
		return ErrNotOwner
	case len(data) > core.MaxCommandBytes:
		return fmt.Errorf("a command has %d bytes, and the limit is %d", len(data), core.MaxCommandBytes)
	case len(s.commands[seat].queue) == MaxPendingCommands:
		return ErrTooManyCommands
	}
	s.commands[seat].queue = append(s.commands[seat].queue, bytes.Clone(data))
	s.commandsDue |= SeatsOf(seat)
	return nil
}

func (s *Session) sendCommands() {
	for seat := range s.commandsDue.All() {
		pending := &s.commands[seat]
		for ; pending.sent < len(pending.queue); pending.sent++ {
			command := packet.Command{Seat: uint8(seat), Tenure: pending.tenure, Data: pending.queue[pending.sent]}
			s.emit(true, command.Append(s.out.bytes))
		}
	}
	s.commandsDue = 0
}

func (s *Session) receiveCommandAck(data []byte) error {
	var ack packet.CommandAck
	if err := ack.Parse(data); err != nil {
		return err
	}
	if int(ack.Seat) >= s.codec.Seats {
		return packet.Malformed("a command ack is for seat %d of %d", ack.Seat, s.codec.Seats)
	}
	if !s.greeting {
		s.commands[ack.Seat].acknowledge(ack.Sealed)
	}
	return nil
}

// syncCommands takes the host's counts. On a fresh connection the host has dropped what it had not sealed, so that
// is sent again.
func (s *Session) syncCommands(sync *packet.Sync, fresh bool) {
	for seat := range s.codec.Seats {
		pending := &s.commands[seat]
		if !Seats(sync.Seats).Has(seat) {
			*pending = pendingCommands{}
			continue
		}
		pending.tenure = sync.Tenures[seat]
		if pending.acknowledge(sync.Commands[seat]); fresh {
			pending.sent = 0
			s.commandsDue |= SeatsOf(seat)
		}
	}
}
