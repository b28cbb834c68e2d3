package transport

// Pipe returns the two ends of a connection in memory. What one sends, the
// other can poll at once. It starts no goroutine.
func Pipe() (Conn, Conn) {
	a, b := &pipeEnd{}, &pipeEnd{}
	a.peer, b.peer = b, a
	return a, b
}

type pipeEnd struct {
	Inbox
	peer *pipeEnd
}

func (*pipeEnd) Kind() Kind { return Memory }

func (p *pipeEnd) SendDatagram(data []byte) {
	if len(data) <= MaxDatagram {
		_ = p.peer.Deliver(data, false) // A datagram may be lost.
	}
}

func (p *pipeEnd) SendMessage(data []byte) error {
	err := ErrTooLarge
	if len(data) <= MaxMessage {
		err = p.peer.Deliver(data, true)
	}
	if err != nil {
		p.End(err)
		p.peer.End(ErrClosed)
	}
	return err
}

func (p *pipeEnd) Close() {
	p.End(ErrClosed)
	p.peer.End(ErrClosed)
}

func (p *pipeEnd) Refuse(reason *Refusal) {
	p.End(ErrClosed)
	p.peer.End(reason)
}
