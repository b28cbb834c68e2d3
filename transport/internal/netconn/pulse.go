package netconn

import (
	"net"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/net/ipv4"
)

const (
	// pulse is how often a busy server wakes, to read its socket and to tick its rooms. Waking costs more than
	// handling a packet does, so they share it, and each waits an eighth of a tick at most.
	pulse = 2 * time.Millisecond
	// crowd is what 350 players send in one census. Past it the pulse stops: a core that seldom sleeps gains
	// nothing, ticks in bunches come late, and packets that wait could fill the socket's buffer.
	crowd  = int(350 * 60 * census / time.Second)
	census = 250 * time.Millisecond
)

var (
	firstPulse = time.Now()
	crowded    atomic.Bool
)

// NextPulse returns the first moment after t at which the rest of the server wakes too, or t itself in a crowd.
func NextPulse(t time.Time) time.Time {
	if crowded.Load() {
		return t
	}
	return t.Add(pulse - (t.Sub(firstPulse)%pulse+pulse)%pulse)
}

// pulsedSocket is a UDP socket that, once emptied, is not read again before the next pulse.
type pulsedSocket struct {
	*net.UDPConn
	batches interface {
		ReadBatch([]ipv4.Message, int) (int, error)
	}
	// rest is when to read next.
	rest time.Time
	// packets is how many have been read since counted.
	packets int
	counted time.Time
}

func readOnThePulse(socket net.PacketConn) net.PacketConn {
	udp, ok := socket.(*net.UDPConn)
	// Elsewhere a read takes one packet, and so cannot tell that it was the last.
	if !ok || runtime.GOOS != "linux" {
		return socket
	}
	return &pulsedSocket{UDPConn: udp, batches: ipv4.NewPacketConn(udp)}
}

// ReadBatch is what quic-go reads with, from one goroutine.
func (s *pulsedSocket) ReadBatch(messages []ipv4.Message, flags int) (int, error) {
	time.Sleep(time.Until(s.rest))
	n, err := s.batches.ReadBatch(messages, flags)
	now := time.Now()
	if s.packets += n; s.packets > crowd || now.Sub(s.counted) > census {
		crowded.Store(s.packets > crowd)
		s.packets, s.counted = 0, now
	}
	if n < len(messages) {
		s.rest = NextPulse(now)
	}
	return n, err
}
