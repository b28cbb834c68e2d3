package main

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/retick/retick/transport"
)

const (
	// maxPacket is far above anything that Pong sends. A game with assets needs transport.MaxMessage.
	maxPacket = 64 << 10
	// maxQueued packets may wait for a slow peer.
	maxQueued = 256
	// patience is how long a peer may be silent or deaf. A room pings every second, and its members answer.
	patience = 10 * time.Second
)

// streamConn makes a transport.Conn of any net.Conn. The embedded Inbox is the receiving half, and a queue keeps the
// sending half from blocking the game.
type streamConn struct {
	transport.Inbox
	queue   chan packet
	closing chan struct{}
	close   func()
	// flushed is closed once nothing more will be written.
	flushed chan struct{}
}

type packet struct {
	header
	data []byte
}

type header struct {
	Kind   packetKind
	Length uint32
}

type packetKind uint8

const (
	datagram packetKind = iota
	message
	// refusal is a cause, a space and a sentence. It tells the peer whether to dial again.
	refusal
)

func newStreamConn(stream net.Conn) *streamConn {
	c := &streamConn{queue: make(chan packet, maxQueued), closing: make(chan struct{}), flushed: make(chan struct{})}
	c.close = sync.OnceFunc(func() { close(c.closing) })
	go func() { c.end(c.read(stream)) }()
	go func() {
		c.end(c.write(stream))
		_ = stream.Close()
		close(c.flushed)
	}()
	return c
}

func (c *streamConn) read(stream net.Conn) error {
	buffer := make([]byte, maxPacket)
	for {
		var next header
		_ = stream.SetReadDeadline(time.Now().Add(patience))
		if err := binary.Read(stream, binary.LittleEndian, &next); err != nil {
			return err
		}
		if next.Length > maxPacket {
			return transport.ErrTooLarge
		}
		if _, err := io.ReadFull(stream, buffer[:next.Length]); err != nil {
			return err
		}
		if next.Kind == refusal {
			cause, text, _ := strings.Cut(string(buffer[:next.Length]), " ")
			return &transport.Refusal{Cause: transport.Cause(cause), Message: text}
		}
		if err := c.Deliver(buffer[:next.Length], next.Kind == message); err != nil {
			return err
		}
	}
}

// write sends what is queued before it heeds Close.
func (c *streamConn) write(stream net.Conn) error {
	for {
		select {
		case p := <-c.queue:
			frame, _ := binary.Append(nil, binary.LittleEndian, p.header)
			_ = stream.SetWriteDeadline(time.Now().Add(patience))
			if _, err := stream.Write(append(frame, p.data...)); err != nil {
				return err
			}
		case <-c.closing:
			if len(c.queue) == 0 {
				return transport.ErrClosed
			}
		}
	}
}

func (c *streamConn) enqueue(kind packetKind, data []byte) error {
	if len(data) > maxPacket {
		return transport.ErrTooLarge
	}
	select {
	case c.queue <- packet{header{kind, uint32(len(data))}, bytes.Clone(data)}:
		return nil
	default:
		return transport.ErrBacklog
	}
}

func (c *streamConn) end(reason error) {
	c.End(reason)
	c.close()
}

func (*streamConn) Kind() transport.Kind { return "stream" }

// SendDatagram leaves half of the queue to messages, which may not be dropped.
func (c *streamConn) SendDatagram(data []byte) {
	if len(c.queue) < maxQueued/2 {
		_ = c.enqueue(datagram, data)
	}
}

func (c *streamConn) SendMessage(data []byte) error {
	err := c.enqueue(message, data)
	if err != nil {
		c.end(err)
	}
	return err
}

func (c *streamConn) Close() { c.end(transport.ErrClosed) }

func (c *streamConn) Refuse(reason *transport.Refusal) {
	_ = c.enqueue(refusal, []byte(string(reason.Cause)+" "+reason.Message))
	c.Close()
}
