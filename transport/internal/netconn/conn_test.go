package netconn

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/link"
)

var testLimits = Limits{MessageBytes: 100_000, PacketsPerSecond: 100, BytesPerSecond: 100_000, Silence: 20 * time.Second}

// inMemory runs a test in virtual time, with the server's end of a stream and the raw other end.
func inMemory(t *testing.T, test func(t *testing.T, server *Conn, other net.Conn)) {
	synctest.Test(t, func(t *testing.T) {
		a, b := net.Pipe()
		server := over(a, &testLimits)
		test(t, server, b)
		_ = b.Close()
		<-server.Done()
	})
}

func over(stream net.Conn, limits *Limits) *Conn {
	return start(socket{kind: transport.WebSocket, stream: stream, abort: func() { _ = stream.Close() }}, limits)
}

func drain(c *Conn) (packets []string) {
	synctest.Wait()
	for p, ok := c.Poll(); ok; p, ok = c.Poll() {
		packets = append(packets, string(p.Data))
	}
	return packets
}

func TestARefusalComesAfterTheMessagesBeforeIt(t *testing.T) {
	inMemory(t, func(t *testing.T, server *Conn, other net.Conn) {
		client, large := over(other, nil), strings.Repeat("x", 1<<20)
		_, _ = server.SendMessage([]byte(large)), server.SendMessage(nil)
		server.Refuse(&transport.Refusal{Cause: transport.NoRoom, Message: "Gone."})
		if got := drain(client); !slices.Equal(got, []string{large, ""}) {
			t.Errorf("got %d messages", len(got))
		}
		if refusal, ok := errors.AsType[*transport.Refusal](client.Err()); !ok || *refusal != (transport.Refusal{Cause: transport.NoRoom, Message: "Gone."}) {
			t.Errorf("got %v", client.Err())
		}
	})
}

func TestFlushWaitsForASlowPeerButNotForEver(t *testing.T) {
	for delay, want := range map[time.Duration]time.Duration{time.Second / 2: time.Second / 2, time.Hour: link.Linger} {
		synctest.Test(t, func(t *testing.T) {
			a, b := net.Pipe()
			client, start := over(a, nil), time.Now()
			defer time.AfterFunc(delay, func() { over(b, &testLimits) }).Stop()
			client.Close()
			if Flush(); time.Since(start) != want {
				t.Errorf("with a peer that reads after %v, it waited %v", delay, time.Since(start))
			}
		})
	}
}

func TestAStalledPeerGetsOnlyFreshDatagramsAndNeverBlocksTheSender(t *testing.T) {
	inMemory(t, func(t *testing.T, server *Conn, other net.Conn) {
		for i := range 10_000 {
			server.SendDatagram(fmt.Append(nil, i))
		}
		if got := drain(over(other, nil)); len(got) > 2*maxUnsentDatagrams || got[len(got)-1] != "9999" {
			t.Errorf("got %v", got)
		}
	})
}

