package rollback

import (
	"bytes"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// padReceiver holds the newest packet of a pad.
type padReceiver struct {
	newest packet.Pad
	// input is scratch space.
	input            []byte
	heardAt, mutedTo span
}

func newPadReceiver(layout *core.InputLayout) *padReceiver {
	return &padReceiver{newest: packet.NewPad(layout.PressMask, len(layout.Deltas)), input: make([]byte, layout.Size), heardAt: longAgo}
}

func (h *Host) receiveFromPad(at span, p *peer, data []byte) error {
	switch kind := packet.KindOf(data); {
	case kind == packet.KindPad:
		return h.receivePad(at, p, data)
	case kind == packet.KindCommand:
		return h.receiveCommand(p, data)
	case kind == packet.KindPadHello && len(data) == 1:
		p.unacked = p.seats
		return nil
	default:
		return packet.Malformed("a host takes no packet of kind %#x and %d bytes from a pad", byte(kind), len(data))
	}
}

func (h *Host) receivePad(at span, p *peer, data []byte) error {
	var next packet.Pad
	if err := next.Parse(data, h.layout.PressMask, len(h.layout.Deltas)); err != nil {
		return err
	}
	pad, silence := p.pad, at-p.pad.heardAt
	if int16(next.Sequence-pad.newest.Sequence) <= 0 && silence < h.watch.span(padRestart) {
		return nil
	}
	if silence > h.watch.span(padGap) {
		pad.mutedTo = at + h.watch.span(padMute)
	}
	// Movement counts only through the totals, which lose none of it with a datagram.
	copy(pad.input, next.Input)
	h.counted.standStill(pad.input)
	for index := range p.seats.All() {
		seat := &h.seats[index]
		seat.heardAt = at
		if !bytes.Equal(pad.input, pad.newest.Input) {
			// Only the forecast reads this. The seal takes the pad's newest input.
			seat.store(h.live.tick(), pad.input)
			h.noteNews(p.seats, h.live.tick()+1)
		}
		if at < pad.mutedTo || !h.running || h.Paused() {
			continue
		}
		for i := range h.counted.buttons {
			if count := (next.Presses.Get(i) - pad.newest.Presses.Get(i)) % 16; count > 0 {
				seat.owed.addPresses(i, count)
			}
		}
		for i := range h.counted.deltas {
			seat.owed.addAmount(i, next.Totals.Get(i)-pad.newest.Totals.Get(i))
		}
	}
	pad.heardAt, pad.newest.Sequence = at, next.Sequence
	copy(pad.newest.Input, pad.input)
	copy(pad.newest.Presses, next.Presses)
	copy(pad.newest.Totals, next.Totals)
	return nil
}
