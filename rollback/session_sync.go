package rollback

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/delta"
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

// greet sends the hello, with what the session has of the match, so that the host need not send it again.
func (s *Session) greet() {
	hello := s.hello
	hello.Epoch, hello.FramesEnd, hello.StateTick = s.epoch, int32(noTick), int32(noTick)
	if s.joined && s.desync == nil {
		hello.FramesEnd = int32(s.frames.end)
	}
	// With frames still to step, it would no longer have this state when the answer came.
	if !s.joined || s.sealed.Tick() == s.frames.end {
		hello.StateTick, hello.StateChecksum = int32(s.sealed.Tick()), s.sealed.Checksum()
	}
	s.helloDue = false
	s.emit(true, hello.Append(s.out.bytes))
}

// receiveSync is the one way to catch up: on joining, on rejoining, after a long silence and after a desync.
func (s *Session) receiveSync(data []byte) error {
	var sync packet.Sync
	if err := sync.Parse(data); err != nil || s.helloDue {
		return err
	}
	truth, err := s.startOf(&sync)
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
	restart := truth != nil && (s.greeting || newEpoch || tick > s.frames.end || !s.frames.holds(tick))
	if restart || s.greeting || end > s.frames.end+core.ChecksumInterval {
		resume, s.quietUntil = end, max(s.quietUntil, end)
	}
	if restart {
		if err := s.restartFrames(tick, sync.Base); err != nil {
			return err
		}
	}
	if truth != nil {
		// A snapshot was checked as it came. The state may have gone wrong since, in its backlog.
		if s.sealed.CopyFrom(truth); s.sealed.Checksum() != sync.Checksum {
			s.noteDesync()
		}
	}
	s.stale, s.wrongFrom = true, noTick
	s.prediction.dropForecast()
	s.adoptRole(&sync, newEpoch)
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

// startOf returns the state that a sync starts from, or nil if its frames join on to the session's own.
func (s *Session) startOf(sync *packet.Sync) (truth *core.Match, err error) {
	if sync.Seats&^s.codec.All() != 0 {
		return nil, packet.Malformed("a sync gives the seats %#x in a match of %d", sync.Seats, s.codec.Seats)
	}
	if frames := core.Tick(sync.End - sync.Tick); frames > s.watch.ticks(history)+core.ChecksumInterval {
		return nil, packet.Malformed("a sync has %d frames", frames)
	}
	d := s.download
	s.download = nil
	switch {
	case sync.Start == packet.FromFrames && s.joined && sync.Epoch == s.epoch:
		return nil, nil
	case sync.Start == packet.FromState:
		truth = s.sealed
	case sync.Start == packet.FromDownload && d != nil && d.state != nil:
		truth, err = d.state, s.stepBacklog(d, d.unstepped)
		s.stats.Snapshots++
	}
	if err == nil && (truth == nil || truth.Tick() != core.Tick(sync.Tick)) {
		err = packet.Malformed("a sync starts from a state of tick %d that the session lacks", sync.Tick)
	}
	return truth, err
}

func (s *Session) reportDesync(truth *core.Match) error {
	if s.desync == nil || truth == nil {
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
	s.firstUnreported, s.quietUntil, s.desync, s.running = tick, tick, nil, false
	s.output.NewEpoch = true
}

func (s *Session) parseBase(coded []byte) (delta.Frame, error) {
	base := s.codec.NewFrame()
	if _, err := s.codec.ApplyFrame(&base, coded); err != nil {
		return base, err
	}
	return base, s.codec.Check(&base)
}

func (s *Session) restartFrames(tick core.Tick, coded []byte) error {
	base, err := s.parseBase(coded)
	if err != nil {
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
		s.pause = sessionPause{}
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
