// Package line is one simulated direction of a connection. Package netsim has it under the same names; it stands apart so
// that a pad can worsen its connection without linking the netcode.
package line

import (
	"math/rand/v2"
	"slices"
	"time"
)

// Conditions describes one direction of a connection. The zero value is a perfect one.
type Conditions struct {
	// Latency is one way: half of a round trip.
	Latency time.Duration
	// Jitter varies each packet's latency evenly by up to this much either way, though never below zero.
	Jitter time.Duration
	// Loss is the share of datagrams that are lost, from 0 to 1. A message that is lost is sent again a round trip
	// later, and holds up those behind it.
	Loss float64
	// Burst is the mean number of datagrams lost in a row. Up to 1, each is lost independently.
	Burst float64
	// Reorder is the share of datagrams that are held back by up to 100 ms more, and Duplicate the share that
	// arrive twice.
	Reorder, Duplicate float64
	// Kbits is the speed of the line in 1,000 bits a second, or zero for no limit. Every packet costs 70 bytes of
	// headers, and a message as much for each 1,200 bytes. Messages wait for their turn. Datagrams go ahead of all
	// but 100 ms of those, and are lost once 250 ms of their own are waiting.
	Kbits int
}

const (
	maxReorder = 100 * time.Millisecond
	// minResend is the least wait before a lost message is sent again, and maxResends bounds the tries.
	minResend  = 20 * time.Millisecond
	maxResends = 8
	// A line's packets, and how long a datagram may wait behind messages and behind other datagrams.
	headerBytes, packetBytes        = 70, 1200
	maxMessageWait, maxDatagramWait = 100 * time.Millisecond, 250 * time.Millisecond

	never = time.Duration(1<<63 - 1)
)

// Delivery is a packet that has crossed a link.
type Delivery struct {
	At       time.Duration
	Reliable bool
	Data     []byte
}

// Link is one direction of a connection, with datagrams and a reliable stream. It reads no clock.
type Link struct {
	// Conditions apply to what is sent from now on.
	Conditions Conditions

	random *rand.Rand
	// queue is in order of arrival from head on.
	queue               []Delivery
	head                int
	spare               [][]byte
	inBurst             bool
	cutUntil, streamEnd time.Duration
	// busyUntil is when the line will have carried all that it was given, and datagramsUntil all the datagrams.
	busyUntil, datagramsUntil time.Duration
}

// NewLink returns a link whose faults follow from a seed.
func NewLink(conditions Conditions, seed uint64) *Link {
	return &Link{Conditions: conditions, random: rand.New(rand.NewPCG(seed, 0x6c696e6b))}
}

// Cut starts an outage. Datagrams sent before it ends are lost, and messages wait for its end.
func (l *Link) Cut(until time.Duration) { l.cutUntil = until }

// Send copies a packet into the link.
func (l *Link) Send(now time.Duration, data []byte, reliable bool) {
	if reliable {
		at := l.carry(max(now, l.cutUntil), len(data)) + l.latency()
		for try := 0; try < maxResends && l.chance(l.Conditions.Loss); try++ {
			at += 2*l.Conditions.Latency + minResend
		}
		l.streamEnd = max(l.streamEnd, at)
		l.enqueue(l.streamEnd, data, true)
		return
	}
	if l.loses() || now < l.cutUntil || l.Conditions.Kbits > 0 && l.datagramsUntil-now > maxDatagramWait {
		return
	}
	at := l.carryDatagram(now, len(data)) + l.latency()
	if l.chance(l.Conditions.Reorder) {
		at += time.Duration(l.random.Int64N(int64(maxReorder)))
	}
	l.enqueue(at, data, false)
	if l.chance(l.Conditions.Duplicate) {
		l.enqueue(at+l.latency(), data, false)
	}
}

// carry gives the line a message, and returns when its last byte leaves.
func (l *Link) carry(now time.Duration, size int) time.Duration {
	if l.Conditions.Kbits <= 0 {
		return now
	}
	l.busyUntil = max(l.busyUntil, now) + l.timeOf(size)
	return l.busyUntil
}

// carryDatagram is carry for a packet that need not wait for all that went before.
func (l *Link) carryDatagram(now time.Duration, size int) time.Duration {
	if l.Conditions.Kbits <= 0 {
		return now
	}
	l.datagramsUntil = max(l.datagramsUntil, now) + l.timeOf(size)
	return min(l.carry(now, size), l.datagramsUntil+maxMessageWait)
}

func (l *Link) timeOf(size int) time.Duration {
	size += headerBytes * (1 + size/packetBytes)
	return time.Duration(size) * 8 * time.Millisecond / time.Duration(l.Conditions.Kbits)
}

// Receive returns the next packet that has arrived by now. Its data is valid until the next Send.
func (l *Link) Receive(now time.Duration) (Delivery, bool) {
	if l.NextArrival() > now {
		return Delivery{}, false
	}
	delivery := l.queue[l.head]
	l.spare = append(l.spare, delivery.Data)
	if l.head++; l.head*2 >= len(l.queue) {
		l.queue, l.head = slices.Delete(l.queue, 0, l.head), 0
	}
	return delivery, true
}

// NextArrival returns when Receive will next have a packet, or the longest duration if none is on its way.
func (l *Link) NextArrival() time.Duration {
	if l.head == len(l.queue) {
		return never
	}
	return l.queue[l.head].At
}

// Queued returns the number of packets that have been sent and not received.
func (l *Link) Queued() int { return len(l.queue) - l.head }

func (l *Link) chance(share float64) bool { return share > 0 && l.random.Float64() < share }

func (l *Link) latency() time.Duration {
	latency := l.Conditions.Latency
	if jitter := l.Conditions.Jitter; jitter > 0 {
		latency += time.Duration(l.random.Int64N(int64(2*jitter))) - jitter
	}
	return max(latency, 0)
}

// loses walks a chain of two states whose bad one has the wanted share of the time and the wanted mean length.
func (l *Link) loses() bool {
	loss, burst := l.Conditions.Loss, l.Conditions.Burst
	switch {
	case burst <= 1 || loss <= 0 || loss >= 1:
		l.inBurst = l.chance(loss)
	case l.inBurst:
		l.inBurst = !l.chance(min(1/burst, (1-loss)/loss))
	default:
		l.inBurst = l.chance(loss / (1 - loss) / burst)
	}
	return l.inBurst
}

func (l *Link) enqueue(at time.Duration, data []byte, reliable bool) {
	var buffer []byte
	if last := len(l.spare) - 1; last >= 0 {
		buffer, l.spare = l.spare[last][:0], l.spare[:last]
	}
	place := len(l.queue)
	for place > l.head && l.queue[place-1].At > at {
		place--
	}
	l.queue = slices.Insert(l.queue, place, Delivery{At: at, Reliable: reliable, Data: append(buffer, data...)})
}
