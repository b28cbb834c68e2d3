// Package wiring is how packages play and pad drive the roomlink.Link that each of them holds.
package wiring

import (
	"context"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/room/message"
)

// Config is what roomlink.New is given.
type Config struct {
	Dial transport.Dial
	// DialInPlace says that Dial never blocks, so it needs no goroutine.
	DialInPlace bool
	// Code is read by roomcode.Parse. If it is empty the server makes a room.
	Code  string
	Hello message.Hello
	// Credential, if set, fills in the Hello of each connection.
	Credential func(context.Context) (string, error)
	Handler    Handler
}

// Handler is told, during Wire.Update, what a link does not deal with itself. An error closes the link.
type Handler interface {
	// Viewed is called after each new view.
	Viewed(*message.View)
	// Match is called when a match starts, and again on each new connection.
	Match(*protocol.Match) error
	// Packet is called with a netcode packet or a feed, first byte included, and when it arrived.
	Packet(data []byte, at time.Duration) error
	// Lost is called when a connection has ended.
	Lost()
}

// Wire is the side of a link that its owner drives.
type Wire interface {
	// Now returns the sum of the times given to Update.
	Now() time.Duration
	// Fail closes the link with a reason.
	Fail(err error)
	// Request sends a room message, at once or when there is a connection.
	Request(request message.Message)
	// Send sends a netcode packet behind its kind, or drops it if there is no connection.
	Send(kind protocol.Kind, packet []byte, reliable bool)
	// Update moves the link's clock on, dials if it must, and reads what has arrived.
	Update(elapsed time.Duration)
}
