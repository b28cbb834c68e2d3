package transport

import (
	"context"
	"errors"
	"time"
)

// Sizes that every kind of connection holds to.
const (
	// MaxDatagram is the largest datagram. Browsers silently drop writes much above it.
	MaxDatagram = 1100
	// MaxMessage is the largest message: room for a snapshot with a match's assets.
	MaxMessage = 8 << 20
	// MaxBacklog is how many bytes of messages may wait in either direction
	// before the connection is closed with ErrBacklog.
	MaxBacklog = 2 * MaxMessage
)

// Kind names what a connection runs over.
type Kind string

// The kinds of connection.
const (
	Memory       Kind = "memory"
	WebTransport Kind = "webtransport"
	WebSocket    Kind = "websocket"

	// These reach a room that a player hosts: from that player's own device, over WebRTC, and by way of the server.
	Hosting Kind = "hosting"
	Direct  Kind = "direct"
	Relayed Kind = "relayed"
)

// Reasons for a connection to end, besides a *Refusal and the network's own errors.
var (
	ErrClosed    = errors.New("the connection is closed")
	ErrBacklog   = errors.New("too many messages are waiting on the connection")
	ErrTooLarge  = errors.New("a message is larger than the connection allows")
	ErrMalformed = errors.New("the other side sent a malformed packet")
)

// Packet is one received datagram or message.
type Packet struct {
	// Data is valid until the next call of Poll.
	Data []byte
	// Reliable is true for a message and false for a datagram.
	Reliable bool
	// At is when the packet arrived, which may be a frame before it is polled.
	At time.Time
}

// Conn is one end of a connection. No method blocks. Poll and Err belong to one
// goroutine at a time; the others may be called from any.
type Conn interface {
	// Kind says what the connection runs over.
	Kind() Kind
	// SendDatagram copies and sends data, or drops it: when it is above
	// MaxDatagram, when the connection has ended, or when it has gone stale
	// behind a peer that does not read.
	SendDatagram(data []byte)
	// SendMessage copies and queues data. A message that cannot be delivered
	// ends the connection, so the error may be ignored by a caller that watches Err.
	SendMessage(data []byte) error
	// Poll returns the next packet received, or false if none is waiting.
	Poll() (Packet, bool)
	// Err is nil until the connection has ended and Poll has returned all that
	// arrived before then. It is a *Refusal if the peer called Refuse.
	Err() error
	// Notify makes the connection signal wake, without blocking, whenever Poll
	// or Err has something new. Give it a capacity of one. Several connections
	// may share a channel, and a loop that polls every frame needs none.
	Notify(wake chan<- struct{})
	// Close ends the connection after a brief try at sending the queued messages.
	Close()
	// Refuse is Close with a reason that the peer reads from Err.
	Refuse(reason *Refusal)
}

// Dial connects to the room with the given code, on whichever machine holds it.
// An empty code makes a new room. It blocks, so a game loop calls it from
// another goroutine; ctx bounds the attempt, not the connection. The error is a
// *Refusal when the server answered and said no.
type Dial func(ctx context.Context, code string) (Conn, error)

// Cause classifies a Refusal.
type Cause string

// The causes that a server gives. A room may add its own.
const (
	// NoRoom means that no room has the code, or that the room has ended.
	NoRoom Cause = "no-room"
	// Limited means that one of the server's limits was reached.
	Limited Cause = "limit"
	// Malformed means that the server could not accept what was sent.
	Malformed Cause = "malformed"
	// Unavailable means that the server is restarting or the room is moving: dial again.
	Unavailable Cause = "unavailable"
)

// Refusal is a server's reason for turning a connection away.
type Refusal struct {
	Cause Cause
	// Message is a plain sentence for the player.
	Message string
}

func (r *Refusal) Error() string { return r.Message }
