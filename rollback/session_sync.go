package rollback

import (
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// openDesync is a desync that waits for its snapshot. The session plays on meanwhile.
type openDesync struct {
	tick     core.Tick
	reported bool
	// suspect is the sealed state at the last checksum that failed.
	suspect *core.Match
}

func (s *Session) noteDesync() {
	if s.desync == nil {
		s.desync = &openDesync{tick: s.sealed.Tick(), suspect: s.sealed.Clone()}
	}
	s.desync.suspect.CopyFrom(s.sealed)
}

// receiveSync is the one way to catch up: on joining, on rejoining, after a long silence and after a desync.
func (s *Session) receiveSync(data []byte) error {
	var sync packet.Sync
	if err := sync.Parse(data); err != nil || s.helloDue {
		return err
	}
	truth, err := s.checkSnapshot(&sync)
	if err != nil {
		return err
	}
	tick, end := core.Tick(sync.Tick), core.Tick(sync.End)
	newEpoch := s.joined && sync.Epoch != s.epoch
	if newEpoch {
		s.forgetEpoch(tick)
	} else if err := s.reportDesync(truth); err != nil {
		return err
	}
	// Datagrams may have overtaken the sync. Their frames are kept, so that the sealed state does not go back.
	resume := s.sealed.Tick()
	if s.greeting || newEpoch || tick > s.frames.end || !s.frames.holds(tick) {
		if err := s.restartFrames(tick, sync.Base); err != nil {
			return err
		}
		resume, s.quietUntil = end, max(s.quietUntil, end)
	}
	s.sealed.CopyFrom(truth)
	s.stale, s.wrongFrom = true, noTick
	s.adoptRole(&sync, newEpoch)
	s.stats.Snapshots++
	s.output.Jumped, s.running = true, s.running || end > tick
	if err := s.receiveFrames(end, sync.Frames); err != nil {
		return err
	}
	if s.frames.end < end && !s.sealed.Over() {
		return packet.Malformed("a sync lacks some of its frames")
	}
	if err := s.stepSealed(min(resume, s.frames.end)); err != nil {
		return err
	}
	s.rewind()
	return nil
}

// checkSnapshot returns the state in a sync, and touches none of the session's own.
func (s *Session) checkSnapshot(sync *packet.Sync) (*core.Match, error) {
	if sync.Seats&^s.codec.All() != 0 {
		return nil, packet.Malformed("a sync gives the seats %#x in a match of %d", sync.Seats, s.codec.Seats)
	}
	if frames := sync.End - sync.Tick; frames > core.ChecksumInterval {
		return nil, packet.Malformed("a sync has %d frames since the last checksum", frames)
	}
	truth := s.sealed.Clone()
	if err := truth.Restore(sync.Snapshot, core.Tick(sync.Tick)); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	if truth.Checksum() != sync.Checksum {
		return nil, packet.Malformed("the snapshot of tick %d fails its checksum", sync.Tick)
	}
	return truth, nil
}

func (s *Session) reportDesync(truth *core.Match) error {
	if s.desync == nil {
		return nil
	}
	if err := s.stepSealed(min(truth.Tick(), s.frames.end)); err != nil {
		return err
	}
	report := Desync{Tick: s.desync.tick, FieldsTick: s.desync.suspect.Tick()}
	// A state that ended too soon stopped at a tick of its own, and is still worth comparing.
	if suspect := s.desync.suspect; suspect.Tick() == truth.Tick() || suspect.Over() {
		report.Fields = suspect.Diff(truth)
	}
	s.output.Desyncs = append(s.output.Desyncs, report)
	s.stats.Desyncs++
	s.desync = nil
	return nil
}

// forgetEpoch drops all that came from a host which has crashed: it may have lost its last frames.
func (s *Session) forgetEpoch(tick core.Tick) {
	s.events.cancelAll()
	s.commands, s.commandsDue = [core.MaxSeats]pendingCommands{}, 0
	s.judged, s.quietUntil, s.desync, s.running = tick, tick, nil, false
	s.output.NewEpoch = true
}

func (s *Session) restartFrames(tick core.Tick, coded []byte) error {
	base := s.codec.NewFrame()
	if _, err := s.codec.ApplyFrame(&base, coded); err != nil {
		return err
	}
	if err := s.codec.Check(&base); err != nil {
		return err
	}
	s.frames.end, s.frames.seen = tick, tick
	s.frames.at(tick - 1).CopyFrom(&base.PackedFrame)
	s.frames.at(tick - 1).HasChecksum = false
	return nil
}

// adoptRole takes the seats and the mode of a sync, and restarts what they make void.
func (s *Session) adoptRole(sync *packet.Sync, newEpoch bool) {
	seats, end, predicted := Seats(sync.Seats), core.Tick(sync.End), s.predicts()
	fresh := s.greeting || newEpoch
	s.output.LostSeats |= s.seats &^ seats
	s.syncCommands(sync, fresh)
	if fresh {
		s.link.reconnect()
	}
	if fresh || s.seats == 0 {
		s.inputs.restart(end)
	} else if seats != s.seats {
		s.inputs.recode(seats)
	}
	s.mode, s.seats = Rollback, seats
	if sync.Lockstep {
		s.mode = Lockstep
	}
	if fresh || predicted != s.predicts() {
		s.pace.restart(end)
		s.link.forgetClock()
	}
	s.generation, s.epoch, s.greeting, s.joined, s.ackDue = sync.Generation, sync.Epoch, false, true, true
}
