package natstest

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Proxy passes TCP connections on to a loopback address, and can hold up either direction as a broken network would.
type Proxy struct {
	// Address is where it listens.
	Address  string
	listener net.Listener
	// noCalls and noAnswers count the cuts in force.
	noCalls, noAnswers atomic.Int32
	closed             atomic.Bool
	conns              sync.Map
}

// NewProxy serves until the test ends.
func NewProxy(t testing.TB, target string) *Proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := &Proxy{Address: listener.Addr().String(), listener: listener}
	t.Cleanup(p.Close)
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", target)
			if err != nil {
				_ = near.Close()
				continue
			}
			go p.pass(near, far, &p.noCalls)
			go p.pass(far, near, &p.noAnswers)
		}
	}()
	return p
}

func (p *Proxy) pass(from, to net.Conn, cuts *atomic.Int32) {
	p.conns.Store(from, nil)
	defer p.conns.Delete(from)
	defer to.Close()
	for buffer := make([]byte, 32<<10); !p.closed.Load(); {
		n, err := from.Read(buffer)
		for cuts.Load() > 0 && !p.closed.Load() {
			time.Sleep(20 * time.Millisecond)
		}
		if err != nil || p.closed.Load() {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

// Cut holds up what goes to the target, what comes from it, or both. It all arrives late, once the cut is healed.
func (p *Proxy) Cut(calls, answers bool) (heal func()) {
	change := func(by int32) {
		if calls {
			p.noCalls.Add(by)
		}
		if answers {
			p.noAnswers.Add(by)
		}
	}
	change(1)
	return func() { change(-1) }
}

// Sever ends every connection, now and from now on. It keeps the port so that nothing else is given it.
func (p *Proxy) Sever() {
	p.closed.Store(true)
	for conn := range p.conns.Range {
		_ = conn.(net.Conn).Close()
	}
}

// Close frees the port.
func (p *Proxy) Close() {
	p.Sever()
	_ = p.listener.Close()
}
