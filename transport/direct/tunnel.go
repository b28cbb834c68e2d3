package direct

import (
	"cmp"
	"errors"

	"github.com/retick/retick/transport"
	socket "github.com/retick/retick/transport/internal/link"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/room/message"
)

// A connection to a room on another device is a pipe at each end, and the link between them.

// ownTunnel is the far end of the client's pipe.
type ownTunnel struct {
	end       transport.Conn
	inspector inspector
	// arriving is the update of the copy so far.
	arriving []byte
}

// guestTunnel is the far end of a pipe that the hosted room has.
type guestTunnel struct {
	end transport.Conn
	// welcomed is set once the room has taken the guest in, and heir if that was with a token, unlike a spectator.
	welcomed, heir bool
	feed           feed
}

func (g *guestTunnel) plays() bool { return g != nil && g.heir }

// errMoved has a client dial again.
var errMoved = &transport.Refusal{Cause: transport.Unavailable, Message: "The room's host cannot be reached."}

// seatClient leads the client's connection to the host, once there is one.
func (d *device) seatClient() {
	switch {
	case d.waiting == nil:
		return
	case d.hosted != nil:
		d.hosted.room.Accept(d.waiting, d.wallTime())
	case d.host != nil:
		d.host.hangUpOwn()
		d.host.ownNumber = d.host.ownNumber%255 + 1
		d.host.own = &ownTunnel{end: d.waiting, inspector: inspector{code: d.code, lobby: d.config.Lobby}}
	default:
		d.mindSearch()
		return
	}
	d.waiting = nil
}

func (l *link) hangUpOwn() {
	if l.own != nil {
		l.own.end.Refuse(errMoved)
		l.stream.push(nil, kindHangUp, l.ownNumber)
		l.own = nil
	}
}

func (l *link) dropGuest() {
	if l.guest != nil {
		l.guest.end.Close()
		l.guest = nil
	}
}

// receiveForRoom takes a packet of either tunnel, which has at least its kind and its connection's number.
func (d *device) receiveForRoom(l *link, data []byte, reliable bool) {
	kind, number, body := data[0], data[1], data[2:]
	if kind == kindToRoom && reliable && number != l.guestNumber {
		d.admit(l, number)
	}
	isGuest, isOwn := l.guest != nil && number == l.guestNumber, l.own != nil && number == l.ownNumber
	switch {
	case kind == kindToRoom && isGuest:
		pass(l.guest.end, body, reliable)
	case kind == kindHangUp && isGuest && reliable:
		l.dropGuest()
	case kind == kindFromRoom && isOwn:
		if err := l.own.inspector.check(body); err != nil {
			l.own.end.Refuse(unusable(err))
		}
		pass(l.own.end, body, reliable)
	case kind == kindCopy && isOwn && reliable:
		d.receiveCopy(l.own, body)
	case kind == kindSendAway && isOwn && reliable:
		refusal, _ := errors.AsType[*transport.Refusal](socket.CloseReason(body[:min(len(body), maxRefusal)]))
		l.own.end.Refuse(cmp.Or(refusal, errMoved))
	}
}

func pass(end transport.Conn, data []byte, reliable bool) {
	if reliable {
		_ = end.SendMessage(data) // A failure ends the pipe, which its pump sees.
	} else {
		end.SendDatagram(data)
	}
}

func (d *device) admit(l *link, number byte) {
	l.dropGuest()
	if l.guestNumber = number; d.hosted == nil || l.gone {
		l.stream.push(nil, kindSendAway, number)
		return
	}
	near, far := transport.Pipe()
	l.guest = &guestTunnel{end: far}
	d.hosted.room.Accept(near, d.wallTime())
}

func (d *device) forward(l *link, packet transport.Packet, kind, number byte) {
	if packet.Reliable {
		l.stream.push(packet.Data, kind, number)
	} else {
		d.scratch = append(append(d.scratch[:0], kind, number), packet.Data...)
		d.sendDatagram(l, d.scratch)
	}
}

// pumpOwn sends the host what the client has said.
func (d *device) pumpOwn(l *link) {
	if l.own == nil {
		return
	}
	for packet, ok := l.own.end.Poll(); ok; packet, ok = l.own.end.Poll() {
		d.forward(l, packet, kindToRoom, l.ownNumber)
	}
	if l.own.end.Err() != nil {
		l.hangUpOwn()
	}
}

// pumpGuest sends a guest what the room has said.
func (d *device) pumpGuest(l *link) {
	g := l.guest
	for packet, ok := g.end.Poll(); ok; packet, ok = g.end.Poll() {
		if !g.welcomed && protocol.Kind(packet.Data[0]) == protocol.KindWelcome {
			welcome, _ := message.Decode(packet.Data) // The room made it.
			g.welcomed, g.heir = true, welcome.(*message.Welcome).Token != ""
		}
		d.forward(l, packet, kindFromRoom, l.guestNumber)
	}
	if err := g.end.Err(); err != nil {
		var reason []byte
		if refusal, ok := errors.AsType[*transport.Refusal](err); ok {
			reason = []byte(string(refusal.Cause) + "\x00" + refusal.Message)
			if refusal.Cause == message.Removed && (g.heir || d.isKin(l)) {
				d.copy.changeKey()
			}
		}
		l.stream.push(reason, kindSendAway, l.guestNumber)
		l.dropGuest()
	}
}