func TestAStalledPeerIsDroppedAtTheBacklog(t *testing.T) {
	inMemory(t, func(t *testing.T, server *Conn, _ net.Conn) {
		for range 2*transport.MaxBacklog>>20 + 1 {
			_ = server.SendMessage(make([]byte, 1<<20))
		}
		if err := server.Err(); !errors.Is(err, transport.ErrBacklog) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAnIdleConnectionLivesOnItsHeartbeat(t *testing.T) {
	inMemory(t, func(t *testing.T, server *Conn, other net.Conn) {
		client := over(other, nil)
		time.Sleep(10 * time.Minute)
		if server.Err() != nil || client.Err() != nil {
			t.Errorf("server %v, client %v", server.Err(), client.Err())
		}
	})
}

func TestSilenceEndsEitherEnd(t *testing.T) {
	for limits, patience := range map[*Limits]time.Duration{&testLimits: testLimits.Silence, nil: link.SilentIntervals * link.PingInterval} {
		synctest.Test(t, func(t *testing.T) {
			a, b := net.Pipe()
			go func() { _, _ = io.Copy(io.Discard, b) }()
			conn, start := over(a, limits), time.Now()
			<-conn.Done()
			if !errors.Is(conn.Err(), link.ErrSilent) || time.Since(start) != patience {
				t.Errorf("after %v: %v", time.Since(start), conn.Err())
			}
		})
	}
}

func TestPastALimitThePeerIsToldWhich(t *testing.T) {
	for want, misbehave := range map[string]func(*Conn){
		"limit of 100000 bytes": func(c *Conn) { _ = c.SendMessage(make([]byte, 100_001)) },
		"limit of 100 packets": func(c *Conn) {
			for range 1000 {
				_ = c.SendMessage(nil)
			}
		},
		"100000 bytes a second": func(c *Conn) {
			for range 10 {
				_ = c.SendMessage(make([]byte, 100_000))
			}
		},
		"could not accept": func(c *Conn) { _ = c.queue(99, nil) },
	} {
		inMemory(t, func(t *testing.T, _ *Conn, other net.Conn) {
			client := over(other, nil)
			misbehave(client)
			<-client.Done()
			if err := client.Err(); !strings.Contains(err.Error(), want) {
				t.Errorf("got %q, want %q in it", err, want)
			}
		})
	}
}

func TestLargeMessagesInTransitAreChargedUntilTheyAreThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var held atomic.Int64
		limits := Limits{MessageBytes: 4 << 20, PacketsPerSecond: 100, BytesPerSecond: 1, Silence: time.Hour}
		limits.Buffer = func(mebibytes int) (func(), *transport.Refusal) {
			if mebibytes > 4 {
				return nil, &transport.Refusal{Cause: transport.Limited, Message: "Too much."}
			}
			held.Add(int64(mebibytes))
			return func() { held.Add(int64(-mebibytes)) }, nil
		}
		a, peer := net.Pipe()
		server := over(a, &limits)
		want := func(mebibytes int64) {
			t.Helper()
			if time.Sleep(time.Second + time.Millisecond); held.Load() != mebibytes {
				t.Errorf("%d MiB are held, want %d", held.Load(), mebibytes)
			}
		}
		frame := link.AppendFrame(nil, link.Message, make([]byte, 1<<20+2000))
		_, _ = peer.Write(frame[:len(frame)-1])
		want(1)
		// The start of the next frame must not keep the large buffer alive.
		_, _ = peer.Write([]byte{0, byte(link.Pong)})
		want(0)
		_ = server.SendMessage(make([]byte, 3<<20))
		want(3)
		_ = server.SendMessage(make([]byte, 3<<20))
		<-server.Done()
		want(0)
		if drain(server); server.Err().Error() != "Too much." {
			t.Errorf("got %v", server.Err())
		}
	})
}

func TestAFetchedHashOutlastsARotation(t *testing.T) {
	var rotating rotatingCertificate
	now, seen := time.Now(), map[string]bool{}
	for range 100 {
		hashes, err := rotating.hashes(now)
		if err != nil {
			t.Fatal(err)
		}
		now = now.Add(11 * time.Hour)
		certificate, _ := rotating.at(now)
		leaf, err := x509.ParseCertificate(certificate.Certificate[0])
		if err != nil {
			t.Fatal(err)
		}
		state := tls.ConnectionState{PeerCertificates: []*x509.Certificate{leaf}}
		if err := pinned(hashes).VerifyConnection(state); err != nil {
			t.Fatal(err)
		}
		if pinned([]string{certificateHash(nil)}).VerifyConnection(state) == nil {
			t.Fatal("another certificate's pin was accepted")
		}
		if now.Before(leaf.NotBefore) || now.After(leaf.NotAfter) || leaf.NotAfter.Sub(leaf.NotBefore) >= 14*24*time.Hour {
			t.Fatalf("at %v the certificate runs from %v to %v", now, leaf.NotBefore, leaf.NotAfter)
		}
		seen[leaf.SerialNumber.String()] = true
	}
	if len(seen) < 9 {
		t.Errorf("%d serial numbers in 45 days", len(seen))
	}
}
