package rollback

import (
	"github.com/retick/retick/core"
)

// play moves the clock, takes inputs, and steps both states up to the tick that is to be shown.
func (s *Session) play() error {
	if s.predicts() {
		s.observeWorkload()
	}
	inputEnd := s.keepPaceUntilPause()
	if s.seats != 0 && !s.Over() {
		s.takeInputs(inputEnd)
	}
	var err error
	if s.predicts() {
		err = s.stepWithinBudget()
	} else {
		err = s.stepSealed(min(s.frames.end, s.pace.shown))
	}
	if err != nil {
		return err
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
	s.stats.Steps++
	return match.Step(frame)
}

func (s *Session) stepSealed(until core.Tick) error {
	for tick := s.sealed.Tick(); tick < until && !s.sealed.Over(); tick++ {
		frame := s.frames.at(tick)
		if !s.stale && s.predicts() {
			s.checkAgainstSealed(tick, &frame.PackedFrame)
		}
		if s.onSealed != nil {
			s.onSealed(s.sealed, &frame.PackedFrame)
		}
		if err := s.step(s.sealed, &frame.PackedFrame); err != nil {
			return err
		}
		isNew := tick >= s.firstUnreported
		if isNew {
			s.firstUnreported = tick + 1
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
