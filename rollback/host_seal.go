package rollback

import (
	"bytes"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/delta"
)

// feed is the match as some connections see it: live, or delayed.
type feed struct {
	match *core.Match
	// frame is the last that match stepped.
	frame delta.Frame
	// checkpoint is the state at the last checksum. A sync sends it rather than the newest, so that a session which
	// failed that checksum can see the fields that differ at the same tick.
	checkpoint landmark
	// state is its snapshot, and offered the same for transfers, once one has needed it.
	state   []byte
	offered *snapshot
}

func newFeed(match *core.Match, codec delta.Codec, marks core.Marks) feed {
	f := feed{match: match, frame: codec.NewFrame(), checkpoint: landmark{frame: codec.NewFrame()}}
	f.frame.Marks = marks
	f.mark()
	return f
}

func (f *feed) tick() core.Tick { return f.match.Tick() }

func (f *feed) step() error {
	if err := f.match.Step(&f.frame.PackedFrame); err != nil {
		return err
	}
	if f.match.AtChecksum() {
		f.mark()
	}
	return nil
}

func (h *Host) isAway(s *seat) bool {
	return h.watch.now-s.heardAt >= h.watch.span(h.options.AwayAfter)
}

// mustWait reports whether the frame that is due should wait for an input.
func (h *Host) mustWait() bool {
	h.waiting = false
	if h.watch.now-h.due >= h.watch.span(h.options.MaxWait) || h.live.match.Over() {
		return false
	}
	tick := h.live.tick()
	for i := range h.seats {
		seat := &h.seats[i]
		if p := seat.owner; p != nil && p.pad == nil && p.nextInput <= tick && !h.isAway(seat) {
			h.waiting = true
			p.countLate(tick)
		}
	}
	return h.waiting
}

func (p *peer) countLate(tick core.Tick) {
	if p.lateTick < tick {
		p.lateTick = tick
		p.stats.LateInputs++
	}
}

// tick does the work of one tick. Ticks go on after the match, for the delayed feed.
func (h *Host) tick() error {
	if h.options.Mode == Lockstep {
		// Sessions follow the frames, so time spent waiting is not made up in a burst.
		const catchUp = 2 * oneTick
		h.due = max(h.due, h.watch.now-max(catchUp, h.watch.elapsed))
	}
	h.due += oneTick
	over := h.live.match.Over()
	if !over {
		if err := h.seal(); err != nil {
			return err
		}
	}
	if h.delayed == nil {
		return nil
	}
	next := h.delayed.tick()
	if lag := h.live.tick() - next; lag == 0 || !over && lag <= h.watch.ticks(h.options.SpectatorDelay) {
		return nil
	}
	if _, err := h.codec.ApplyFrame(&h.delayed.frame, h.log.run(next, next+1)); err != nil {
		return err
	}
	return h.delayed.step()
}

func (h *Host) seal() error {
	frame, match := &h.live.frame, h.live.match
	tick, marksBefore := match.Tick(), frame.Marks
	copy(h.before, frame.Inputs)
	var present Seats
	for i := range h.seats {
		seat, start, end := &h.seats[i], i*h.layout.Size, (i+1)*h.layout.Size
		if input := frame.Inputs[start:end]; h.fill(seat, tick, Seats(marksBefore.Present).Has(i)) {
			copy(input, seat.given)
			present |= 1 << (i % core.MaxSeats)
			if seat.owed.owing {
				seat.owed.pay(h.before[start:end], input)
				if !bytes.Equal(input, seat.given) {
					h.noteNews(0, tick+2) // the next frame goes back to the player's own input
				}
			}
		} else {
			clear(input)
			seat.owed.forget()
		}
	}
	frame.Marks = core.Marks{Present: uint32(present), Away: uint32(h.taken &^ present)}
	frame.Commands = frame.Commands[:0]
	if h.commanding != 0 {
		h.sealCommands(&frame.PackedFrame)
	}
	if frame.Marks != marksBefore || len(frame.Commands) > 0 || !bytes.Equal(frame.Inputs, h.forecast.next) {
		h.tellAllBut(0)
	}
	h.forecast.outdated = true
	if err := h.live.step(); err != nil {
		return err
	}
	if frame.HasChecksum = match.AtChecksum(); frame.HasChecksum {
		frame.Checksum = h.live.checkpoint.Sum
	}
	h.scratch = h.codec.AppendFrame(h.scratch[:0], h.before, frame, frame.Marks != marksBefore)
	h.log.push(h.scratch)
	if h.options.OnSeal != nil {
		h.options.OnSeal(&frame.PackedFrame, match)
	}
	return h.live.checkSize()
}

// fill moves a seat's given input on to a tick, and reports whether the seat is present.
func (h *Host) fill(seat *seat, tick core.Tick, wasPresent bool) bool {
	switch {
	case seat.owner == nil:
		return false
	case seat.owner.pad != nil:
		copy(seat.given, seat.owner.pad.newest.Input)
		return !h.isAway(seat)
	case seat.has(tick):
		copy(seat.given, seat.inputs.at(tick))
		seat.owed.note(seat.given)
		seat.heardAt = h.watch.now + oneTick
	case wasPresent && !h.isAway(seat):
		h.live.match.Guess(seat.given)
		seat.storeGuess(tick, seat.given)
	default:
		return false
	}
	return true
}
