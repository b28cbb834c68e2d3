package pad

import (
	"bytes"
	"fmt"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// Commands brings a pad's commands to a host, which seals each once and in order. One serves one epoch of one match,
// through any number of connections. The zero value is ready for the first.
type Commands struct {
	// queue holds those that are not known to be sealed. sent counts how many of them have left, and sealed is the
	// host's count of the seat's commands before them.
	queue  [][]byte
	sent   int
	sealed uint32
	seat   uint8
	// greeted and answered say how far this connection's hello has come.
	greeted, answered bool
	buffer            []byte
}

// Add queues a command.
func (c *Commands) Add(data []byte) error {
	switch {
	case len(data) > core.MaxCommandBytes:
		return fmt.Errorf("a command has %d bytes, and the limit is %d", len(data), core.MaxCommandBytes)
	case len(c.queue) == packet.MaxPendingCommands:
		return fmt.Errorf("%d commands are waiting to be sealed, which is the limit", len(c.queue))
	}
	c.queue = append(c.queue, bytes.Clone(data))
	return nil
}

// Reconnect says that the host has just joined the pad on a new connection.
func (c *Commands) Reconnect() { c.greeted, c.answered = false, false }

// Next returns a reliable message for the host's Receive, which is valid until the next call. Call it until it returns nil.
func (c *Commands) Next() []byte {
	switch {
	case !c.greeted:
		c.greeted, c.buffer = true, append(c.buffer[:0], byte(packet.KindPadHello))
	case c.answered && c.sent < len(c.queue):
		command := packet.Command{Seat: c.seat, Data: c.queue[c.sent]}
		c.sent, c.buffer = c.sent+1, command.Append(c.buffer[:0])
	default:
		return nil
	}
	return c.buffer
}

// Receive takes a message from the host.
func (c *Commands) Receive(data []byte) error {
	if kind := packet.KindOf(data); kind != packet.KindCommandAck {
		return packet.Malformed("a pad takes no packet of kind %#x", byte(kind))
	}
	var ack packet.CommandAck
	if err := ack.Parse(data); err != nil {
		return err
	}
	done := int(min(ack.Sealed-c.sealed, uint32(c.sent)))
	c.queue, c.sent, c.sealed, c.seat = c.queue[done:], c.sent-done, ack.Sealed, ack.Seat
	// The host dropped what it had not sealed when the last connection ended.
	if !c.answered {
		c.answered, c.sent = true, 0
	}
	return nil
}
