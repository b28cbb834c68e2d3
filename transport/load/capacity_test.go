package load_test

import (
	"context"
	"crypto/tls"
	"flag"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/retick/retick/transport/internal/netconn"
	"github.com/retick/retick/transport/native"
)

var (
	capacity = flag.String("capacity", "", "measure the server at these numbers of rooms, such as 10,20,40")
	window   = flag.Duration("window", 10*time.Second, "how long each size is measured")
)

const (
	playersInRoom = 8
	// echoBytes lies between what a racer sends and receives.
	echoBytes = 24
	warmUp    = 4 * time.Second
)

// cost is what one player takes of a server.
type cost struct{ cpuMilliseconds, kilobytes float64 }

// measure reads a server's cost over one window, and how far each of its metrics moved.
func measure(t *testing.T, server *process, idle map[string]float64, players int) (cost, map[string]float64) {
	const memory = "process_resident_memory_bytes"
	time.Sleep(warmUp)
	before, start := server.scrape(t), time.Now()
	time.Sleep(*window)
	moved, seconds := server.scrape(t), time.Since(start).Seconds()
	kilobytes := (moved[memory] - idle[memory]) / 1000
	for name := range moved {
		moved[name] -= before[name]
	}
	return cost{1000 * moved["process_cpu_seconds_total"] / seconds / float64(players), kilobytes / float64(players)}, moved
}

// TestCapacity prints a table. Both servers have one core, and the clients the rest of the machine.
func TestCapacity(t *testing.T) {
	if *capacity == "" {
		t.Skip("this measures, so it wants a quiet machine: run it with -capacity 10,20,40")
	}
	native.TuneForSmallPackets()
	fmt.Println("| Rooms | Players | CPU, ms a second | Echo | Ratio | Memory, KB | Echo | Ticks sealed | Within a tick | p99 lateness under |")
	fmt.Println("|---|---|---|---|---|---|---|---|---|---|")
	for size := range strings.SplitSeq(*capacity, ",") {
		rooms, err := strconv.Atoi(strings.TrimSpace(size))
		must(t, err)
		players := rooms * playersInRoom
		echo := measureEcho(t, players)

		args := []string{"--listen", "0", "--data", t.TempDir()}
		for _, limit := range []string{"rooms-per-address", "connections-per-address", "joins", "requests"} {
			args = append(args, "--max-"+limit, "1000000")
		}
		server := start(t, "long race", args...)
		idle := server.scrape(t)
		run := startLoad(t, "long race", rooms, playersInRoom, server.url)
		run.untilAllRace()
		race, moved := measure(t, server, idle, players)
		run.finish()
		server.kill(t)

		ticks := moved["retick_seal_lateness_seconds_count"]
		onTime, p99 := lateness(moved, ticks)
		fmt.Printf("| %d | %d | %.2f | %.2f | %.2f | %.0f | %.0f | %.0f%% | %.2f%% | %.1f ms |\n", rooms, players,
			race.cpuMilliseconds, echo.cpuMilliseconds, race.cpuMilliseconds/echo.cpuMilliseconds, race.kilobytes, echo.kilobytes,
			100*ticks/(60*window.Seconds()*float64(rooms)), 100*onTime, 1000*p99)
	}
}

// lateness reads the server's histogram: the share of frames under a tick late, and the least bound that holds 99% of them.
func lateness(moved map[string]float64, ticks float64) (onTime, p99 float64) {
	p99 = time.Hour.Seconds()
	for name, count := range moved {
		var bound float64
		if _, err := fmt.Sscanf(name, `retick_seal_lateness_seconds_bucket{le="%g"}`, &bound); err != nil {
			continue
		}
		if bound <= 1./60 {
			onTime = max(onTime, count/ticks)
		}
		if count >= .99*ticks {
			p99 = min(p99, bound)
		}
	}
	return onTime, p99
}

// serveEcho is the least that a webtransport-go server can do, with the same tuning.
func serveEcho() error {
	native.TuneForSmallPackets()
	certificate, err := netconn.SelfSigned(time.Now(), time.Now().Add(time.Hour), "localhost")
	if err != nil {
		return err
	}
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go func() { _ = http.Serve(tcp, promhttp.Handler()) }()
	server := &webtransport.Server{H3: &http3.Server{TLSConfig: http3.ConfigureTLSConfig(&tls.Config{Certificates: []tls.Certificate{*certificate}})}}
	server.H3.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		session, err := server.Upgrade(w, r)
		for err == nil {
			var data []byte
			if data, err = session.ReceiveDatagram(context.Background()); err == nil {
				err = session.SendDatagram(data)
			}
		}
	})
	fmt.Printf("Serving https://%s\nMetrics at http://%s\n", udp.LocalAddr(), tcp.Addr())
	return server.Serve(udp)
}

// measureEcho sends as the load does: sixty times a second, a room's players together.
func measureEcho(t *testing.T, players int) cost {
	server := start(t, "echo")
	defer server.kill(t)
	idle := server.scrape(t)
	ctx, cancel := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	defer clients.Wait()
	defer cancel()
	var echoed atomic.Int64
	dialer := webtransport.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	for range players / playersInRoom {
		var sessions []*webtransport.Session
		for range playersInRoom {
			_, session, err := dialer.Dial(ctx, server.url, nil) //nolint:bodyclose // The body is the session.
			must(t, err)
			sessions = append(sessions, session)
			clients.Go(func() {
				for _, err := session.ReceiveDatagram(ctx); err == nil; _, err = session.ReceiveDatagram(ctx) {
					echoed.Add(1)
				}
				_ = session.CloseWithError(0, "")
			})
		}
		clients.Go(func() {
			for ticks, data := time.Tick(time.Second/60), make([]byte, echoBytes); ctx.Err() == nil; <-ticks {
				for _, session := range sessions {
					_ = session.SendDatagram(data)
				}
			}
		})
	}
	echoed.Store(0)
	echo, _ := measure(t, server, idle, players)
	if share := float64(echoed.Load()) / (60 * (warmUp + *window).Seconds() * float64(players)); share < .95 {
		t.Logf("with %d players the echo carried only %.0f%% of its packets, so its cost is understated", players, 100*share)
	}
	return echo
}
