package rollback

import (
	"fmt"
	"time"
)

const (
	// farTolerance keeps jitter and long frames from counting against a player who is just within [MaxRoundTrip].
	farTolerance = 200 * time.Millisecond
	// farPatience outlasts a queue that fills and drains, as one does under someone else's upload.
	farPatience = 10 * time.Second
)

func (s *Session) tooFar() bool {
	return s.seats != 0 && s.link.roundTrip > s.watch.span(MaxRoundTrip+farTolerance)
}

// checkDistance is called with each echo, so that it never judges by an old round trip.
func (s *Session) checkDistance() error {
	if !s.tooFar() || s.link.samples == 1 || s.sealed.Over() {
		s.nearAt = s.watch.now
	}
	if s.watch.now-s.nearAt < s.watch.span(farPatience) {
		return nil
	}
	return fmt.Errorf("%w: a round trip takes %.1f s, and the limit is %.0f s",
		ErrTooFar, s.watch.duration(s.link.roundTrip).Seconds(), MaxRoundTrip.Seconds())
}
