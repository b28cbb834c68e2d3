// Package directtest is a server and a network for direct rooms, for tests in a synctest bubble.
package directtest

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/retick/retick/rollback/netsim/line"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/internal/meeting"
)

// Code is that of the network's one room.
const Code = "DRCT"

// noticeTime is how long a real connection to a server is silent before it ends.
const noticeTime = 2500 * time.Millisecond

var errNetwork = errors.New("the network is down")

// Network is a server and the paths between its devices. Its faults follow from Seed.
type Network struct {
	// Between is each direction of a line, and ToServer of a connection to the server.
	Between, ToServer line.Conditions
	Seed              uint64

	mu      sync.Mutex
	origin  time.Time
	meeting *meeting.Meeting
	// down is set while the server is dead.
	down    bool
	wires   []*wire
	callers []*caller
	offers  []*end
	relayed int
}

// Device is one place on the network. Change its fields between calls of Pump.
type Device struct {
	network *Network
	// Offline loses all its packets, and Walled those of its lines, as behind a NAT that cannot be crossed.
	Offline, Walled bool
	// Lines counts those that it has begun.
	Lines int
}

// NewDevice returns one that is online.
func (n *Network) NewDevice() *Device { return &Device{network: n} }

// wire is one direction of a connection.
type wire struct {
	link    *line.Link
	blocked func() bool
	deliver func(data []byte, reliable bool)
	// held are the messages that wait for the end of an outage.
	held [][]byte
	// closing wires are dropped once they are empty, and then call closed.
	closing bool
	closed  func()
}

func (n *Network) now() time.Duration {
	if n.origin.IsZero() {
		n.origin = time.Now()
	}
	return time.Since(n.origin)
}

func (n *Network) newWire(conditions line.Conditions, blocked func() bool, deliver func([]byte, bool)) *wire {
	n.Seed++
	w := &wire{link: line.NewLink(conditions, n.Seed), blocked: blocked, deliver: deliver, closed: func() {}}
	n.wires = append(n.wires, w)
	return w
}

func (w *wire) send(now time.Duration, data []byte, reliable bool) {
	switch blocked := w.blocked(); {
	case reliable && (blocked || len(w.held) > 0):
		w.held = append(w.held, slices.Clone(data))
	case !blocked:
		w.link.Send(now, data, reliable)
	}
}

// carry reports whether the wire is done with.
func (w *wire) carry(now time.Duration) bool {
	if !w.blocked() {
		for _, data := range w.held {
			w.link.Send(now, data, true)
		}
		w.held = nil
	}
	for d, ok := w.link.Receive(now); ok; d, ok = w.link.Receive(now) {
		w.deliver(d.Data, d.Reliable)
	}
	if !w.closing || w.link.Queued() > 0 {
		return false
	}
	if !w.blocked() {
		w.closed()
	}
	return true
}

// caller is a connection to the server: two pipes, with a wire each way between them.
type caller struct {
	device            *Device
	near, far, server transport.Conn
	up, down          *wire
	joined            *meeting.Device
	reachedAt         time.Duration
	// dead is set once its server is.
	dead bool
}

// Dial is a [transport.Dial] that never blocks.
func (d *Device) Dial(_ context.Context, code string) (transport.Conn, error) {
	n := d.network
	n.mu.Lock()
	defer n.mu.Unlock()
	ask, isDirect := meeting.ParseAsk(code)
	switch {
	case d.Offline || n.down:
		return nil, errNetwork
	case n.meeting == nil && isDirect && (ask.Code == "" || ask.Again):
		n.meeting = &meeting.Meeting{Code: Code}
	case n.meeting == nil || ask.Code != Code:
		return nil, &transport.Refusal{Cause: transport.NoRoom, Message: "There is no such room."}
	case !isDirect:
		return nil, meeting.ErrDirect
	}
	c := &caller{device: d, reachedAt: n.now()}
	var own transport.Conn
	own, c.near = transport.Pipe()
	c.far, c.server = transport.Pipe()
	blocked := func() bool { return d.Offline || c.dead }
	c.up, c.down = n.newWire(n.ToServer, blocked, sender(c.far)), n.newWire(n.ToServer, blocked, sender(c.near))
	c.up.closed = c.far.Close
	n.callers = append(n.callers, c)
	return own, nil
}

func sender(conn transport.Conn) func([]byte, bool) {
	return func(data []byte, reliable bool) {
		if reliable {
			_ = conn.SendMessage(data) // Its reader sees a failure.
		} else {
			conn.SendDatagram(data)
		}
	}
}

