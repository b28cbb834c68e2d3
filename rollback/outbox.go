package rollback

// PeerID names one of a host's connections. The caller chooses it.
type PeerID uint64

// Packet is something to send.
type Packet struct {
	// To is set by a host.
	To PeerID
	// Reliable asks for a message that arrives, and in order. Otherwise the packet is a datagram of at most
	// [MaxDatagram] bytes, which is better dropped than queued.
	Reliable bool
	Data     []byte
}

// outbox gathers the packets of one Advance in memory that the next reuses.
type outbox struct {
	packets []Packet
	bytes   []byte
}

func (o *outbox) reset() {
	const keptBytes = 64 << 10 // a snapshot's memory is not worth keeping
	if cap(o.bytes) > keptBytes {
		o.bytes = nil
		clear(o.packets[:cap(o.packets)])
	}
	o.packets, o.bytes = o.packets[:0], o.bytes[:0]
}

// add takes o.bytes with one more packet appended, and returns the packet's size.
func (o *outbox) add(to PeerID, reliable bool, grown []byte) int64 {
	data := grown[len(o.bytes):len(grown):len(grown)]
	o.packets, o.bytes = append(o.packets, Packet{}), grown
	// Filled in place, since copying a struct that has just been built stalls the processor.
	packet := &o.packets[len(o.packets)-1]
	packet.To, packet.Reliable, packet.Data = to, reliable, data
	return int64(len(data))
}
