package direct

import (
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/transport"
)

// lineState is a link's attempts at a direct path. The device with the lower id makes the offers.
type lineState struct {
	// line is nil between attempts.
	line             Line
	signals, packets *transport.Inbox
	attempt          byte
	signalsHeard     int

	openedAt, lineHeardAt, nextTry time.Duration
	// tries counts the attempts since one last worked.
	tries int
}

// willing reports whether another device may learn this one's addresses: the player has agreed, and the room has
// taken the other in, so that it is in the list of members for all to see.
func (d *device) willing(l *link) bool {
	if !d.config.ShowAddress || l.gone {
		return false
	}
	if d.hosted != nil {
		return l.guest != nil && l.guest.welcomed
	}
	return l == d.host || slices.Contains(d.copy.heirs, l.id)
}

func (d *device) mindLine(l *link) {
	if l.line == nil {
		if d.id < l.id && l.said.Role.Willing && l.tries < maxLineTries && d.now >= l.nextTry && d.willing(l) && d.hears(l) && d.relays(l) {
			d.openLine(l, l.attempt+1, true)
		}
		return
	}
	for signal, ok := l.signals.Poll(); ok; signal, ok = l.signals.Poll() {
		l.stream.push(signal.Data, kindSignal, l.attempt)
	}
	for polls, packets := 0, l.packets; polls < maxPolls && l.packets == packets; polls++ {
		packet, ok := packets.Poll()
		if !ok {
			break
		}
		l.lineHeardAt, l.tries = d.now, 0
		d.receive(l, packet.Data, packet.Reliable)
	}
	if l.line != nil && (l.packets.Err() != nil || d.now-max(l.openedAt, l.lineHeardAt) >= linkPatience) {
		d.closeLine(l)
	}
}

func (d *device) openLine(l *link, attempt byte, offers bool) {
	d.closeLine(l)
	config := LineConfig{Servers: d.server.servers, Offers: offers, Signals: &transport.Inbox{}, Packets: &transport.Inbox{}}
	config.Signals.Notify(d.wake)
	config.Packets.Notify(d.wake)
	l.attempt, l.signalsHeard, l.openedAt, l.lineHeardAt = attempt, 0, d.now, longAgo
	l.nextTry, l.tries = d.now+lineRetry<<min(l.tries, maxLineTries), l.tries+1
	// A device that has no WebRTC, or is not allowed it, stays relayed, and its status says so.
	if line, err := d.connect(config); err == nil {
		l.line, l.signals, l.packets = line, config.Signals, config.Packets
	}
}

func (d *device) closeLine(l *link) {
	if l.line != nil {
		l.line.Close()
		l.packets.End(transport.ErrClosed)
		l.line, l.signals, l.packets = nil, nil, nil
	}
	if l.direct {
		l.direct = false
		l.stream.rewind()
	}
}

func (d *device) receiveSignal(l *link, attempt byte, text string) {
	isOffer := l.id < d.id && attempt != l.attempt && strings.HasPrefix(text, "v=")
	// The tries are counted here too, since each offer can name more addresses to send to.
	if isOffer && l.tries < maxLineTries && d.willing(l) && d.now-l.openedAt >= lineRetry/2 {
		d.openLine(l, attempt, false)
	}
	// A description may have candidates in it.
	if l.signalsHeard += max(strings.Count(text, "candidate:"), 1); l.line != nil && attempt == l.attempt && l.signalsHeard <= maxSignals && len(text) <= maxSignal {
		l.line.Hear(text)
	}
}