// SetServerDown kills the server, which forgets its room and says nothing, or starts it again.
func (n *Network) SetServerDown(down bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.down = down; down {
		n.meeting = nil
		for _, c := range n.callers {
			c.dead = true
		}
	}
}

// Relayed returns the bytes that the server has passed on.
func (n *Network) Relayed() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.relayed
}

// Pump delivers the packets that are due, and runs the server.
func (n *Network) Pump() {
	n.mu.Lock()
	defer n.mu.Unlock()
	now := n.now()
	for _, c := range n.callers {
		take(c.near, c.up, now)
	}
	n.carry(now)
	for _, c := range n.callers {
		n.serve(c)
	}
	n.callers = slices.DeleteFunc(n.callers, func(c *caller) bool { return c.answer(now) })
	n.carry(now)
}

func (n *Network) carry(now time.Duration) {
	n.wires = slices.DeleteFunc(n.wires, func(w *wire) bool { return w.carry(now) })
}

func take(from transport.Conn, onto *wire, now time.Duration) {
	for p, ok := from.Poll(); ok; p, ok = from.Poll() {
		onto.send(now, p.Data, p.Reliable)
	}
	onto.closing = onto.closing || from.Err() != nil
}

func (n *Network) serve(c *caller) {
	if c.dead {
		return
	}
	if c.joined == nil {
		packet, ok := c.server.Poll()
		if !ok {
			return
		}
		hello, refusal := meeting.ParseHello(packet.Data)
		if refusal == nil {
			c.joined, refusal = n.meeting.Join(c.server, hello.ID(), nil)
		}
		if refusal != nil {
			c.server.Refuse(refusal)
			return
		}
	}
	bytes, _ := c.joined.Relay()
	n.relayed += bytes
}

// answer sends the device what the server has said, and reports whether the connection is done with.
func (c *caller) answer(now time.Duration) bool {
	if !c.down.blocked() {
		c.reachedAt = now
	}
	take(c.far, c.down, now)
	if now-c.reachedAt < noticeTime && c.far.Err() == nil {
		return false
	}
	c.down.closing, c.up.closing = true, true
	if refusal, refused := errors.AsType[*transport.Refusal](c.far.Err()); refused {
		c.near.Refuse(refusal)
	}
	c.near.Close()
	c.far.Close()
	if c.joined != nil {
		c.joined.Leave()
	}
	return true
}

// end is one end of a line.
type end struct {
	direct.LineConfig
	device *Device
	// out is nil until the answer has come.
	out    *wire
	other  *end
	closed bool
}

// Connect is a [direct.Connect].
func (d *Device) Connect(config direct.LineConfig) (direct.Line, error) {
	n := d.network
	n.mu.Lock()
	defer n.mu.Unlock()
	d.Lines++
	e := &end{LineConfig: config, device: d}
	if config.Offers {
		n.offers = append(n.offers, e)
		return e, config.Signals.Deliver([]byte("v="+strconv.Itoa(len(n.offers)-1)), true)
	}
	return e, nil
}

// Join is a [direct.Joiner] for this device. It keeps the config's Dial.
func (d *Device) Join(config direct.Config) direct.Room { return direct.Join(config, d.Connect) }

func (e *end) Hear(signal string) {
	n := e.device.network
	n.mu.Lock()
	defer n.mu.Unlock()
	offer, err := strconv.Atoi(strings.TrimPrefix(signal, "v="))
	switch {
	case err != nil || offer < 0 || offer >= len(n.offers) || e.out != nil:
	case !e.Offers:
		e.other, n.offers[offer].other = n.offers[offer], e
		_ = e.Signals.Deliver([]byte(signal), true) // It is the only one.
	case e.other != nil && !e.other.closed:
		e.open()
		e.other.open()
	}
}

func (e *end) open() {
	n, a, b, packets := e.device.network, e.device, e.other.device, e.other.Packets
	blocked := func() bool { return a.Offline || a.Walled || b.Offline || b.Walled }
	e.out = n.newWire(n.Between, blocked, func(data []byte, reliable bool) { _ = packets.Deliver(data, reliable) })
	e.out.closed = func() { packets.End(transport.ErrClosed) }
}

func (e *end) Send(data []byte, reliable bool) {
	n := e.device.network
	n.mu.Lock()
	defer n.mu.Unlock()
	if e.out != nil {
		e.out.send(n.now(), data, reliable)
	} else if reliable {
		e.Packets.End(transport.ErrClosed)
	}
}

func (e *end) Close() {
	e.device.network.mu.Lock()
	defer e.device.network.mu.Unlock()
	if e.closed = true; e.out != nil {
		e.out.closing = true
	}
}
