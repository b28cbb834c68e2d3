//go:build !js

package browser_test

import (
	"bufio"
	"bytes"
	"flag"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/gate/chromium"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/rollback/testdata/testgame"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/browser/testdata/slowline/watch"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/server"
)

var kbits = flag.Int("kbits", 0, "join over real sockets that are slowed to this speed, which takes a minute and a half")

func timeOf(size int) time.Duration {
	return time.Duration(size) * 8 * time.Millisecond / time.Duration(*kbits)
}

// slowWriter takes as long over each write as the line would.
type slowWriter struct {
	io.Writer
	free time.Time
}

func (w *slowWriter) Write(data []byte) (int, error) {
	// A sleep that overran is made up for.
	if earliest := time.Now().Add(-50 * time.Millisecond); w.free.Before(earliest) {
		w.free = earliest
	}
	w.free = w.free.Add(timeOf(len(data)))
	time.Sleep(time.Until(w.free))
	return w.Writer.Write(data)
}

// slowTCP passes connections on, and slows what comes back on those to rooms.
func slowTCP(listener net.Listener, to string) {
	for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
		go func() {
			defer near.Close()
			far, err := net.Dial("tcp", to)
			if err != nil {
				return
			}
			defer far.Close()
			go func() { _, _ = io.Copy(far, near) }()
			answers, down := bufio.NewReaderSize(far, 1200), io.Writer(near)
			for buffer := make([]byte, 1200); err == nil; {
				n, readErr := answers.Read(buffer)
				if bytes.HasPrefix(buffer[:n], []byte("HTTP/1.1 101")) {
					down = &slowWriter{Writer: near}
				}
				if _, err = down.Write(buffer[:n]); readErr != nil {
					return
				}
			}
		}()
	}
}

type writerTo struct {
	net.PacketConn
	to net.Addr
}

func (w writerTo) Write(data []byte) (int, error) { return w.WriteTo(data, w.to) }

// slowUDP passes datagrams on. Those that come back wait in a router's queue of 16, or are lost.
func slowUDP(t *testing.T, near net.PacketConn, to string) {
	flows, buffer := map[string]net.Conn{}, make([]byte, 2000)
	for n, from, err := near.ReadFrom(buffer); err == nil; n, from, err = near.ReadFrom(buffer) {
		if flows[from.String()] == nil {
			far, err := net.Dial("udp", to)
			if err != nil {
				t.Error(err)
				return
			}
			defer far.Close()
			flows[from.String()] = far
			queue, down := make(chan []byte, 16), slowWriter{Writer: writerTo{near, from}}
			go func() {
				for data := range queue {
					_, _ = down.Write(data)
				}
			}()
			go func() {
				defer close(queue)
				data := make([]byte, 2000)
				for n, err := far.Read(data); err == nil; n, err = far.Read(data) {
					select {
					case queue <- bytes.Clone(data[:n]):
					default:
					}
				}
			}()
		}
		_, _ = flows[from.String()].Write(buffer[:n])
	}
}

// The assets and the state each fill the line for 25 s, which is longer than any limit on silence.
func TestEveryKindOfClientGetsInOverASlowLine(t *testing.T) {
	if *kbits == 0 {
		t.Skip("needs -kbits")
	}
	chromium.Need(t)
	sockets, err := server.Listen("127.0.0.1:0")
	must(t, err)
	folder, err := store.OpenFolder(t.TempDir())
	must(t, err)
	s, err := server.New(sockets, server.Config{
		Rules: testgame.Bulk.Rules, Pages: os.DirFS(buildPages(t, "slowline")), Store: folder, Log: slog.New(slog.DiscardHandler),
	})
	must(t, err)
	stopped := make(chan error)
	go func() { stopped <- s.Run(t.Context()) }()
	t.Cleanup(func() { must(t, <-stopped) })

	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer tcp.Close()
	udp, err := net.ListenPacket("udp", tcp.Addr().String())
	must(t, err)
	defer udp.Close()
	go slowTCP(tcp, sockets.Host())
	go slowUDP(t, udp, sockets.Host())

	size := *kbits * 1000 / 8 * 25
	picks, err := wire.Marshal(testgame.BulkSetup{Noise: size})
	must(t, err)
	leader := play.Join(play.Config{Rules: testgame.Bulk.Rules, Dial: native.Dialer("http://"+sockets.Host(), native.Options{})})
	leader.SetPicks(picks, make([]byte, min(size, 2<<20)))
	leader.Start()
	const frame = 50 * time.Millisecond
	for ; leader.Session() == nil || leader.Session().Sealed().Tick() < 60; time.Sleep(frame) {
		leader.Update(frame)
		must(t, leader.Err())
	}
	defer leader.Close() // The room plays on without its inputs.

	slow, accounts := "http://"+tcp.Addr().String(), make(chan string, 2)
	for _, kind := range []transport.Kind{transport.WebTransport, transport.WebSocket} {
		go func() { accounts <- watch.Run(native.Dialer(slow, native.Options{Only: kind}), leader.Code()) }()
	}
	console := runPage(t, slow+"/#"+leader.Code())
	if len(console) != 3 {
		t.Errorf("the console shows %q", console)
	}
	for i, account := range append([]string{<-accounts, <-accounts}, console[:min(len(console), 2)]...) {
		if t.Log([]string{"native:", "Chromium:"}[i/2], account); !strings.HasPrefix(account, watch.Agreed) {
			t.Fail()
		}
	}
}
