package load_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/direct"
	"github.com/retick/retick/transport/direct/testdata/directtest"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
)

var pairs = flag.Int("pairs", 0, "measure the server's cost for direct, relayed and hosted players, in so many rooms of two")

// TestCostOfDirectPlay prints a table. The lines between direct players are in memory, since the server has no part in them.
func TestCostOfDirectPlay(t *testing.T) {
	if *pairs == 0 {
		t.Skip("this measures, so it wants a quiet machine: run it with -pairs 50")
	}
	native.TuneForSmallPackets()
	fmt.Println("| Path | CPU, ms a second for each | Memory, KB for each | Ticks sealed by the server | Bytes relayed a second, for each |")
	fmt.Println("|---|---|---|---|---|")
	for _, path := range []transport.Kind{transport.WebTransport, transport.Relayed, transport.Direct} {
		t.Run(string(path), func(t *testing.T) { measurePairs(t, path) })
	}
}

func measurePairs(t *testing.T, path transport.Kind) {
	server := start(t, "long race", "--listen", "0", "--data", t.TempDir(), "--max-rooms-per-address", "10000", "--max-connections-per-address", "10000")
	defer server.kill(t)
	idle, drive, lines := server.scrape(t), driveByTrace(t), &directtest.Network{}
	var clients []*play.Client
	var updates []func(time.Duration)
	join := func(code string) {
		config := play.Config{Rules: sim.Game.Rules, Dial: native.Dialer(server.url, native.Options{}), Code: code, Picks: games()["long race"].load.Picks}
		if path == transport.WebTransport {
			c := play.Join(config)
			clients, updates = append(clients, c), append(updates, c.Update)
			t.Cleanup(c.Close)
			return
		}
		r := lines.NewDevice().Join(direct.Config{Play: config, Lobby: lobby.Rules{}, ShowAddress: path == transport.Direct})
		clients, updates = append(clients, r.Client()), append(updates, r.Update)
		t.Cleanup(func() { r.Close() })
	}
	frames, last := time.NewTicker(time.Second/60), time.Now()
	defer frames.Stop()
	runWhile := func(limit time.Duration, waiting func(*play.Client) bool) (ended bool) {
		for began := time.Now(); time.Since(began) < limit; <-frames.C {
			elapsed := time.Since(last)
			last = last.Add(elapsed)
			for i, c := range clients {
				if seats := c.Seats(); len(seats) > 0 {
					c.SetInput(0, drive(c.Session().Predicted(), seats[0]))
				}
				updates[i](elapsed)
			}
			if lines.Pump(); !slices.ContainsFunc(clients, waiting) {
				return true
			}
		}
		return false
	}
	until := func(what string, waiting func(*play.Client) bool) {
		if !runWhile(30*time.Second, waiting) {
			t.Fatal("still waiting for " + what)
		}
	}
	unconnected := func(c *play.Client) bool { return c.Status() != roomlink.Connected }
	offPath := func(c *play.Client) bool { return c.Transport() != path && c.Transport() != transport.Hosting }
	for range *pairs {
		join("")
	}
	until("the rooms", unconnected)
	for _, leader := range clients[:*pairs] {
		join(leader.Code())
	}
	until("the guests", func(c *play.Client) bool { return unconnected(c) || offPath(c) })
	for _, leader := range clients[:*pairs] {
		leader.Start()
	}
	until("the races", func(c *play.Client) bool { return c.Session() == nil || c.Session().Sealed().Tick() < 60 })

	before, began, from := server.scrape(t), time.Now(), clients[*pairs].Session().Sealed().Tick()
	runWhile(*window, func(*play.Client) bool { return true })
	after, seconds, players := server.scrape(t), time.Since(began).Seconds(), float64(len(clients))
	if played := clients[*pairs].Session().Sealed().Tick() - from; float64(played) < 57*seconds || slices.ContainsFunc(clients, offPath) {
		t.Fatalf("a race ran for %d ticks in %.0f s, or a player changed paths", played, seconds)
	}
	moved := func(name string) float64 { return after[name] - before[name] }
	const memory = "process_resident_memory_bytes"
	fmt.Printf("| %s | %.2f | %.0f | %.0f | %.0f |\n", path, 1000*moved("process_cpu_seconds_total")/seconds/players,
		(after[memory]-idle[memory])/1000/players, moved("retick_sealed_ticks_total"), moved("retick_relayed_bytes_total")/seconds/players)
}
