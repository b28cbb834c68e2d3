package rollback

import "github.com/retick/retick/rollback/internal/packet"

// spectatorBeats is the number of beats between the acknowledgements of a session without seats.
const spectatorBeats = 3

func (s *Session) emit(reliable bool, grown []byte) {
	s.stats.BytesSent += s.out.add(0, reliable, grown)
}

func (s *Session) send(newInputs bool) {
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
	// A little over a beat, so that a late tick does not cost a second datagram.
	interval := s.watch.beat + s.watch.beat/2
	if s.seats == 0 {
		interval = spectatorBeats * s.watch.beat
	}
	if s.link.samples < readySamples {
		interval = s.watch.beat * 3 / 4
	}
	if newInputs || s.watch.now-s.sentAt >= interval && (s.ackDue || !s.Over()) {
		s.sendUplink()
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
		up.Probe, up.HasProbe = s.link.probe(s.watch.now, s.predicts())
	}
	grown := up.Append(s.out.bytes)
	if up.HasInputs {
		grown = s.inputs.appendUnacknowledged(grown, s.seats, MaxDatagram-(len(grown)-len(s.out.bytes)))
	}
	// Only a connection with dozens of seats and the largest inputs has a row that no datagram holds.
	s.emit(len(grown)-len(s.out.bytes) > MaxDatagram, grown)
	s.sentAt, s.ackDue = s.watch.now, false
}
