package rollback

import (
	"bytes"

	"github.com/retick/retick/core"
)

// play moves the clock, takes inputs, and steps both states up to the tick that is to be shown.
func (s *Session) play() error {
	inputEnd := s.keepPaceUntilPause()
	if s.seats != 0 && !s.Over() {
		taken, skipped := s.inputs.takeUntil(inputEnd, s.seats)
		s.stats.Inputs += int64(taken)
		s.stale = s.stale || skipped
	}
	if err := s.stepSealed(min(s.frames.end, s.pace.shown)); err != nil {
		return err
	}
	if s.predicts() {
		if err := s.predict(); err != nil {
			return err
		}
	}
	switch tick := s.sealed.Tick(); {
	case len(s.events.open) == 0:
	case s.Over():
		s.events.cancelAll()
	default:
		s.events.settle(tick-s.watch.ticks(eventGrace), tick-s.watch.ticks(milestoneGrace))
	}
	return nil
}

func (s *Session) step(match *core.Match, frame *core.PackedFrame) error {
	if s.previous != nil && match.Tick()+1 == s.pace.shown {
		s.previous.CopyFrom(match)
	}
	return match.Step(frame)
}

func (s *Session) stepSealed(until core.Tick) error {
	for tick := s.sealed.Tick(); tick < until && !s.sealed.Over(); tick++ {
		frame := s.frames.at(tick)
		if !s.stale && s.predicts() {
			s.judgeGuess(tick, &frame.PackedFrame)
		}
		if s.onSealed != nil {
			s.onSealed(s.sealed, &frame.PackedFrame)
		}
		if err := s.step(s.sealed, &frame.PackedFrame); err != nil {
			return err
		}
		isNew := tick >= s.judged
		if isNew {
			s.judged = tick + 1
			s.events.sealed(s.sealed.Events(), tick < s.quietUntil)
		}
		if frame.HasChecksum || s.sealed.Over() {
			sum := s.sealed.Checksum()
			if isNew {
				s.output.Checksums = append(s.output.Checksums, core.Checksum{Tick: tick + 1, Sum: sum})
			}
			if !frame.HasChecksum || sum != frame.Checksum {
				s.noteDesync()
			}
		}
	}
	return nil
}

// judgeGuess marks the predicted state as stale unless it stepped this very frame. No predicted frame is kept for
// that: as long as all were right, each is the guess that follows the sealed frame before it.
func (s *Session) judgeGuess(tick core.Tick, sealed *core.PackedFrame) {
	if tick >= s.predicted.Tick() {
		s.stale = true
		return
	}
	s.guessAfter(&s.expected, tick)
	s.guess(&s.expected, tick)
	if sealed.Marks != s.expected.Marks || len(sealed.Commands) > 0 || !bytes.Equal(sealed.Inputs, s.expected.Inputs) {
		s.stale, s.wrongFrom = true, tick
	}
}

// guessAfter sets a frame to the sealed one before a tick, without its commands.
func (s *Session) guessAfter(frame *core.PackedFrame, tick core.Tick) {
	before := s.frames.at(tick - 1)
	frame.Marks = before.Marks
	copy(frame.Inputs, before.Inputs)
}

// guess turns the frame before a tick into the prediction for it.
func (s *Session) guess(frame *core.PackedFrame, tick core.Tick) {
	size, present := s.codec.Size, Seats(frame.Marks.Present)
	var known Seats
	if tick >= s.inputs.first && tick < s.inputs.next {
		known = present & s.seats
		row := s.inputs.rows.at(tick)
		for seat := range known.All() {
			copy(frame.Inputs[seat*size:][:size], row[seat*size:])
		}
	}
	if s.sealed.Guesses() {
		for seat := range (present &^ known).All() {
			s.sealed.Guess(frame.Inputs[seat*size:][:size])
		}
	}
}

func (s *Session) predict() error {
	if s.stale {
		s.rewind()
	}
	for tick := s.predicted.Tick(); tick < s.pace.shown && !s.predicted.Over(); tick++ {
		s.guess(&s.guessed, tick)
		if err := s.step(s.predicted, &s.guessed); err != nil {
			return err
		}
		if events := s.predicted.Events(); len(events) > 0 {
			s.events.predicted(events)
		}
	}
	return nil
}

func (s *Session) rewind() {
	if s.wrongFrom != noTick {
		depth := int(s.predicted.Tick() - s.wrongFrom)
		s.output.Rewound = depth
		s.stats.Rewinds++
		s.stats.Depths[min(depth, len(s.stats.Depths)-1)]++
	}
	s.stale, s.wrongFrom = false, noTick
	s.predicted.CopyFrom(s.sealed)
	s.guessAfter(&s.guessed, s.sealed.Tick())
	s.events.rewind()
}
