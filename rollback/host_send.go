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
	if p.syncDue {
		h.serveSync(p)
	}
	if p.pauseDue && p.state != behind {
		h.sendPause(p)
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
	down := packet.Downlink{Running: h.running && !over && !h.pause.held, End: uint16(tip), Frames: h.unacknowledged(p)}
	// A session must learn at once that the countdown has begun, and must be asked until it acknowledges the end.
	counting := h.running && !h.pause.held && h.due > h.watch.now+oneTick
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
