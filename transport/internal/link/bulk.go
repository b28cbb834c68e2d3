package link

import "time"

// A large message can fill a slow line for minutes, and pings wait behind it. What keeps the connection alive meanwhile
// is the message's own bytes at the client, and the client's receipts for them at the server.

const (
	// SliceBytes is the most that one WebSocket message holds. A browser shows nothing of a message until it is whole,
	// and this much takes a second on the slowest line that can play.
	SliceBytes = 4 << 10
	// midFrameIntervals is SilentIntervals in the middle of a frame. A full line takes seconds to repair a loss.
	midFrameIntervals = 30
)

// Patience returns how many intervals a client may hear nothing, given whether a frame has arrived in part.
func Patience(midFrame bool) int {
	if midFrame {
		return midFrameIntervals
	}
	return SilentIntervals
}

// Receipts paces the Pongs that a client sends unasked while the stream is busy. The zero value is ready to use.
type Receipts struct {
	bytes  int
	sentAt time.Time
}

// Due counts bytes of the stream, and reports whether to send a Pong for them.
func (r *Receipts) Due(bytes int) bool {
	if r.bytes += bytes; r.bytes < SliceBytes {
		return false
	}
	r.bytes = 0
	if time.Since(r.sentAt) < PingInterval {
		return false
	}
	r.sentAt = time.Now()
	return true
}
