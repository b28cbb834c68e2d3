package rollback

import (
	"bytes"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

func (h *Host) receiveCommand(p *peer, data []byte) error {
	var command packet.Command
	if err := command.Parse(data); err != nil {
		return err
	}
	if accept := h.options.AcceptCommand; accept != nil && !accept(command.Data) {
		return packet.Malformed("this game has no such command")
	}
	index := int(command.Seat)
	if index >= len(h.seats) || len(command.Data) > core.MaxCommandBytes {
		return packet.Malformed("a command of %d bytes is for seat %d of %d", len(command.Data), index, len(h.seats))
	}
	// A seat can change hands, and even come back, while its commands are on their way.
	if !p.seats.Has(index) || command.Tenure != p.tenures[index] || p.state == greeting && p.pad == nil {
		return nil
	}
	seat := &h.seats[index]
	if len(seat.commands) == MaxPendingCommands {
		return packet.Malformed("seat %d has more than %d commands waiting", index, MaxPendingCommands)
	}
	seat.commands = append(seat.commands, core.Command{Seat: command.Seat, Data: bytes.Clone(command.Data)})
	h.commanding |= SeatsOf(index)
	return nil
}

// sealCommands moves the commands of present seats into a frame, as fast as their rate allows.
func (h *Host) sealCommands(frame *core.PackedFrame) {
	cost := h.watch.span(time.Second) / CommandsPerSecond
	for index := range (h.commanding & Seats(frame.Marks.Present)).All() {
		seat := &h.seats[index]
		seat.commandsAt = max(seat.commandsAt, h.watch.now)
		count := 0
		for count < min(len(seat.commands), commandsPerSeatFrame) && seat.commandsAt+cost <= h.watch.now+CommandBurst*cost {
			seat.commandsAt += cost
			seat.owner.unacked |= SeatsOf(index)
			count++
		}
		frame.Commands = append(frame.Commands, seat.commands[:count]...)
		seat.sealedCommands += uint32(count)
		if seat.commands = seat.commands[count:]; len(seat.commands) == 0 {
			h.commanding &^= SeatsOf(index)
		}
	}
}

func (h *Host) acknowledgeCommands(p *peer) {
	for index := range (p.unacked & p.seats).All() {
		ack := packet.CommandAck{Seat: uint8(index), Sealed: h.seats[index].sealedCommands}
		h.send(p, true, ack.Append(h.out.bytes))
	}
	p.unacked = 0
}
