package browser

import (
	"errors"
	"slices"
	"syscall/js"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/link"
)

var errLost = errors.New("the connection was lost")

// socket is what a kind of connection provides.
type socket interface {
	// write sends bytes of the stream, and backlog says how many have yet to leave.
	write(frames []byte)
	backlog() int
	sendDatagram(data []byte)
	close()
}

// conn needs no lock of its own: js/wasm runs one goroutine at a time, and switches only where one blocks.
type conn struct {
	transport.Inbox
	kind     transport.Kind
	socket   socket
	parser   link.Parser
	receipts link.Receipts

	incoming, outgoing []byte
	closing, stopped   bool
	// silent counts intervals since anything was heard, or since Close.
	silent   int
	watchdog js.Func
	timer    js.Value
}

func newConn(kind transport.Kind, s socket) *conn {
	c := &conn{kind: kind, socket: s, parser: link.Parser{MaxMessage: transport.MaxMessage}}
	c.watchdog = js.FuncOf(func(js.Value, []js.Value) any {
		if c.silent++; c.silent > link.Patience(c.parser.MidFrame() && !c.closing) {
			c.stop(link.ErrSilent)
		}
		return nil
	})
	c.timer = js.Global().Call("setInterval", c.watchdog, link.PingInterval.Milliseconds())
	return c
}

func (c *conn) Kind() transport.Kind { return c.kind }

func (c *conn) SendDatagram(data []byte) {
	if !c.closing && len(data) <= transport.MaxDatagram {
		c.socket.sendDatagram(data)
	}
}

func (c *conn) SendMessage(data []byte) error {
	var err error
	switch {
	case c.closing:
		return transport.ErrClosed
	case len(data) > transport.MaxMessage:
		err = transport.ErrTooLarge
	case c.socket.backlog()+len(data) > transport.MaxBacklog:
		err = transport.ErrBacklog
	default:
		c.writeFrame(link.Message, data)
		return nil
	}
	c.stop(err)
	return err
}

func (c *conn) writeFrame(kind link.FrameType, payload []byte) {
	c.outgoing = link.AppendFrame(c.outgoing[:0], kind, payload)
	c.socket.write(c.outgoing)
}

func (c *conn) Close() { c.Refuse(nil) }

// Refuse leaves the socket for the server to close once it has read everything, or else for the watchdog.
func (c *conn) Refuse(reason *transport.Refusal) {
	if !c.closing {
		c.closing = true
		c.End(transport.ErrClosed)
		c.socket.write(link.AppendClose(nil, reason))
	}
}

func (c *conn) stop(reason error) {
	if c.stopped {
		return
	}
	c.closing, c.stopped = true, true
	c.End(reason)
	js.Global().Call("clearInterval", c.timer)
	c.watchdog.Release()
	c.socket.close()
}

// receive takes a datagram, or a piece of the stream, from a Uint8Array.
func (c *conn) receive(array js.Value, datagram bool) {
	if c.closing {
		return
	}
	c.silent = 0
	length := array.Length()
	c.incoming = slices.Grow(c.incoming[:0], length)[:length]
	js.CopyBytesToGo(c.incoming, array)
	var err error
	if datagram {
		err = c.Deliver(c.incoming, false)
	} else {
		if c.receipts.Due(length) {
			c.writeFrame(link.Pong, nil)
		}
		err = c.parser.Feed(c.incoming, c.handleFrame)
	}
	if err != nil {
		c.stop(err)
	}
}

func (c *conn) handleFrame(kind link.FrameType, payload []byte) error {
	switch kind {
	case link.Ping:
		c.writeFrame(link.Pong, nil)
	case link.Message, link.Datagram:
		return c.Deliver(payload, kind == link.Message)
	case link.Close:
		return link.CloseReason(payload)
	case link.Pong:
	}
	return nil
}
