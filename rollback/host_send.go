package rollback

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// frameBudget is the room for a forecast and frames in a datagram.
const frameBudget = MaxDatagram - packet.MaxDownlinkHeader

func (h *Host) send(p *peer, reliable bool, grown []byte) {
	p.stats.BytesSent += h.out.add(p.id, reliable, grown)
	p.stats.PacketsSent++
}

// serve sends a connection what it is due.
func (h *Host) serve(p *peer, beat bool) {
	if p.state == greeting {
		if p.pad != nil && p.unacked != 0 {
			h.acknowledgeCommands(p)
		}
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
	if beat {
		if p.allowance = 1; h.taken.Count() <= 2 {
			p.allowance = duelDatagrams
		}
	}
	if p.state == following && p.allowance > 0 && (p.news || beat && h.dueWithoutNews(p)) {
		h.sendDatagram(p)
	}
}

// dueWithoutNews reports whether a beat should send a connection a datagram, though it has guessed the frames.
func (h *Host) dueWithoutNews(p *peer) bool {
	// A session must learn at once that the countdown has begun, and must be asked until it acknowledges the end.
	if h.running && !h.pause.held && h.due > h.watch.now+oneTick {
		return true
	}
	quiet := h.watch.now - p.sentAt
	switch {
	case p.repeats > 0 && quiet >= h.watch.beat*15/16:
		return true
	case p.acked == p.feed.tick() && !p.echoDue && !p.ackDue:
		return false
	}
	return p.needs.EveryFrame || p.gap || quiet >= h.watch.span(h.hold)-h.watch.beat/2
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
	down := packet.Downlink{Running: h.running && !over && !h.pause.held, End: uint16(tip), Sequence: p.sent}
	if p.seats != 0 {
		down.HasInputAck, down.InputAck = true, int32(p.nextInput-tip)
		down.Forecast = h.forecast.coded
	}
	down.Frames = h.unacknowledged(p, frameBudget-len(down.Forecast))
	p.sent++
	*p.datagramEnd(0) = tip
	if p.echoDue {
		const longest = 1 << 20 * wireUnit
		p.echo.Held = int32((h.watch.now - p.probeAt).within(longest) / wireUnit)
		p.echo.Arrival = int32((p.probeAt - h.due).within(longest) / wireUnit)
		p.echo.Sent, p.echo.Late, p.echo.Hold = p.sent, uint8(p.stats.LateInputs), uint8(h.hold.Milliseconds())
		down.HasEcho, down.Echo = true, p.echo
	}
	if p.repeats = max(p.repeats-1, 0); p.news && p.needs.Repeats {
		p.repeats = lossyRepeats
	}
	p.echoDue, p.ackDue, p.news, p.sentAt = false, false, false, h.watch.now
	p.allowance--
	h.send(p, false, down.Append(h.out.bytes))
}

// datagramEnd is where the frames ended in the datagram that was sent so many before the last.
func (p *peer) datagramEnd(back uint8) *core.Tick {
	return &p.datagramEnds[int(p.sent-back)%len(p.datagramEnds)]
}

// unacknowledged returns the frames for a connection's next datagram: those that few have carried, or after a gap
// all that it lacks. What cannot fit goes by the stream instead.
func (h *Host) unacknowledged(p *peer, room int) []byte {
	from, tip := max(p.acked, p.streamed), p.feed.tick()
	needed := from
	if !p.gap {
		// The frames that no datagram has carried yet must go, however many they are.
		needed = max(from, *p.datagramEnd(0))
		copies := uint8(frameCopies)
		if p.needs.Repeats {
			copies = lossyFrameCopies
		}
		from = max(from, *p.datagramEnd(copies - 1))
	}
	frames := h.log.run(from, tip)
	for ; len(frames) > room; frames = h.log.run(from, tip) {
		if from++; from > needed {
			h.stream(p)
			return nil
		}
	}
	return frames
}
