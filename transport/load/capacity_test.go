package load_test

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback/testdata/scenario"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/transport/native"
)

var (
	capacity = flag.String("capacity", "", "measure the server at these numbers of rooms, such as 10,20,40")
	window   = flag.Duration("window", 10*time.Second, "how long each size is measured")
	inputs   = flag.String("inputs", "", "file of inputs, eight seats of four bytes for each tick, in place of a generated keyboard")
)

const (
	playersInRoom = 8
	warmUp        = 4 * time.Second
)

// TestCapacity prints a table. The server has one core, and the clients the rest of the machine.
func TestCapacity(t *testing.T) {
	if *capacity == "" {
		t.Skip("this measures, so it wants a quiet machine: run it with -capacity 10,20,40")
	}
	native.TuneForSmallPackets()
	config := games()["long race"].load
	config.Drive = driveByTrace(t)
	fmt.Println("| Players | CPU, ms a second for each | Memory, KB for each | Ticks sealed | Within a tick | p99 lateness under |")
	fmt.Println("|---|---|---|---|---|---|")
	for size := range strings.SplitSeq(*capacity, ",") {
		rooms, err := strconv.Atoi(strings.TrimSpace(size))
		must(t, err)
		args := []string{"--listen", "0", "--data", t.TempDir()}
		for _, limit := range []string{"rooms-per-address", "connections-per-address", "joins", "requests"} {
			args = append(args, "--max-"+limit, "1000000")
		}
		server := start(t, "long race", args...)
		idle := server.scrape(t)
		run := startLoadOf(t, config, rooms, playersInRoom, server.url)
		run.untilAllRace()
		time.Sleep(warmUp)
		before, start := server.scrape(t), time.Now()
		time.Sleep(*window)
		moved, seconds := server.scrape(t), time.Since(start).Seconds()
		run.finish()
		server.kill(t)

		const memory = "process_resident_memory_bytes"
		players, kilobytes := float64(rooms*playersInRoom), (moved[memory]-idle[memory])/1000
		for name := range moved {
			moved[name] -= before[name]
		}
		ticks := moved["retick_seal_lateness_seconds_count"]
		onTime, p99 := lateness(moved, ticks)
		fmt.Printf("| %.0f | %.2f | %.0f | %.0f%% | %.2f%% | %.1f ms |\n", players, 1000*moved["process_cpu_seconds_total"]/seconds/players,
			kilobytes/players, 100*ticks/(60*seconds*float64(rooms)), 100*onTime, 1000*p99)
	}
}

// driveByTrace starts each room at a place of its own in the trace, so that the rooms are not all busy at once.
func driveByTrace(t *testing.T) func(*core.Match, int) core.PackedInput {
	data := scenario.Keyboard(7200)
	if *inputs != "" {
		var err error
		data, err = os.ReadFile(*inputs)
		must(t, err)
	}
	trace, err := soak.NewTrace(data, playersInRoom, sim.Game.InputLayout(sim.Revision))
	must(t, err)
	return func(match *core.Match, seat int) core.PackedInput {
		return trace.Input(match.Tick()+core.Tick(match.Spec().Seed%uint64(trace.Ticks())), seat)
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
