package soak

import (
	"fmt"
	"time"

	"github.com/retick/retick/rollback"
)

// LateJoin is what it took for a newcomer to get into the match under way.
type LateJoin struct {
	Seconds float64 `json:"seconds"`
	Bytes   int64   `json:"bytes"`
}

// longestJoin is for the largest state at the lowest rate, twice over.
const longestJoin = 2 * rollback.MaxStateBytes * 8 * time.Millisecond / rollback.MinSnapshotKbits

// joinLate adds a spectator. Those who are there from the start need no snapshot, so only this shows whether the state
// gets through a slow line.
func (s *soak) joinLate() error {
	m, err := s.addMachine(spectator, 0)
	if err != nil {
		return err
	}
	from := s.network.Now()
	for !m.Session.Joined() {
		if s.network.Now()-from > longestJoin {
			return fmt.Errorf("a late joiner is not in after %v", longestJoin.Round(time.Minute))
		}
		next := s.network.Now() + time.Second
		if err := s.runUntil(func() bool { return m.Session.Joined() || s.network.Now() >= next }, settleLimit); err != nil {
			return fmt.Errorf("a late joiner did not get in: %w", err)
		}
		if err := s.progress(s.options.Ticks); err != nil {
			return err
		}
	}
	s.report.LateJoin = &LateJoin{Seconds: (s.network.Now() - from).Seconds(), Bytes: m.Session.Stats().BytesReceived}
	return nil
}
