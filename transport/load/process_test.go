package load_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/rollback/testdata/scenario"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/load"
	"github.com/retick/retick/transport/room/quick"
)

// roleVariable makes the test binary a server, so that a test has a real process to kill.
const roleVariable = "RETICK_TEST_ROLE"

// game is one that a server process can be asked to serve.
type game struct {
	serve tools.Config
	load  load.Config
}

func games() map[string]game {
	// Matches of a second and a half put many kills near a start or a result.
	short, _ := wire.Marshal(&tally.Setup{Ticks: 90})
	return map[string]game{
		"tally": {
			tools.Config{Rules: tally.Game.Rules, Serve: tools.ServeConfig{Cluster: cluster.Connect, Modes: []quick.Mode{fours}, Boards: findPushBoard}},
			load.Config{Rules: tally.Game.Rules, Picks: short, Drive: func(m *core.Match, seat int) core.PackedInput {
				return tally.Game.Pack(tally.Input{Push: uint8(int(m.Tick())/7 + seat)})
			}},
		},
		"race":      race(1),
		"long race": race(9),
		"counter":   {serve: tools.Config{Rules: scenario.Counter.Rules}},
	}
}

func race(laps int) game {
	return game{
		tools.Config{Rules: sim.Game.Rules, Serve: tools.ServeConfig{Lobby: lobby.Rules{}, Cluster: cluster.Connect, Direct: true}},
		load.Config{Rules: sim.Game.Rules, Picks: picks.Encode(picks.Race{Track: "oval", Laps: laps}), Drive: func(m *core.Match, seat int) core.PackedInput {
			return sim.Game.Pack(sim.CourseOf(m).BotInput(sim.Game.State(m), seat))
		}},
	}
}

func TestMain(m *testing.M) {
	switch role := os.Getenv(roleVariable); role {
	case "":
		os.Exit(m.Run())
	default:
		tools.Main(games()[role].serve)
	}
}

type process struct {
	*exec.Cmd
	url, metrics string
	log          bytes.Buffer
}

// launch starts a server and waits for its addresses. If it exits first, the error has what it said.
func launch(t *testing.T, role string, args ...string) (*process, error) {
	p := &process{Cmd: exec.CommandContext(t.Context(), os.Args[0], append([]string{"serve", "--metrics", "localhost:0"}, args...)...)}
	p.Env, p.Stderr = append(os.Environ(), roleVariable+"="+role, "GOMAXPROCS=1", "RETICK_NATS="), &p.log
	out, err := p.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.Start(); err != nil {
		return nil, err
	}
	t.Cleanup(func() {
		_ = p.Wait()
		if t.Failed() {
			t.Logf("%s:\n%s", p.url, &p.log)
		}
	})
	if _, err := fmt.Fscanf(out, "Serving %s\nMetrics at %s\n", &p.url, &p.metrics); err != nil {
		err := p.Wait()
		return nil, fmt.Errorf("%w: %s", err, &p.log)
	}
	return p, nil
}

func start(t *testing.T, role string, args ...string) *process {
	t.Helper()
	p, err := launch(t, role, args...)
	must(t, err)
	return p
}

// startForRestarts listens below the ports that the system hands out, so that no client is given the port between two lives.
func startForRestarts(t *testing.T, role string, args ...string) *process {
	t.Helper()
	for {
		p, err := launch(t, role, append(args, "--listen", strconv.Itoa(20_000+rand.IntN(10_000)))...)
		if err == nil || !strings.Contains(err.Error(), "is in use") {
			must(t, err)
			return p
		}
	}
}

func (p *process) kill(t *testing.T) {
	must(t, p.Process.Kill())
	_ = p.Wait()
}

// scrape returns a process's metrics by name, labels included.
func (p *process) scrape(t *testing.T) map[string]float64 {
	t.Helper()
	response, err := http.Get(p.metrics)
	must(t, err)
	defer response.Body.Close()
	values := map[string]float64{}
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		name, value, _ := strings.Cut(lines.Text(), " ")
		values[name], _ = strconv.ParseFloat(value, 64)
	}
	return values
}

// running is a load in progress.
type running struct {
	load.Live
	t      *testing.T
	rooms  int64
	cancel func()
	done   chan struct{}
	report load.Report
	err    error
}

func startLoad(t *testing.T, role string, rooms, players int, servers ...string) *running {
	return startLoadOf(t, games()[role].load, rooms, players, servers...)
}

func startLoadOf(t *testing.T, config load.Config, rooms, players int, servers ...string) *running {
	ctx, cancel := context.WithCancel(t.Context())
	r := &running{t: t, rooms: int64(rooms), cancel: cancel, done: make(chan struct{})}
	config.Servers, config.Rooms, config.Players, config.Live = servers, rooms, players, &r.Live
	go func() {
		defer close(r.done)
		r.report, r.err = load.Run(ctx, config)
	}()
	return r
}

func (r *running) until(what string, done func() bool) {
	r.t.Helper()
	for start := time.Now(); !done(); {
		select {
		case <-r.done:
			r.t.Fatalf("waiting for %s, the load ended: %+v, %v", what, r.report, r.err)
		case <-time.After(10 * time.Millisecond):
		}
		if time.Since(start) > 90*time.Second {
			r.t.Fatalf("still waiting for %s: %+v", what, r.stop())
		}
	}
}

func (r *running) untilAllRace() {
	r.t.Helper()
	r.until("every room to race", func() bool { return r.Playing.Load() == r.rooms })
}

func (r *running) stop() load.Report {
	r.cancel()
	<-r.done
	must(r.t, r.err)
	return r.report
}

// finish ends the load, which must have found no fault.
func (r *running) finish() load.Report {
	r.t.Helper()
	report := r.stop()
	if !report.OK || report.ReplaysVerified != report.Matches {
		r.t.Fatalf("%+v", report)
	}
	return report
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
