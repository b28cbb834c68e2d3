package rollback

import (
	"bytes"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

func (h *Host) receiveUplink(at span, p *peer, data []byte) error {
	var up packet.Uplink
	if err := up.Parse(data); err != nil {
		return err
	}
	p.received++
	p.unheard = min(p.unheard, (p.generation-up.Generation)%packet.Generations)
	if p.state == behind {
		h.requestSync(p)
	}
	if !p.valid[up.Generation] {
		return nil
	}
	tip := int64(p.feed.tick())
	ack := packet.Expand(up.Ack, tip)
	if ack > tip {
		return packet.Malformed("an uplink acknowledges tick %d of %d", ack, tip)
	}
	if up.HasInputs {
		if err := h.receiveInputs(p, p.seatsAt[up.Generation], ack+int64(up.Ahead), up.Inputs); err != nil {
			return err
		}
	}
	if up.Generation == p.generation {
		p.noteHeld(core.Tick(ack))
	}
	if acked := core.Tick(ack); acked >= p.acked {
		if acked > p.acked {
			p.acked, p.progressAt = acked, h.watch.now
		}
		p.gap = up.Gap
	}
	if p.state == syncing {
		p.state, p.gap, p.progressAt = following, true, h.watch.now
	}
	p.ready = p.ready || up.Ready
	if up.HasProbe {
		p.echo.Probe, p.echo.Received, p.probeAt, p.echoDue = up.Probe, p.received, at, true
		p.needs = up.Needs
	}
	return nil
}

// receiveInputs takes coded rows of some seats, from the newest tick back. It reads only those that are new.
func (h *Host) receiveInputs(p *peer, seats Seats, newestTick int64, coded []byte) error {
	tip := h.live.tick()
	if seats == 0 {
		return packet.Malformed("an uplink has inputs, and its sender no seat")
	}
	if newestTick < 0 || newestTick >= int64(tip+h.maxAhead()) {
		return packet.Malformed("an uplink has an input for tick %d, at tick %d", newestTick, tip)
	}
	p.ackDue = true
	newest := core.Tick(newestTick)
	if newest < p.nextInput {
		return nil
	}
	oldest, wanted := newest, max(p.nextInput, newest-h.maxDelay)
	row := h.arriving.at(newest)
	clear(row)
	for {
		var err error
		if coded, _, err = h.codec.ApplyRow(row, coded, uint32(seats)); err != nil {
			return err
		}
		if oldest == wanted || len(coded) == 0 {
			break
		}
		oldest--
		copy(h.arriving.at(oldest), row)
		row = h.arriving.at(oldest)
	}
	p.nextInput = newest + 1
	h.urgent = h.urgent || h.waiting
	// Seats that have passed to another connection are left out.
	for index := range (seats & p.seats).All() {
		h.takeInputs(index, oldest, newest)
	}
	return nil
}

func (h *Host) takeInputs(index int, oldest, newest core.Tick) {
	seat, tip := &h.seats[index], h.live.tick()
	from, guesses, misguessed := max(oldest, seat.next), h.live.match.Guesses(), false
	guess, size, newsEnd := seat.newest, h.layout.Size, noTick
	for tick := from; tick <= newest; tick++ {
		input := h.arriving.at(tick)[index*size:][:size]
		if guesses {
			h.live.match.Guess(guess)
		}
		if tick >= tip {
			seat.store(tick, input)
			if !bytes.Equal(input, guess) {
				newsEnd = tick + 1
			}
		} else {
			seat.owed.note(input)
			if seat.guessedOtherThan(tick, input) {
				seat.owner.countLate(tick)
				misguessed = true
			}
		}
		guess = input
	}
	copy(seat.newest, guess)
	if newsEnd != noTick {
		h.noteNews(SeatsOf(index), newsEnd)
	}
	if misguessed {
		h.noteNews(0, tip+1)
	}
	if from <= newest && newest < tip {
		copy(seat.given, seat.newest)
		for range min(tip-1-newest, h.window) {
			h.live.match.Guess(seat.given)
		}
	}
	seat.next = max(seat.next, newest+1)
	if !h.isAway(seat) {
		return
	}
	// Until a frame has shown it away, the next input may yet keep it present.
	if h.Marks().Of(index) != core.Present {
		seat.owed.forget()
	}
	// In lockstep a session whose delay is shorter than its round trip can catch up only if it is waited for.
	if h.options.Mode == Lockstep && newest >= tip-h.window {
		seat.heardAt = h.watch.now
	}
}
