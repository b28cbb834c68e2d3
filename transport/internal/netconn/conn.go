package netconn

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/link"
)

// Limits bound what a server takes from one connection. Every field but Buffer must be set.
type Limits struct {
	// MessageBytes is the size of the largest message.
	MessageBytes int
	// PacketsPerSecond and BytesPerSecond count datagrams and messages together.
	// Five seconds' worth may come at once, as they do after a stall.
	PacketsPerSecond, BytesPerSecond int
	// Silence is how long the peer may leave pings unanswered.
	Silence time.Duration
	// Buffer, if set, is asked for the whole mebibytes that the connection holds of
	// messages which the peer has yet to read or to finish. A refusal ends the connection.
	Buffer func(mebibytes int) (release func(), refusal *transport.Refusal)
}

const (
	burstSeconds = 5
	// maxUnsentDatagrams is how many wait for a slow socket. Each repeats the last few, so older ones are stale.
	maxUnsentDatagrams = 8
	// Larger buffers are not kept: a server has thousands of them, and large messages are rare.
	readBufferBytes, maxIdleBuffer = 1 << 10, 1 << 10
)

// socket is what a kind of connection provides.
type socket struct {
	kind   transport.Kind
	stream io.ReadWriter
	// datagrams is nil where they travel in the stream.
	datagrams interface {
		SendDatagram([]byte) error
		ReceiveDatagram(context.Context) ([]byte, error)
	}
	// abort unblocks every read and write.
	abort func()
}

// Conn is a [transport.Conn] over a socket.
type Conn struct {
	transport.Inbox
	socket
	// limits is nil at a client, which trusts its server that far.
	limits         *Limits
	packets, bytes *rate.Limiter

	// While datagrams flow both ways there is no need to ping.
	heard, sentDatagram atomic.Bool

	midFrame atomic.Bool

	// reading and writing are the bytes that the stream's two goroutines hold.
	reading, writing atomic.Int64

	done     chan struct{}
	stopOnce sync.Once

	mu      sync.Mutex
	closing bool
	// frames waits for the stream, and unsent holds datagrams as frames of their own.
	frames        []byte
	unsent        []byte
	unsentCount   int
	wakeStream    chan struct{}
	wakeDatagrams chan struct{}
	watchdog      *time.Timer
	// silentFor is the time since anything was heard, or since Close.
	silentFor time.Duration
	// unbuffer gives back what Limits.Buffer granted.
	unbuffer func()
}

