package netconn

import (
	"net"
	"runtime"
	"time"

	"golang.org/x/net/ipv4"
)

const (
	// pulse is how often a busy server wakes, to read its socket and to tick its rooms. Waking costs more than
	// handling a packet does, so they share it, and each waits an eighth of a tick at most.
	pulse = 2 * time.Millisecond
	// crowd is how many packets in one pulse are read at once instead, well before they could fill the socket's buffer.
	crowd = 100
)

var firstPulse = time.Now()

// NextPulse returns the first moment after t at which the rest of the server wakes too.
func NextPulse(t time.Time) time.Time {
	return t.Add(pulse - (t.Sub(firstPulse)%pulse+pulse)%pulse)
}

// pulsedSocket is a UDP socket that, once emptied, is not read again before the next pulse.
type pulsedSocket struct {
	*net.UDPConn
	batches interface {
		ReadBatch([]ipv4.Message, int) (int, error)
	}
	emptied bool
	// packets is how many were read in the pulse that lasts until due, and before how many in the one before it.
	packets, before int
	due             time.Time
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
	if s.emptied && max(s.packets, s.before) < crowd {
		time.Sleep(time.Until(s.due))
	}
	n, err := s.batches.ReadBatch(messages, flags)
	if now := time.Now(); !now.Before(s.due) {
		s.packets, s.before, s.due = 0, s.packets, NextPulse(now)
	}
	s.packets += n
	s.emptied = n < len(messages)
	return n, err
}
