package server_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/server"
)

// virtualRig is a rig in virtual time, whose network is in memory. Its game's hang lasts until the test ends.
type virtualRig struct {
	*rig
	*party
	pipes pipes
	// unhang ends every hang.
	unhang func()
}

func inVirtualTime(t *testing.T, adjust func(*server.Config), test func(*testing.T, *virtualRig)) {
	t.Parallel()
	sockets, err := server.Listen("localhost:0")
	must(t, err)
	synctest.Test(t, func(t *testing.T) {
		ended := make(chan struct{})
		v := &virtualRig{
			rig:   &rig{t: t, dir: t.TempDir(), url: "http://localhost"},
			pipes: pipes{make(chan net.Conn), make(chan struct{})}, unhang: sync.OnceFunc(func() { close(ended) }),
		}
		v.http = v.from("192.0.2.1")
		folder, err := store.OpenFolder(v.dir)
		must(t, err)
		config := server.Config{Pages: testPages, Store: folder, Log: slog.New(slog.NewTextHandler(v.rig, nil))}
		newFaultyGame(func(f fault) {
			if f != hang {
				commitInEarnest(f)
			}
			<-ended
		}).configure(&config)
		if adjust != nil {
			adjust(&config)
		}
		v.Server, err = server.New(sockets, config)
		must(t, err)
		ctx, cancel := context.WithCancel(context.Background())
		stopped := make(chan error)
		go func() { stopped <- v.RunOn(ctx, v.pipes) }()
		t.Cleanup(func() {
			cancel()
			if err := errors.Join(<-stopped, folder.Close()); err != nil {
				t.Error(err)
			}
			v.unhang()
			time.Sleep(time.Minute)
		})
		v.party = newParty(t)
		test(t, v)
	})
}

// from is a client at an address.
func (v *virtualRig) from(address string) *http.Client {
	remote := net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(address), 1))
	return &http.Client{Transport: &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		select {
		case v.pipes.accepted <- pipeFrom{far, remote}:
			return near, nil
		case <-v.pipes.closed:
			return nil, net.ErrClosed
		}
	}}}
}

func (v *virtualRig) dialFrom(address string) transport.Dial {
	return native.Dialer(v.url, native.Options{Only: transport.WebSocket, HTTP: v.from(address)})
}

func (v *virtualRig) dial() transport.Dial { return v.dialFrom("192.0.2.1") }

// pass lets the clients play for a while.
func (v *virtualRig) pass(span time.Duration) {
	for end := time.Now().Add(span); time.Now().Before(end); {
		leg := time.Now().Add(min(time.Until(end), 30*time.Second))
		v.until("time", func() bool { return !time.Now().Before(leg) })
	}
}

type pipes struct {
	accepted chan net.Conn
	closed   chan struct{}
}

func (p pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.accepted:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p pipes) Close() error {
	close(p.closed)
	return nil
}

func (pipes) Addr() net.Addr { return &net.TCPAddr{} }

type pipeFrom struct {
	net.Conn
	remote net.Addr
}

func (p pipeFrom) RemoteAddr() net.Addr { return p.remote }
