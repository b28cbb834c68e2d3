//go:build unix

package load_test

import (
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
)

func TestAServerThatIsGivenNATSKeepsItsRoomsAndLinks(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	server := startForRestarts(t, "tally", "--data", dir)
	run := startLoad(t, "tally", 2, 2, server.url)
	run.until("some results", func() bool { return run.Results.Load() >= 2 })
	run.untilAllRace()
	must(t, server.Process.Signal(syscall.SIGTERM))
	must(t, server.Wait())
	start(t, "tally", "--data", dir, "--listen", strings.TrimPrefix(server.url, "http://"), "--nats", natstest.Start(t))
	before := run.Results.Load()
	run.until("more results", func() bool { return run.Results.Load() >= before+2 })
	run.finish()
}

// Each server is frozen in turn, so one of them is the node's own and one is each stream's leader.
func TestRacesOutlastEachNATSServerBeingFrozen(t *testing.T) {
	if *gameName != "race" {
		t.Skip("it takes over a minute; pass -game race")
	}
	servers := natstest.StartCluster(t, 3)
	var addresses []string
	for server := range servers.Servers() {
		addresses = append(addresses, servers.Address(server))
	}
	node := start(t, *gameName, "--nats", strings.Join(addresses, ","), "--data", t.TempDir(), "--listen", "0")
	run := startLoad(t, *gameName, 2, 2, node.url)
	run.untilAllRace()
	for server := range servers.Servers() {
		thaw := servers.Freeze(server)
		t.Logf("with server %d frozen, the node was last unready after %v", server, node.lastUnready(t, 20*time.Second))
		thaw()
		time.Sleep(5 * time.Second)
	}
	if report := run.finish(); report.Reconnects > 0 {
		t.Errorf("%+v", report)
	} else {
		t.Logf("%+v", report)
	}
}

// lastUnready watches /readyz for a while, at the end of which it must be passing.
func (p *process) lastUnready(t *testing.T, watch time.Duration) (last time.Duration) {
	for start, ready := time.Now(), false; !ready || time.Since(start) < watch; time.Sleep(100 * time.Millisecond) {
		response, err := http.Get(p.url + "/readyz")
		must(t, err)
		must(t, response.Body.Close())
		if ready = response.StatusCode == http.StatusOK; !ready {
			if last = time.Since(start); last > watch {
				t.Fatalf("the node is still unready after %v", last)
			}
		}
	}
	return last
}
