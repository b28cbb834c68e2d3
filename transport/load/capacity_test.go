package load_test

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback/testdata/scenario"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/transport/native"
)

var (
	capacity = flag.String("capacity", "", "measure the server at these rising numbers of rooms, such as 10,20,40")
	window   = flag.Duration("window", 10*time.Second, "how long each size is measured")
	inputs   = flag.String("inputs", "", "file of inputs, eight seats of four bytes for each tick, in place of a generated keyboard")
)

const (
	playersInRoom = 8
	// settling is for the rooms that have just been added.
	settling = time.Second
)

// TestCapacity adds rooms to one server, and prints a row for each size, up to the first that does not hold. The
// server has one core, and the clients the rest of the machine.
func TestCapacity(t *testing.T) {
	if *capacity == "" {
		t.Skip("this measures, so it wants a quiet machine: run it with -capacity 10,20,40")
	}
	native.TuneForSmallPackets()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(max(1, runtime.NumCPU()-1)))
	// Real clients do not all collect their garbage at once.
	defer debug.SetGCPercent(debug.SetGCPercent(1000))
	var frames atomic.Int64
	config, drive := games()["long race"].load, driveByTrace(t)
	config.Drive = func(match *core.Match, seat int) core.PackedInput {
		frames.Add(1)
		return drive(match, seat)
	}
	args := []string{"--listen", "0", "--data", t.TempDir()}
	for _, limit := range []string{"rooms-per-address", "connections-per-address", "joins", "requests"} {
		args = append(args, "--max-"+limit, "1000000")
	}
	server := start(t, "long race", args...)
	defer server.kill(t)
	const memory = "process_resident_memory_bytes"
	idleBytes := server.scrape(t)[memory]

	fmt.Println("| Players | CPU, ms a second for each | Memory, KB for each | Ticks sealed | Within a tick | p99 lateness under | Clients' frames | Verdict |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	var runs []*running
	open := 0
	for size := range strings.SplitSeq(*capacity, ",") {
		rooms, err := strconv.Atoi(strings.TrimSpace(size))
		if err != nil || rooms <= open {
			t.Fatalf("-capacity %s is not a list of rising numbers", *capacity)
		}
		run := startLoadOf(t, config, rooms-open, playersInRoom, server.url)
		runs, open = append(runs, run), rooms
		run.untilAllRace()
		time.Sleep(settling)
		before, start := server.scrape(t), time.Now()
		frames.Store(0)
		time.Sleep(*window)
		moved, seconds := server.scrape(t), time.Since(start).Seconds()

		players, kilobytes := float64(rooms*playersInRoom), (moved[memory]-idleBytes)/1000
		for name := range moved {
			moved[name] -= before[name]
		}
		ticks := moved["retick_seal_lateness_seconds_count"]
		onTime, p99 := lateness(moved, ticks)
		sealed, played := ticks/(60*seconds*float64(rooms)), float64(frames.Load())/(60*seconds*players)
		verdict := "held"
		if onTime < .99 || sealed < .99 {
			verdict = "the server was late"
		} else if played < .95 {
			// Clients that skip frames send fewer packets, which would flatter the server.
			verdict = "the clients fell behind"
		}
		fmt.Printf("| %.0f | %.2f | %.0f | %.0f%% | %.2f%% | %.1f ms | %.0f%% | %s |\n", players,
			1000*moved["process_cpu_seconds_total"]/seconds/players, kilobytes/players, 100*sealed, 100*onTime, 1000*p99, 100*played, verdict)
		if verdict != "held" {
			break
		}
	}
	for _, run := range runs {
		run.cancel()
	}
	for _, run := range runs {
		run.finish()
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
