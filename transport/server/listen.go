package server

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// freePortAttempts is how often port 0 is tried for a number that is free for every socket.
const freePortAttempts = 20

// Sockets are a server's TCP and UDP sockets, all on one port number.
type Sockets struct {
	host string
	tcp  []*net.TCPListener
	udp  []net.PacketConn
}

// Listen opens the sockets for an address such as "localhost:8080", or ":443"
// for every interface. A bare port means localhost, which is both 127.0.0.1 and
// ::1 because browsers differ in which they send UDP to. Port 0 picks a free one.
func Listen(address string) (*Sockets, error) {
	address = strings.TrimSpace(address)
	if _, err := strconv.Atoi(address); err == nil {
		address = "localhost:" + address
	}
	host, portText, _ := net.SplitHostPort(address)
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address to listen on, such as localhost:8080 or :443", address)
	}
	for attempt := 1; ; attempt++ {
		s := &Sockets{host: strings.ToLower(host)}
		err := s.open(int(port))
		if err == nil {
			return s, nil
		}
		_ = s.Close()
		switch inUse := errors.Is(err, syscall.EADDRINUSE); {
		case inUse && port == 0 && attempt < freePortAttempts:
		case inUse:
			return nil, fmt.Errorf("port %d is in use by another program: stop that, or listen on another port", port)
		case errors.Is(err, os.ErrPermission):
			return nil, fmt.Errorf("this user may not listen on port %d: choose one above 1023, or grant the right to", port)
		default:
			return nil, err
		}
	}
}

func (s *Sockets) open(port int) error {
	if s.host != "localhost" {
		return s.bind(s.host, port)
	}
	if err := s.bind("127.0.0.1", port); err != nil {
		return err
	}
	// Any other failure means a machine with no IPv6, whose browsers will not try it.
	if err := s.bind("::1", s.Port()); errors.Is(err, syscall.EADDRINUSE) {
		return err
	}
	return nil
}

func (s *Sockets) bind(host string, port int) error {
	address, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return err
	}
	tcp, err := net.ListenTCP("tcp", address)
	if err != nil {
		return err
	}
	s.tcp = append(s.tcp, tcp)
	udp, err := net.ListenPacket("udp", tcp.Addr().String())
	if err != nil {
		return err
	}
	s.udp = append(s.udp, udp)
	return nil
}

func (s *Sockets) address() *net.TCPAddr { return s.tcp[0].Addr().(*net.TCPAddr) }

// Port is the port number, which is news only after listening on port 0.
func (s *Sockets) Port() int { return s.address().Port }

// Everywhere says whether the sockets are on every interface.
func (s *Sockets) Everywhere() bool { return s.address().IP.IsUnspecified() }

// Host is a name and port at which this machine reaches the sockets.
func (s *Sockets) Host() string {
	host := s.host
	if s.Everywhere() {
		host = "localhost"
	}
	return net.JoinHostPort(host, strconv.Itoa(s.Port()))
}

func (s *Sockets) loopbackOnly() bool { return s.address().IP.IsLoopback() }

// Close closes the sockets. [Server.Run] does so itself.
func (s *Sockets) Close() (err error) {
	for _, tcp := range s.tcp {
		_ = tcp.Close() // The HTTP server may have closed it first.
	}
	for _, udp := range s.udp {
		err = errors.Join(err, udp.Close())
	}
	return err
}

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
