//go:build unix

package load_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
)

var (
	kills    = flag.Int("kills", 3, "how many times the server is killed")
	seed     = flag.Uint64("seed", 1, "the seed for the moments of the kills")
	gameName = flag.String("game", "tally", "the game under which servers are killed: tally or race")
)

func TestKillsLoseNoMatchResultOrReplay(t *testing.T) {
	t.Parallel()
	dir, random := t.TempDir(), rand.New(rand.NewPCG(*seed, 0))
	server := startForRestarts(t, *gameName, "--data", dir)
	run := startLoad(t, *gameName, 4, 3, server.url)
	run.untilAllRace()
	for range *kills {
		// Most come during play, and some while the server is still recovering from the last.
		within := 100 * time.Millisecond
		if random.IntN(5) > 0 {
			run.until("a match to go on", func() bool { return run.Playing.Load() > 0 })
			within = 2500 * time.Millisecond
		}
		time.Sleep(time.Duration(random.Int64N(int64(within))))
		server.kill(t)
		run.until("the matches to stand still", func() bool { return run.Playing.Load() == 0 })
		server = start(t, *gameName, "--data", dir, "--listen", strings.TrimPrefix(server.url, "http://"))
	}
	run.until("a match to go on", func() bool { return run.Playing.Load() > 0 })
	report := run.finish()
	t.Logf("%d kills: %+v", *kills, report)
	if report.Reconnects < report.Players {
		t.Errorf("only %d reconnections", report.Reconnects)
	}

	_, err := launch(t, *gameName, "--data", dir, "--listen", strings.TrimPrefix(server.url, "http://"))
	if err == nil || !strings.Contains(err.Error(), "exit status 1") || !strings.Contains(err.Error(), "another server is using this data folder") {
		t.Errorf("a second server: %v", err)
	}
	must(t, server.Process.Signal(syscall.SIGTERM))
	must(t, server.Wait())
}

func TestLoadReportsAServerThatForgets(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := startForRestarts(t, "tally", "--data", dir)
	run := startLoad(t, "tally", 1, 1, server.url)
	run.until("a result", func() bool { return run.Results.Load() > 0 })
	must(t, server.Process.Signal(syscall.SIGTERM))
	must(t, server.Wait())
	must(t, os.Rename(dir, filepath.Join(t.TempDir(), "lost")))
	start(t, "tally", "--data", dir, "--listen", strings.TrimPrefix(server.url, "http://"))
	<-run.done
	if r := run.report; r.OK || r.LostSeats != 1 || r.ReplaysVerified != 0 || !strings.Contains(strings.Join(r.Failures, "\n"), "404") {
		t.Errorf("%+v", r)
	}
}

// startCluster gives three nodes on one NATS server, and a load with a room on each.
func startCluster(t *testing.T) ([]*process, *running) {
	nats := natstest.Start(t)
	var nodes []*process
	var urls []string
	for range 3 {
		node := startForRestarts(t, *gameName, "--nats", nats, "--data", t.TempDir())
		nodes, urls = append(nodes, node), append(urls, node.url)
	}
	run := startLoad(t, *gameName, 3, 3, urls...)
	run.untilAllRace()
	// Long enough for the journals to hold frames.
	time.Sleep(1100 * time.Millisecond)
	return nodes, run
}

func (r *running) untilRoomsAreOn(nodes ...*process) {
	r.t.Helper()
	r.until("the rooms to move", func() bool {
		var rooms float64
		for _, node := range nodes {
			rooms += node.scrape(r.t)["retick_rooms"]
		}
		time.Sleep(100 * time.Millisecond)
		return int64(rooms) == r.rooms
	})
}

// The time that the takeover took is logged, as the longest gap.
func TestAKilledNodesMatchesGoOnElsewhere(t *testing.T) {
	t.Parallel()
	nodes, run := startCluster(t)
	nodes[0].kill(t)
	run.untilRoomsAreOn(nodes[1:]...)
	report := run.finish()
	t.Logf("%+v", report)
	if report.Reconnects == 0 {
		t.Error("the killed node had no players")
	}
}

func TestAFrozenNodeDoesNoHarmWhenItResumes(t *testing.T) {
	t.Parallel()
	nodes, run := startCluster(t)
	must(t, nodes[0].Process.Signal(syscall.SIGSTOP))
	run.untilRoomsAreOn(nodes[1:]...)
	must(t, nodes[0].Process.Signal(syscall.SIGCONT))
	// The count is one too high until the node has let go of the room that it thought it had.
	run.untilRoomsAreOn(nodes...)
	t.Logf("%+v", run.finish())
	nodes[0].kill(t)
	if !strings.Contains(nodes[0].log.String(), "taken over by another server") {
		t.Error("the frozen node never learned that it had lost its room")
	}
}