func start(s socket, limits *Limits) *Conn {
	c := &Conn{socket: s, limits: limits, done: make(chan struct{}), wakeStream: make(chan struct{}, 1), unbuffer: func() {}}
	if limits != nil {
		c.packets = rate.NewLimiter(rate.Limit(limits.PacketsPerSecond), burstSeconds*limits.PacketsPerSecond)
		c.bytes = rate.NewLimiter(rate.Limit(limits.BytesPerSecond), burstSeconds*limits.BytesPerSecond+limits.MessageBytes)
	}
	c.wakeDatagrams = c.wakeStream
	if s.datagrams != nil {
		c.wakeDatagrams = make(chan struct{}, 1)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watchdog = time.AfterFunc(link.PingInterval, c.checkHealth)
	if s.datagrams != nil {
		go c.readDatagrams()
		go c.writeDatagrams()
	}
	go c.readStream()
	go c.writeStream()
	return c
}

// Kind implements [transport.Conn].
func (c *Conn) Kind() transport.Kind { return c.kind }

// Done is closed once the socket is.
func (c *Conn) Done() <-chan struct{} { return c.done }

// SendDatagram implements [transport.Conn].
func (c *Conn) SendDatagram(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing || len(data) > transport.MaxDatagram {
		return
	}
	if c.unsentCount == maxUnsentDatagrams {
		c.unsent, c.unsentCount = c.unsent[:0], 0
	}
	c.unsent = link.AppendFrame(c.unsent, link.Datagram, data)
	c.unsentCount++
	c.sentDatagram.Store(true)
	signal(c.wakeDatagrams)
}

// SendMessage implements [transport.Conn].
func (c *Conn) SendMessage(data []byte) error {
	err := transport.ErrTooLarge
	if len(data) <= transport.MaxMessage {
		err = c.queue(link.Message, data)
	}
	if err != nil && !errors.Is(err, transport.ErrClosed) {
		c.stop(err)
	}
	return err
}

func (c *Conn) queue(kind link.FrameType, payload []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing {
		return transport.ErrClosed
	}
	if len(c.frames)+len(payload) > transport.MaxBacklog {
		return transport.ErrBacklog
	}
	c.frames = link.AppendFrame(c.frames, kind, payload)
	signal(c.wakeStream)
	return nil
}

// Close implements [transport.Conn].
func (c *Conn) Close() { c.Refuse(nil) }

// Refuse implements [transport.Conn].
func (c *Conn) Refuse(reason *transport.Refusal) {
	c.End(transport.ErrClosed)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing {
		return
	}
	c.closing = true
	c.frames = link.AppendClose(c.frames, reason)
	signal(c.wakeStream)
	// The peer closes the socket when it reads that frame. Closing it here could discard the frame.
	c.silentFor = 0
	if c.limits == nil {
		departing.Store(c, nil)
	}
}

// departing holds the clients' connections that are closed but for their last frames.
var departing sync.Map

// Flush waits for the connections that clients have closed to finish, each of which takes link.Linger or so at most.
func Flush() {
	for c := range departing.Range {
		<-c.(*Conn).done
	}
}

// stop closes the socket at once.
func (c *Conn) stop(reason error) {
	c.stopOnce.Do(func() {
		c.End(reason)
		c.mu.Lock()
		c.closing, c.silentFor = true, link.Linger
		c.watchdog.Stop()
		c.unbuffer()
		c.mu.Unlock()
		go func() {
			c.abort()
			departing.Delete(c)
			close(c.done)
		}()
	})
}

// checkHealth pings from a server, and gives up on a peer that is silent or slow to close.
func (c *Conn) checkHealth() {
	patience, next := time.Duration(link.Patience(c.midFrame.Load()))*link.PingInterval, link.PingInterval
	heard, sent := c.heard.Swap(false), c.sentDatagram.Swap(false)
	if c.limits != nil {
		// On one beat, all of a server's connections cost it one wake-up.
		patience, next = c.limits.Silence, time.Until(time.Now().Truncate(next).Add(next))
		// Pings would pile up behind a write that is under way, and be answered all at once.
		if (!heard || !sent) && c.writing.Load() == 0 {
			_ = c.queue(link.Ping, nil) // A backlog shows up as silence.
		}
		if refusal := c.chargeBuffers(); refusal != nil {
			c.reject(refusal)
		}
	}
	c.mu.Lock()
	c.silentFor += link.PingInterval
	if c.closing {
		patience = link.Linger
	} else if heard {
		c.silentFor = 0
	}
	healthy := c.silentFor < patience
	if healthy {
		c.watchdog.Reset(next)
	}
	c.mu.Unlock()
	if !healthy {
		c.stop(link.ErrSilent)
	}
}

func (c *Conn) chargeBuffers() *transport.Refusal {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing || c.limits.Buffer == nil {
		return nil
	}
	c.unbuffer()
	c.unbuffer = func() {}
	mebibytes := (len(c.frames) + int(c.reading.Load()+c.writing.Load())) >> 20
	if mebibytes == 0 {
		return nil
	}
	release, refusal := c.limits.Buffer(mebibytes)
	if refusal == nil {
		c.unbuffer = release
	}
	return refusal
}

func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

func (c *Conn) writeStream() {
	var out []byte
	for c.await(c.wakeStream) {
		c.mu.Lock()
		out, c.frames = c.frames, out[:0]
		if c.datagrams == nil && !c.closing {
			out = append(out, c.unsent...)
			c.unsent, c.unsentCount = c.unsent[:0], 0
		}
		c.mu.Unlock()
		if len(out) == 0 {
			continue
		}
		c.writing.Store(int64(len(out)))
		if _, err := c.stream.Write(out); err != nil {
			return // The reader meets the same fault, after whatever arrived before it.
		}
		c.writing.Store(0)
		if cap(out) > maxIdleBuffer {
			out = nil
		}
	}
}

func (c *Conn) writeDatagrams() {
	var out []byte
	var parser link.Parser
	send := func(_ link.FrameType, data []byte) error { return c.datagrams.SendDatagram(data) }
	for c.await(c.wakeDatagrams) {
		c.mu.Lock()
		out, c.unsent, c.unsentCount = c.unsent, out[:0], 0
		c.mu.Unlock()
		_ = parser.Feed(out, send) // A datagram may be lost.
	}
}

func (c *Conn) await(wake chan struct{}) bool {
	select {
	case <-wake:
		return true
	case <-c.done:
		return false
	}
}

func (c *Conn) readStream() {
	parser := link.Parser{MaxMessage: transport.MaxMessage}
	if c.limits != nil {
		parser.MaxMessage = c.limits.MessageBytes
	}
	buffer, handle, accepting := make([]byte, readBufferBytes), c.handleFrame, true
	var receipts link.Receipts
	for {
		n, err := c.stream.Read(buffer)
		c.heard.Store(true)
		if c.limits == nil && receipts.Due(n) {
			_ = c.queue(link.Pong, nil) // With a backlog of its own, it is being heard.
		}
		if accepting {
			if fault := parser.Feed(buffer[:n], handle); fault != nil {
				// Reading goes on, or the peer's writes could keep it from seeing the refusal.
				accepting = false
				c.reject(fault)
			}
			c.reading.Store(int64(parser.Held()))
			c.midFrame.Store(parser.MidFrame())
		}
		if err != nil {
			c.stop(fmt.Errorf("the connection was lost: %w", err))
			return
		}
	}
}

func (c *Conn) readDatagrams() {
	for {
		data, err := c.datagrams.ReceiveDatagram(context.Background())
		if err != nil {
			return
		}
		c.heard.Store(true)
		if err := c.handleFrame(link.Datagram, data); err != nil {
			c.reject(err)
			return
		}
	}
}

func (c *Conn) handleFrame(kind link.FrameType, payload []byte) error {
	if c.limits != nil {
		now := time.Now()
		if !c.packets.AllowN(now, 1) || !c.bytes.AllowN(now, len(payload)) {
			return &transport.Refusal{Cause: transport.Limited, Message: fmt.Sprintf(
				"This connection sent more than the limit of %d packets or %d bytes a second.",
				c.limits.PacketsPerSecond, c.limits.BytesPerSecond)}
		}
	}
	switch kind {
	case link.Ping:
		if err := c.queue(link.Pong, nil); errors.Is(err, transport.ErrBacklog) {
			return err
		}
	case link.Message, link.Datagram:
		// While this end closes it still reads, to see the peer's own Close.
		if err := c.Deliver(payload, kind == link.Message); errors.Is(err, transport.ErrBacklog) {
			return err
		}
	case link.Close:
		c.stop(link.CloseReason(payload))
	case link.Pong:
	}
	return nil
}

// reject tells the peer what it did wrong, and closes.
func (c *Conn) reject(fault error) {
	c.End(fault)
	refusal, ok := errors.AsType[*transport.Refusal](fault)
	switch {
	case ok:
	case errors.Is(fault, transport.ErrTooLarge) && c.limits != nil:
		refusal = &transport.Refusal{Cause: transport.Limited, Message: fmt.Sprintf("A message was larger than the limit of %d bytes.", c.limits.MessageBytes)}
	default:
		refusal = &transport.Refusal{Cause: transport.Malformed, Message: "The other side could not accept what this one sent."}
	}
	c.Refuse(refusal)
}
