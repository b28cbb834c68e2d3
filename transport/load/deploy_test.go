package load_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/load"
	"github.com/retick/retick/transport/server"
)

// deployedNode is one build's server, whose port is open before it starts.
type deployedNode struct {
	*server.Server
	sockets    *server.Sockets
	url, build string
	rules      *core.Rules
	pages      fstest.MapFS
	stop       func() error
}

func newDeployedNode(t *testing.T, name string, rules *core.Rules) *deployedNode {
	n := &deployedNode{rules: rules, pages: fstest.MapFS{"index.html": {Data: []byte(name + " page")}, builds.RulesFile: {Data: []byte(name)}}}
	var idErr, listenErr error
	n.build, idErr = builds.IDOf(n.pages)
	n.sockets, listenErr = server.Listen("localhost:0")
	if err := errors.Join(idErr, listenErr); err != nil {
		t.Fatal(err)
	}
	n.url = "http://" + n.sockets.Host()
	return n
}

func (n *deployedNode) start(t *testing.T, nats string) {
	shared, err := cluster.Open(t.Context(), cluster.Options{URL: nats, Node: n.url, Lease: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	log := slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	if n.Server, err = server.New(n.sockets, server.Config{Rules: n.rules, Pages: n.pages, Store: shared, NodeURL: n.url, Log: log}); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan error, 1)
	go func() { stopped <- errors.Join(n.Run(ctx), shared.Close()) }()
	n.stop = sync.OnceValue(func() error {
		cancel()
		return <-stopped
	})
	t.Cleanup(func() { _ = n.stop() })
}

func textAt(t *testing.T, url string) string {
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func TestARollingDeployOfChangedRulesLosesNothing(t *testing.T) {
	t.Parallel()
	const rooms = 4
	nats, old, next := natstest.Start(t), newDeployedNode(t, "old", tally.Game.Rules), newDeployedNode(t, "new", tally.Changed.Rules)
	old.start(t, nats)
	next.start(t, nats)
	until := func(what string, holds func() bool) {
		t.Helper()
		for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
			if time.Since(began) > 2*time.Minute {
				t.Fatalf("still waiting for %s", what)
			}
		}
	}
	ctx, finish := context.WithCancel(t.Context())
	defer finish()
	live, done := &load.Live{}, make(chan load.Report, 1)
	go func() {
		report, _ := load.Run(ctx, load.Config{
			Rules: old.rules, Builds: map[string]*core.Rules{old.build: old.rules, next.build: next.rules},
			Servers: []string{old.url, next.url}, Rooms: rooms, Players: 2, Transport: transport.WebSocket, Live: live,
		})
		done <- report
	}()
	until("every room to play", func() bool { return live.Playing.Load() == rooms })
	before := live.Results.Load()
	if err := old.Drain(t.Context()); err != nil {
		t.Fatal(err)
	}
	if ready, home := textAt(t, old.url+"/readyz"), textAt(t, old.url+"/"); ready != "draining\n" || !strings.HasPrefix(home, "new page") {
		t.Errorf("the drained server says %q, and gives the page %q", ready, home)
	}
	if err := old.stop(); err != nil {
		t.Error(err)
	}
	until("every room to play again", func() bool { return live.Playing.Load() == rooms && live.Results.Load() >= before+rooms })
	finish()
	report := <-done
	t.Logf("%+v", report)
	if !report.OK || report.LostSeats != 0 || report.Matches < 2*rooms || report.ReplaysVerified != report.Matches {
		t.Errorf("%+v", report)
	}
	if page := textAt(t, next.url+"/?build="+old.build); !strings.HasPrefix(page, "old page") {
		t.Errorf("the old build's page, from NATS: %q", page)
	}
}
