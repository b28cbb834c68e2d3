package server

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"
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
		switch inUse := addressInUse(err); {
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

func addressInUse(err error) bool {
	// Windows has a number of its own, which package syscall does not name.
	const wsaEAddrInUse = syscall.Errno(10048)
	return errors.Is(err, syscall.EADDRINUSE) || errors.Is(err, wsaEAddrInUse)
}

func (s *Sockets) open(port int) error {
	if s.host != "localhost" {
		return s.bind(s.host, port)
	}
	if err := s.bind("127.0.0.1", port); err != nil {
		return err
	}
	// Any other failure means a machine with no IPv6, whose browsers will not try it.
	if err := s.bind("::1", s.Port()); addressInUse(err) {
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
