package rollback

import (
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// sessionPause is the latest pause that a session has heard of.
type sessionPause struct {
	at core.Tick
	// open is set until the session's clock may pass that tick, and standing once the clock has stopped.
	known, open, standing bool
	// until is when the clock is set going again, as it is before a match's first frame.
	until span
}

// Paused reports whether the state to draw is that of a pause, as it is until the countdown has ended.
func (s *Session) Paused() bool {
	return s.pause.known && s.Predicted().Tick() == s.pause.at && !s.Over()
}

func (s *Session) receivePause(data []byte) error {
	var notice packet.Pause
	if err := notice.Parse(data); err != nil || s.greeting {
		return err
	}
	at := core.Tick(notice.Tick)
	if s.frames.end > at {
		return nil // frames have overtaken it
	}
	s.pause = sessionPause{at: at, known: true, open: true, standing: notice.Resuming, until: never}
	if notice.Resuming {
		wait := min(time.Duration(notice.WaitMillis)*time.Millisecond, MaxCountdown)
		s.pause.until = s.watch.now + s.watch.span(wait-countdown) - s.link.roundTrip
		s.link.forgetClock()
	}
	return nil
}

// keepPaceUntilPause is keepPace, but for stopping the clock at a pause's tick.
func (s *Session) keepPaceUntilPause() core.Tick {
	p := &s.pause
	if p.open && (s.frames.end > p.at || s.watch.now >= p.until) {
		if p.open = false; p.until == never {
			s.link.forgetClock() // the word to resume is still on its way
		}
		if p.standing {
			s.stand()
		}
	}
	if !p.open {
		if s.Paused() {
			s.inputs.discardPending() // the clock is set going before the countdown ends
		}
		return s.keepPace()
	}
	inputEnd := s.inputs.next
	if p.standing {
		s.inputs.discardPending()
	} else {
		inputEnd = min(s.keepPace(), p.at)
		p.standing = s.pace.shown >= p.at
	}
	if p.standing {
		s.stand()
	}
	return inputEnd
}

// stand stops the clock as near to the pause as the session has come. One that heard of it late goes back.
func (s *Session) stand() {
	s.pace.restart(min(max(s.pace.shown, s.frames.end), max(s.pause.at, s.frames.end)))
	s.stale = s.stale || s.predicted.Tick() > s.pace.shown
}
