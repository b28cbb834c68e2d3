package soak

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// converge plays on until everyone has agreed on a later checksum, and then reruns the replay.
func (s *soak) converge() error {
	s.settling = true
	from := s.host().Match().Tick()
	var behind error
	settled := func() bool {
		if s.mend != nil {
			s.fault = cmp.Or(s.fault, s.mend())
		}
		behind = s.unsettled(from)
		return behind == nil
	}
	if err := s.runUntil(settled, settleLimit+s.length(2*core.ChecksumInterval)); err != nil {
		if s.fault == nil && behind != nil {
			return fmt.Errorf("%w: %w", err, behind)
		}
		return err
	}
	if err := s.writer.Finish(); err != nil {
		return err
	}
	rerun, err := replay.Verify(s.rules, s.journal.Bytes(), replay.Limits{})
	if err != nil {
		return fmt.Errorf("the rerun of the replay: %w", err)
	}
	if match := s.host().Match(); rerun.Match.Tick() != match.Tick() || rerun.Match.Checksum() != match.Checksum() {
		return fmt.Errorf("the replay ends at tick %d and the host at %d, with the differences %v",
			rerun.Match.Tick(), match.Tick(), rerun.Match.Diff(match))
	}
	return nil
}

// unsettled returns a reason why the machines do not yet agree on a state after a tick, or nil.
func (s *soak) unsettled(after core.Tick) error {
	match := s.host().Match()
	for _, m := range s.machines {
		if reason := m.unsettledBy(match, after); reason != "" {
			return &unsettledError{m, reason}
		}
	}
	if s.options.Chaos && !match.Over() && !s.commands.drained() {
		return errCommandsLost
	}
	if !match.Over() {
		return s.movement.outstanding()
	}
	return nil
}

var errCommandsLost = errors.New("some commands were never sealed")

type unsettledError struct {
	machine *machine
	reason  string
}

func (e *unsettledError) Error() string { return fmt.Sprintf("%v %s", e.machine, e.reason) }

func (m *machine) unsettledBy(match *core.Match, after core.Tick) string {
	switch {
	case m.soak.options.Chaos && !match.Over() && uint32(m.seats)&^m.soak.host().Marks().Present != 0:
		return "is not present"
	case m.role == phone:
		return ""
	case m.Session.Epoch() != m.soak.hostOptions.Epoch:
		return "is in an old epoch"
	case !match.Over():
		if m.agreed.Tick <= after {
			return "has no recent checksum in common with the host"
		}
	case !m.Session.Over() || m.Session.Sealed().Checksum() != match.Checksum():
		return "has not reached the host's last state"
	case len(m.unsettled) > 0:
		return "has events that were neither confirmed nor cancelled"
	}
	return ""
}
