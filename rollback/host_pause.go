package rollback

import (
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// never is when the next frame of a paused match is due.
const never span = -longAgo

// hostPause is the latest pause, which may be long over.
type hostPause struct {
	// at is the tick at which the match stands, or noTick. held is set while it stands there with no end in sight.
	at   core.Tick
	held bool
	// resuming is set by Resume, with its countdown.
	resuming  bool
	countdown span
}

// Pause stops the match, and returns the tick at which the host and every session will stand. In rollback mode that
// is up to half a second ahead, so that no player sees time go back. A match that has ended by then does not pause.
func (h *Host) Pause() core.Tick {
	tip := h.live.tick()
	if h.pause.at < tip || h.pause.resuming {
		h.pause = hostPause{at: tip + h.pauseLead()}
		h.tellOfPause()
		h.holdIfDue()
	}
	return h.pause.at
}

// pauseLead is how far past the host a session will be when it hears of a pause.
func (h *Host) pauseLead() (lead core.Tick) {
	if !h.running || h.due > h.watch.now+oneTick || h.options.Mode == Lockstep {
		return 0
	}
	for _, p := range h.peers {
		if p.state == following && p.seats != 0 {
			// Its inputs are a margin ahead of the host, and its acknowledgements a round trip behind.
			const slack = 2
			lead = max(lead, p.nextInput-p.acked+slack)
		}
	}
	return min(lead, h.window/2)
}

// Resume ends a pause. The next frame is sealed after a countdown, from half a second to a minute, which starts once
// the pause's tick is reached. Presses and movements from during the pause are dropped.
func (h *Host) Resume(after time.Duration) {
	if h.pause.at < h.live.tick() || h.pause.resuming {
		return
	}
	h.pause.resuming, h.pause.countdown = true, h.watch.span(min(max(after, countdown), MaxCountdown))
	if h.pause.held {
		h.release()
	}
}

// Paused reports whether the match stands at the tick of a pause, as it does until the countdown has ended.
func (h *Host) Paused() bool { return h.pause.at == h.live.tick() && !h.live.match.Over() }

func (h *Host) holdIfDue() {
	if !h.Paused() {
		return
	}
	h.pause.held, h.due, h.waiting = true, never, false
	if h.pause.resuming {
		h.release()
	}
}

func (h *Host) release() {
	h.pause.held, h.due = false, h.watch.now+h.pause.countdown
	for seat := range Seats(h.Marks().Present).All() {
		h.seats[seat].heardAt = h.due
	}
	h.tellOfPause()
}

func (h *Host) tellOfPause() {
	for _, p := range h.peers {
		p.pauseDue = true
	}
	h.urgent = true
}

func (h *Host) sendPause(p *peer) {
	notice := packet.Pause{Tick: int32(h.pause.at), Resuming: h.pause.resuming && h.live.tick() >= h.pause.at}
	if p.feed != &h.live {
		notice.Tick = int32(max(p.feed.tick(), h.pause.at-h.watch.ticks(h.options.SpectatorDelay)))
	}
	if notice.Resuming {
		notice.WaitMillis = uint32(h.watch.duration(max(h.due-h.watch.now, 0)).Milliseconds())
	}
	h.send(p, true, notice.Append(h.out.bytes))
	p.pauseDue = false
}
