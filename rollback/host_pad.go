package rollback

import (
	"bytes"

	"github.com/retick/retick/rollback/internal/packet"
)

// padReceiver holds the newest packet of a pad.
type padReceiver struct {
	newest           packet.Pad
	heardAt, mutedTo span
}

func newPadReceiver(pressMask []byte) *padReceiver {
	return &padReceiver{
		newest:  packet.Pad{Input: make([]byte, len(pressMask)), Presses: make([]byte, packet.PressCountBytes(pressMask))},
		heardAt: longAgo,
	}
}

func (h *Host) receivePad(at span, p *peer, data []byte) error {
	var next packet.Pad
	if err := next.Parse(data, h.layout.PressMask); err != nil {
		return err
	}
	pad, silence := p.pad, at-p.pad.heardAt
	if int16(next.Sequence-pad.newest.Sequence) <= 0 && silence < h.watch.span(padRestart) {
		return nil
	}
	if silence > h.watch.span(padGap) {
		pad.mutedTo = at + h.watch.span(padMute)
	}
	for index := range p.seats.All() {
		seat := &h.seats[index]
		seat.heardAt = at
		if !bytes.Equal(next.Input, pad.newest.Input) {
			// Only the forecast reads this. The seal takes the pad's newest input.
			seat.store(h.live.tick(), next.Input)
			h.noteNews(p.seats, h.live.tick()+1)
		}
		for i := range h.buttons {
			count := (next.Presses.Get(i) - pad.newest.Presses.Get(i)) % 16
			if count > 0 && at >= pad.mutedTo && h.running && !h.Paused() {
				seat.presses.owe(i, count)
			}
		}
	}
	pad.heardAt, pad.newest.Sequence = at, next.Sequence
	copy(pad.newest.Input, next.Input)
	copy(pad.newest.Presses, next.Presses)
	return nil
}
