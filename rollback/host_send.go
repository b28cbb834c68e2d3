package rollback

import (
	"github.com/retick/retick/rollback/internal/packet"
)

// frameBudget is the room for frames in a datagram.
const frameBudget = MaxDatagram - packet.MaxDownlinkHeader

func (h *Host) send(p *peer, reliable bool, grown []byte) {
	p.stats.BytesSent += h.out.add(p.id, reliable, grown)
}

// serve sends a connection what it is due. Datagrams go out only on a beat.
func (h *Host) serve(p *peer, beat bool) {
	if p.state == greeting {
		return
	}
	tip := p.feed.tick()
	if p.acked == tip {
		p.progressAt = h.watch.now
	}
	patience := silenceLimit
	if p.state == syncing {
		patience = history
	}
	if h.watch.now-p.progressAt > h.watch.span(patience)+oneTick || tip-max(p.acked, p.streamed) > h.history {
		p.fallBehind()
	}
	for p.syncDue && h.maySync(p) {
		h.sendSync(p)
	}
	if p.unacked != 0 && !p.syncDue {
		h.acknowledgeCommands(p)
	}
	if p.state != behind && p.feed.match.Over() {
		h.stream(p)
	}
	if p.state == following && beat {
		h.sendDatagram(p)
	}
}

func (h *Host) sendSync(p *peer) {
	// A seat that was lost and given back has had its commands dropped. The session learns that from a sync without
	// the seat, and another follows.
	from, seats := p.feed.checkpoint, p.seats&^p.lost
	p.generation = (p.generation + 1) % packet.Generations
	p.unheard++
	p.valid[p.generation], p.seatsAt[p.generation] = true, seats
	sync := packet.Sync{
		Generation: p.generation, Lockstep: h.options.Mode == Lockstep, Epoch: h.options.Epoch, Seats: uint32(seats),
		Tick: int32(from.Tick()), End: int32(p.feed.tick()), Checksum: from.Checksum(), Snapshot: from.AppendSnapshot(nil),
		Base:   h.codec.AppendFrame(nil, make([]byte, len(h.before)), &p.feed.checkpointFrame, true),
		Frames: h.log.run(from.Tick(), p.feed.tick()),
	}
	for seat := range seats.All() {
		sync.Commands[seat], sync.Tenures[seat] = h.seats[seat].sealedCommands, p.tenures[seat]
	}
	h.send(p, true, sync.Append(h.out.bytes))
	if p.state == behind {
		p.state, p.acked, p.datagrammed, p.progressAt = syncing, from.Tick()-1, 0, h.watch.now
	}
	p.streamed, p.lost = p.feed.tick(), 0
	if p.syncDue = seats != p.seats; !p.syncDue {
		p.syncedAt = h.watch.now
	}
	p.stats.Snapshots++
}

// stream sends every frame that a connection may lack as one reliable message.
func (h *Host) stream(p *peer) {
	if from, tip := max(p.acked, p.streamed), p.feed.tick(); from < tip {
		down := packet.Downlink{End: uint16(tip), Frames: h.log.run(from, tip)}
		h.send(p, true, down.Append(h.out.bytes))
		p.streamed = tip
	}
}

func (h *Host) sendDatagram(p *peer) {
	tip, over := p.feed.tick(), p.feed.match.Over()
	down := packet.Downlink{Running: h.running && !over, End: uint16(tip), Frames: h.unacknowledged(p)}
	// A session must learn at once that the countdown has begun, and must be asked until it acknowledges the end.
	counting := h.running && h.due > h.watch.now+oneTick
	if p.acked == tip && !p.echoDue && !p.ackDue && !counting {
		return
	}
	if p.seats != 0 {
		down.HasInputAck, down.InputAck = true, int32(p.nextInput-tip)
	}
	p.sent++
	if p.echoDue {
		const longest = 1 << 20 * wireUnit
		p.echo.Held = int32((h.watch.now - p.probeAt).within(longest) / wireUnit)
		p.echo.Arrival = int32((p.probeAt - h.due).within(longest) / wireUnit)
		p.echo.Sent, p.echo.Late = p.sent, uint8(p.stats.LateInputs)
		down.HasEcho, down.Echo = true, p.echo
	}
	p.echoDue, p.ackDue = false, false
	h.send(p, false, down.Append(h.out.bytes))
}

// unacknowledged returns the frames for a connection's next datagram: the newest few, or after a gap all that it
// lacks. What cannot fit goes by the stream instead.
func (h *Host) unacknowledged(p *peer) []byte {
	from, tip := max(p.acked, p.streamed), p.feed.tick()
	needed := from
	if !p.gap {
		// The frames that no datagram has carried yet must go, however many they are.
		needed = max(from, p.datagrammed)
		from = max(from, min(tip-framesPerDatagram, needed))
	}
	p.datagrammed = tip
	frames := h.log.run(from, tip)
	for ; len(frames) > frameBudget; frames = h.log.run(from, tip) {
		if from++; from > needed {
			h.stream(p)
			return nil
		}
	}
	return frames
}
