package server

import (
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"time"
)

// frontDoor is a listener that counts its sockets and, given a TLS
// configuration, serves HTTP and HTTPS on one port by looking at the first byte.
type frontDoor struct {
	net.Listener
	server   *Server
	accepted chan acceptance
	closed   chan struct{}
}

type acceptance struct {
	conn net.Conn
	err  error
}

func (s *Server) newFrontDoor(tcp net.Listener) net.Listener {
	d := &frontDoor{Listener: tcp, server: s, accepted: make(chan acceptance), closed: make(chan struct{})}
	go func() {
		defer close(d.closed)
		for {
			conn, err := tcp.Accept()
			switch {
			case errors.Is(err, net.ErrClosed):
				return
			case err != nil:
				s.logLater(slog.LevelError, "cannot accept a connection", "error", err)
				// The HTTP server decides whether to wait and go on.
				select {
				case d.accepted <- acceptance{err: err}:
				case <-s.stopping:
				}
			default:
				go d.greet(conn)
			}
		}
	}()
	return d
}

func (d *frontDoor) greet(raw net.Conn) {
	release, ok := d.server.admitSocket(raw.RemoteAddr())
	if !ok {
		_ = raw.Close()
		return
	}
	counted := &countedConn{Conn: raw, release: release}
	var conn net.Conn = counted
	if config := d.server.config.TLS; config != nil {
		const tlsHandshakeRecord = 0x16
		counted.peeked = make([]byte, 1)
		_ = raw.SetReadDeadline(time.Now().Add(d.server.limits.HandshakeTime))
		if _, err := io.ReadFull(raw, counted.peeked); err != nil {
			_ = conn.Close()
			return
		}
		if counted.peeked[0] == tlsHandshakeRecord {
			conn = tls.Server(conn, config)
		}
	}
	select {
	case d.accepted <- acceptance{conn: conn}:
	case <-d.closed:
		_ = counted.Close()
	}
}

func (d *frontDoor) Accept() (net.Conn, error) {
	select {
	case a := <-d.accepted:
		return a.conn, a.err
	case <-d.closed:
		return nil, net.ErrClosed
	}
}

type countedConn struct {
	net.Conn
	peeked  []byte
	release func()
}

func (c *countedConn) Read(p []byte) (int, error) {
	if len(c.peeked) == 0 {
		return c.Conn.Read(p)
	}
	n := copy(p, c.peeked)
	c.peeked = c.peeked[n:]
	return n, nil
}

// CloseWrite lets the HTTP server deliver its refusal of an upload that is still arriving.
func (c *countedConn) CloseWrite() error { return c.Conn.(*net.TCPConn).CloseWrite() }

func (c *countedConn) Close() error {
	c.release()
	return c.Conn.Close()
}
