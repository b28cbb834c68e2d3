package rollback

import (
	"bytes"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// spectatorBeats is the number of beats between the acknowledgements of a session without seats.
const spectatorBeats = 3

func (s *Session) emit(reliable bool, grown []byte) {
	s.stats.BytesSent += s.out.add(0, reliable, grown)
	s.stats.PacketsSent++
}

func (s *Session) send(newInputsFrom core.Tick) {
	if s.helloDue {
		s.greet()
	}
	if s.greeting {
		return
	}
	if s.desync != nil && !s.desync.reported {
		s.desync.reported = true
		resync := packet.Resync{Tick: int32(s.desync.tick)}
		s.emit(true, resync.Append(s.out.bytes))
	}
	if s.commandsDue != 0 {
		s.sendCommands()
	}
	if s.uplinkIsDue(newInputsFrom) {
		s.sendUplink()
	}
}

func (s *Session) uplinkIsDue(newInputsFrom core.Tick) bool {
	newInputs, quiet := s.inputs.next != newInputsFrom, s.watch.now-s.sentAt
	if newInputs && s.hasNews(newInputsFrom) {
		if s.repeats = 1; s.link.up.lossy() {
			s.repeats = lossyRepeats
		}
		return true
	}
	if s.mayHoldInputs() {
		// The uplink that ends a hold goes with a new input, which is on time and so keeps the seat present.
		return newInputs && quiet >= s.link.hold-s.watch.beat/2 || quiet >= s.link.hold+s.watch.beat
	}
	// A little over a beat, so that a late tick does not cost a second datagram.
	interval := s.watch.beat + s.watch.beat/2
	if s.seats == 0 {
		interval = spectatorBeats * s.watch.beat
	}
	if s.link.samples < readySamples {
		interval = s.watch.beat * 3 / 4
	}
	due := newInputs || quiet >= interval && (s.ackDue || !s.Over())
	if due {
		s.repeats = max(s.repeats-1, 0)
	}
	return due
}

// hasNews reports whether an input from a tick on is other than the host would guess.
func (s *Session) hasNews(from core.Tick) bool {
	if from <= s.inputs.first {
		return true
	}
	for tick := from; tick < s.inputs.next; tick++ {
		guess := s.inputs.rows.at(tick - 1)
		if s.sealed.Guesses() {
			guess = append(s.prediction.scratch[:0], guess...)
			guessEach(s.sealed, guess, s.seats)
		}
		if !bytes.Equal(guess, s.inputs.rows.at(tick)) {
			return true
		}
	}
	return false
}

// mayHoldInputs reports whether the host loses nothing by hearing of the newest inputs later.
func (s *Session) mayHoldInputs() bool {
	return s.repeats == 0 && s.link.hold > oneTick && s.predicts() && s.link.settled(true) && s.frames.seen <= s.frames.end &&
		s.seats&^Seats(s.frames.at(s.frames.end-1).Marks.Present) == 0 && !s.sealed.Over()
}

func (s *Session) needs(settled bool) packet.Needs {
	return packet.Needs{
		EveryFrame: !settled || !s.predicts() || s.workload.limited(), Repeats: s.link.down.lossy(),
		RoundTrip: uint8(min((s.watch.duration(s.link.roundTrip)+packet.RoundTripUnit-1)/packet.RoundTripUnit, packet.MaxRoundTripUnits)),
	}
}

func (s *Session) sendUplink() {
	// The newest frame may be the last. The host must stay until its checksum has passed, to heal a desync.
	ack := s.frames.end
	if s.frames.at(ack-1).HasChecksum && (s.sealed.Tick() < ack || s.desync != nil) {
		ack--
	}
	up := packet.Uplink{
		Generation: s.generation, Ready: s.link.samples >= readySamples,
		Gap: s.frames.seen > s.frames.end, Ack: uint16(ack),
		HasInputs: s.seats != 0 && s.inputs.acked < s.inputs.next && !s.Over(),
		Ahead:     int32(s.inputs.next - 1 - ack),
	}
	s.link.sent++
	if !s.Over() {
		settled := s.link.settled(s.predicts())
		if up.Probe, up.HasProbe = s.link.probe(s.watch.now, settled); up.HasProbe {
			up.Needs = s.needs(settled)
		}
	}
	grown := up.Append(s.out.bytes)
	if up.HasInputs {
		grown = s.inputs.appendUnacknowledged(grown, s.seats, MaxDatagram-(len(grown)-len(s.out.bytes)))
	}
	// Only a connection with dozens of seats and the largest inputs has a row that no datagram holds.
	s.emit(len(grown)-len(s.out.bytes) > MaxDatagram, grown)
	s.sentAt, s.ackDue = s.watch.now, false
}
