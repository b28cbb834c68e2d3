package transport

import (
	"sync"
	"time"
)

const (
	// maxWaitingDatagrams is two seconds of them. An older one is of no use to a session.
	maxWaitingDatagrams = 128
	// packetOverhead is charged to the backlog for each packet, so that empty ones count too.
	packetOverhead = 48
	// maxIdleBuffer keeps one large message from pinning its memory for good.
	maxIdleBuffer = 32 << 10
)

// Inbox is the receiving half of a [Conn], for an implementation to embed. It
// allocates nothing once its buffers have grown. The zero value is ready to use.
type Inbox struct {
	mu      sync.Mutex
	filling batch
	ended   error
	wake    chan<- struct{}

	// These belong to the goroutine that polls.
	draining batch
	next     int
}

type batch struct {
	bytes     []byte
	entries   []entry
	datagrams int
}

type entry struct {
	start, end int
	reliable   bool
	at         time.Time
}

// Deliver copies a received packet in. When too many datagrams are waiting the
// older ones are dropped; when too many messages are, it returns ErrBacklog.
func (in *Inbox) Deliver(data []byte, reliable bool) error {
	now := time.Now()
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.ended != nil {
		return in.ended
	}
	b := &in.filling
	if !reliable {
		if b.datagrams == maxWaitingDatagrams {
			b.dropOldestDatagrams(maxWaitingDatagrams / 2)
		}
		b.datagrams++
	} else if len(b.bytes)+len(b.entries)*packetOverhead+len(data) > MaxBacklog {
		return ErrBacklog
	}
	start := len(b.bytes)
	b.bytes = append(b.bytes, data...)
	b.entries = append(b.entries, entry{start, len(b.bytes), reliable, now})
	in.signal()
	return nil
}

func (b *batch) dropOldestDatagrams(count int) {
	b.datagrams -= count
	kept, size := b.entries[:0], 0
	for _, e := range b.entries {
		if !e.reliable && count > 0 {
			count--
			continue
		}
		length := e.end - e.start
		if e.start != size {
			copy(b.bytes[size:], b.bytes[e.start:e.end])
		}
		kept = append(kept, entry{size, size + length, e.reliable, e.at})
		size += length
	}
	b.entries, b.bytes = kept, b.bytes[:size]
}

// End records why the connection ended. The first reason stands.
func (in *Inbox) End(reason error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.ended == nil {
		in.ended = reason
		in.signal()
	}
}

// Poll implements [Conn].
func (in *Inbox) Poll() (Packet, bool) {
	if in.next == len(in.draining.entries) {
		spare := batch{bytes: in.draining.bytes[:0], entries: in.draining.entries[:0]}
		if cap(spare.bytes)+cap(spare.entries)*packetOverhead > maxIdleBuffer {
			spare = batch{}
		}
		in.mu.Lock()
		in.draining, in.filling = in.filling, spare
		in.mu.Unlock()
		in.next = 0
		if len(in.draining.entries) == 0 {
			return Packet{}, false
		}
	}
	e := &in.draining.entries[in.next]
	in.next++
	return Packet{Data: in.draining.bytes[e.start:e.end:e.end], Reliable: e.reliable, At: e.at}, true
}

// Err implements [Conn].
func (in *Inbox) Err() error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.next < len(in.draining.entries) || len(in.filling.entries) > 0 {
		return nil
	}
	return in.ended
}

// Notify implements [Conn].
func (in *Inbox) Notify(wake chan<- struct{}) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.wake = wake
	in.signal()
}

func (in *Inbox) signal() {
	select {
	case in.wake <- struct{}{}:
	default:
	}
}
