package netconn

import (
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/transport/internal/link"
)

// slowLine carries each write whole, as a browser is given a WebSocket's messages, and stalls once as for a loss.
type slowLine struct {
	io.ReadWriter
	bytesPerSecond, written, stallAt int
}

func (l *slowLine) Write(data []byte) (int, error) {
	time.Sleep(time.Duration(len(data)) * time.Second / time.Duration(l.bytesPerSecond))
	if l.written <= l.stallAt && l.stallAt < l.written+len(data) {
		time.Sleep(3 * link.SilentIntervals * link.PingInterval)
	}
	l.written += len(data)
	return l.ReadWriter.Write(data)
}

func TestAMessageThatFillsTheLineForMinutesEndsNeitherEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := net.Pipe()
		line := &slowLine{ReadWriter: a, bytesPerSecond: 4000, stallAt: 100_000}
		server := start(socket{stream: slicedStream{line}, abort: func() { _ = a.Close() }}, &testLimits)
		client := over(b, nil)
		_ = server.SendMessage(make([]byte, 1<<20))
		time.Sleep(5 * time.Minute)
		if got := drain(client); len(got) != 1 || server.Err() != nil || client.Err() != nil {
			t.Errorf("%d messages came; server %v, client %v", len(got), server.Err(), client.Err())
		}
		client.Close()
		<-server.Done()
		<-client.Done()
		time.Sleep(time.Minute) // for a write that is under way
	})
}
