package room

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/room/message"
)

// link is one connection. It has a member from its Hello on.
type link struct {
	conn   transport.Conn
	member *member
	// identity is the one that its credential was admitted as.
	identity Identity
	// token is kept only until the Welcome that carries it.
	token string
	since time.Time
	// receipts came with the token.
	receipts []string
	loss     loss
	// build is the one that its Hello named, and healings is set at its first desync.
	build    string
	healings *rate.Limiter

	welcomed, closed, assetsStale bool
	requests, bytes, packets      *rate.Limiter
	roundTrip                     time.Duration
	// answeredPing is when the last ping that it answered was sent.
	answeredPing time.Time
	attachment
}

func (l *link) send(data []byte) {
	_ = l.conn.SendMessage(data) // A failure ends the connection, which the next poll sees.
}

func (l *link) deny(reason *transport.Refusal) {
	l.send(message.Encode(&protocol.Denied{Cause: string(reason.Cause), Text: reason.Message}))
}

func refusal(cause transport.Cause, format string, args ...any) *transport.Refusal {
	return &transport.Refusal{Cause: cause, Message: fmt.Sprintf(format, args...)}
}

func malformed(err error) *transport.Refusal {
	return refusal(transport.Malformed, "The room could not read a packet: %.200v.", err)
}

// Accept hands the room a connection, whose first message must be a Hello. The room will close it.
func (r *Room) Accept(conn transport.Conn, now time.Time) {
	if r.closing {
		conn.Refuse(r.closedWith)
		return
	}
	if len(r.links) >= len(r.Members)+maxStrangers {
		conn.Refuse(refusal(transport.Unavailable, "Too many are joining this room at once."))
		return
	}
	r.links = append(r.links, &link{
		conn: conn, since: now,
		requests: rate.NewLimiter(requestsPerSecond, requestBurst),
		bytes:    rate.NewLimiter(bytesPerSecond, 2*r.maxPicksMessage()+transport.MaxMessage/8),
		packets:  rate.NewLimiter(packetRate(r.config.Rules.TickRate), packetBurst),
	})
}

func packetRate(ticksPerSecond int) rate.Limit {
	return rate.Limit(packetsPerTick * max(ticksPerSecond, core.DefaultTickRate))
}

func (r *Room) maxPicksMessage() int {
	return r.config.Limits.AssetBytes + core.MaxSetupBytes + maxRequestBytes
}

// maxPolls keeps a sender that is as fast as the room from holding up its tick.
const maxPolls = 1024

func (r *Room) poll(since time.Time) {
	anyClosed := false
	for _, l := range r.links {
		for polls := 0; !l.closed && polls < maxPolls; polls++ {
			packet, ok := l.conn.Poll()
			if !ok {
				if l.conn.Err() != nil {
					r.drop(l, nil)
				}
				break
			}
			at := r.now
			if l.conn.Kind() != transport.Memory && packet.At.Before(at) {
				if at = packet.At; at.Before(since) {
					at = since
				}
			}
			if reason := r.receive(l, packet, at); reason != nil {
				r.drop(l, reason)
			}
		}
		anyClosed = anyClosed || l.closed
	}
	if anyClosed {
		r.links = slices.DeleteFunc(r.links, func(l *link) bool { return l.closed })
	}
}

// receive returns a reason if the packet costs its sender the connection.
func (r *Room) receive(l *link, packet transport.Packet, at time.Time) *transport.Refusal {
	if len(packet.Data) == 0 {
		return malformed(errors.New("it is empty"))
	}
	if packet.Reliable && !l.bytes.AllowN(r.now, len(packet.Data)) {
		return refusal(transport.Limited, "Too much data was sent to the room.")
	}
	kind := protocol.Kind(packet.Data[0])
	if packet.Reliable && !kind.IsNetcode() {
		return r.receiveMessage(l, kind, packet.Data)
	}
	if !l.packets.AllowN(r.now, 1) {
		if packet.Reliable {
			return refusal(transport.Limited, "Too many packets were sent to the room.")
		}
		return nil
	}
	var err error
	switch {
	case kind.IsNetcode():
		if r.match != nil && l.attached && kind == r.match.kind {
			err = r.match.receive(l, packet, at)
		}
	case kind == protocol.KindPong:
		var count uint8
		if count, _, err = protocol.ReadCounted(packet.Data); err == nil && count == r.pingCount {
			l.roundTrip, l.answeredPing = max(at.Sub(r.pingSentAt), 0), r.pingSentAt
		}
	default:
		err = fmt.Errorf("no datagram is of kind %d", kind)
	}
	if errors.Is(err, rollback.ErrTooSlow) {
		return refusal(transport.Limited, "%s", sentence(err))
	} else if err != nil {
		return malformed(err)
	}
	return nil
}

func (r *Room) receiveMessage(l *link, kind protocol.Kind, data []byte) *transport.Refusal {
	if !l.requests.AllowN(r.now, 1) {
		return refusal(transport.Limited, "Too many requests were sent to the room.")
	}
	if kind == protocol.KindSetPicks && l.member != nil {
		// Picks may be large, so they are turned down unread where possible.
		if reason := r.mayLead(l.member); reason != nil {
			l.deny(reason)
			return nil
		}
		if len(data) > r.maxPicksMessage() {
			l.deny(r.assetsTooLarge())
			return nil
		}
	} else if len(data) > maxRequestBytes {
		return errRequestTooLarge
	}
	decoded, reason := decodeRequest(data)
	if reason != nil {
		return reason
	}
	if hello, ok := decoded.(*message.Hello); ok != (l.member == nil) {
		return errHelloFirst
	} else if ok {
		reason := r.greet(l, hello)
		if reason == nil && l.member != nil {
			r.noteIdle(l.member, hello.Idle)
		}
		return reason
	}
	return r.obey(l, decoded)
}

// drop ends a connection. Its member keeps its place for a while.
func (r *Room) drop(l *link, reason *transport.Refusal) {
	if l.closed {
		return
	}
	l.closed = true
	if reason != nil {
		l.conn.Refuse(reason)
	} else {
		l.conn.Close()
	}
	m := l.member
	if m == nil {
		return
	}
	if r.match != nil {
		r.match.detach(l)
	}
	m.link, m.lostAt, r.viewStale = nil, r.now, true
	if !m.mayReturn {
		r.remove(m, nil)
	}
}

func (r *Room) ping() {
	r.pingCount++
	r.pingSentAt = r.now
	r.scratch = protocol.AppendCounted(r.scratch[:0], protocol.KindPing, r.pingCount)
	for _, m := range r.Members {
		if m.connected() && m.Role != message.RoleSpectator {
			r.scratch = protocol.AppendRoundTrip(r.scratch, uint32(m.ID), m.link.roundTrip)
		}
	}
	for _, l := range r.links {
		if l.welcomed && !l.closed {
			l.conn.SendDatagram(r.scratch)
		}
	}
}
