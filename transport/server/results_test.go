package server_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay/store/cluster/testdata/natssim"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/server"
)

var webhookSecret = "whsec_" + base64.StdEncoding.EncodeToString(ticketSecret)

func scriptPicks(t *testing.T, s script) []byte {
	picks, err := wire.Marshal(&s)
	must(t, err)
	return picks
}

// backend takes results, through a hook or as a webhook's transport.
type backend struct {
	down  atomic.Bool
	tries atomic.Int32

	mu     sync.Mutex
	taken  []room.Finished
	bodies []string
}

func (b *backend) take(_ context.Context, f room.Finished) error {
	if b.tries.Add(1); b.down.Load() {
		return errors.New("connection refused")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.taken = append(b.taken, f)
	return nil
}

func (b *backend) RoundTrip(r *http.Request) (*http.Response, error) {
	body, _ := io.ReadAll(r.Body)
	verifier, _ := standardwebhooks.NewWebhook(webhookSecret)
	var event struct{ Data room.Finished }
	if err := errors.Join(verifier.Verify(body, r.Header), json.Unmarshal(body, &event)); err != nil || event.Data.ID != r.Header.Get("webhook-id") {
		return &http.Response{StatusCode: http.StatusBadRequest, Body: http.NoBody}, nil
	}
	if err := b.take(r.Context(), event.Data); err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.bodies = append(b.bodies, string(body))
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, nil
}

func (b *backend) asWebhook(config *server.Config) {
	config.Webhook = &server.Webhook{URL: "http://backend.test/results?key=s3cret", Secret: webhookSecret, Transport: b}
}

func (b *backend) results() []room.Finished {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.taken)
}

func (b *backend) has(count int) func() bool { return func() bool { return len(b.results()) >= count } }

func filesIn(t *testing.T, dir string) []os.DirEntry {
	entries, err := os.ReadDir(dir)
	must(t, err)
	return entries
}

// finishAlone plays a short match, leaves, and returns its replay's id.
func (v *virtualRig) finishAlone() string {
	player := v.play(v.dial(), script{Ticks: 10})
	id := v.result(player).Replay
	player.Leave()
	return id
}

func TestAWebhookThatIsDownForAnHourGetsEveryResult(t *testing.T) {
	var webhook, hook backend
	inVirtualTime(t, func(c *server.Config) { webhook.asWebhook(c); c.OnResult = hook.take }, func(t *testing.T, v *virtualRig) {
		webhook.down.Store(true)
		replays := []string{v.finishAlone(), v.finishAlone(), v.finishAlone()}
		time.Sleep(time.Hour)
		if tries := webhook.tries.Load(); tries < 3*30 || tries > 3*70 || !v.hasMetric("retick_results_waiting 3") || !v.hasMetric("retick_rooms 0") {
			t.Errorf("after %d tries the results are not waiting, or their rooms are", tries)
		}
		if lines := v.timesLogged("the webhook did not take a result"); lines < 10 || lines > 61 || v.logged("s3cret") {
			t.Errorf("the log has %d lines of it, or the URL", lines)
		}
		webhook.down.Store(false)
		time.Sleep(2 * time.Minute)
		for _, b := range []*backend{&webhook, &hook} {
			got := map[string]string{}
			for _, f := range b.results() {
				got[f.ID] = f.Replay
			}
			if len(b.results()) != 3 || !slices.Equal(slices.Sorted(maps.Values(got)), slices.Sorted(slices.Values(replays))) {
				t.Errorf("got %v, want %v", b.results(), replays)
			}
		}
		if left := filesIn(t, filepath.Join(v.dir, "rooms")); len(left) > 0 {
			t.Errorf("the store still has %v", left)
		}
	})
}

func TestAResultThatIsNeverTakenIsSetAside(t *testing.T) {
	var b backend
	b.down.Store(true)
	inVirtualTime(t, b.asWebhook, func(t *testing.T, v *virtualRig) {
		replay := v.finishAlone()
		time.Sleep(73 * time.Hour)
		v.wantLogged("has not taken a result in three days")
		aside := filesIn(t, filepath.Join(v.dir, "aside"))
		body, err := os.ReadFile(filepath.Join(v.dir, "aside", aside[0].Name()))
		if must(t, err); !json.Valid(body) || !strings.Contains(string(body), replay) || !v.hasMetric("retick_results_waiting 0") {
			t.Errorf("what was set aside is %q", body)
		}
	})
}

func TestAResultHookThatHangsOrPanicsIsCalledAgain(t *testing.T) {
	var b backend
	var calls atomic.Int32
	hook := func(ctx context.Context, f room.Finished) error {
		switch calls.Add(1) {
		case 1:
			time.Sleep(50 * time.Second)
			return nil
		case 2:
			panic("a fault in the hook")
		}
		return b.take(ctx, f)
	}
	inVirtualTime(t, func(c *server.Config) { c.OnResult = hook }, func(t *testing.T, v *virtualRig) {
		player := v.play(v.dial(), script{Ticks: 10})
		v.result(player)
		began := time.Now()
		player.SetPicks(scriptPicks(t, script{Ticks: endless}))
		player.Start()
		v.untilTick(player, 120)
		if took := time.Since(began); took > 5*time.Second {
			t.Errorf("two seconds of the next match took %v", took)
		}
		v.until("the result", b.has(1))
		v.wantLogged("the result hook did not answer within 10s")
		v.wantLogged("a panic in the result hook")
	})
}

func TestAMatchThatHangsOrPanicsIsReportedAsAFault(t *testing.T) {
	for name, s := range map[string]script{"hang": {Ticks: 90, Step: hang, At: 30}, "panic": {Ticks: 90, Step: panics, At: 30}, "results": {Ticks: 30, Results: panics}} {
		var b backend
		t.Run(name, func(t *testing.T) {
			inVirtualTime(t, func(c *server.Config) { withTickets()(c); c.OnResult = b.take }, func(t *testing.T, v *virtualRig) {
				player := v.enter(play.Config{Credential: holding(ticket(t, "ada", nil)), Picks: scriptPicks(t, s)})
				player.Start()
				v.wantFault(player)
				v.until("the report", b.has(1))
				if f := b.results()[0]; f.Ending != room.EndedByFault || f.Seats[0].Identity != "ada" {
					t.Errorf("got %+v", f)
				}
			})
		})
	}
}

func TestAFullDiskHoldsNoResultBack(t *testing.T) {
	t.Parallel()
	var full atomic.Bool
	onAFolder(t, 0, func(work, _ string) error {
		if full.Load() && work != "Read" {
			return syscall.ENOSPC
		}
		return nil
	}, func(f *fleet, n *node, _ string) {
		ada := f.join(n, "", time.Second)
		full.Store(true)
		ada.Start()
		f.until("the result", time.Minute, f.backend.has(1))
		f.pass(time.Minute)
		if got := len(f.backend.results()); got != 1 {
			f.t.Errorf("the result came %d times", got)
		}
	})
}

func TestADeadNodesResultsAreDeliveredByAnother(t *testing.T) {
	t.Parallel()
	inSimulation(t, 2, func(f *fleet) {
		f.onSimulated(natssim.New(1, 1), true)
		f.boot()
		f.backend.down.Store(true)
		ada := f.join(f.nodes[0], "", time.Second)
		ada.Start()
		ada.untilSaved()
		ada.Leave()
		f.pass(10 * time.Second)
		f.nodes[0].kill()
		f.pass(time.Second)
		f.backend.down.Store(false)
		f.until("the result", time.Minute, f.backend.has(1))
		f.pass(10 * time.Minute)
		if got := f.backend.results(); len(got) != 1 || got[0].Replay != ada.View().Result().Replay {
			f.t.Errorf("got %+v", got)
		}
	})
}

func TestARoomThatIsSetAsideKeepsItsResultsUntilTheOutboxHasThem(t *testing.T) {
	var b backend
	b.down.Store(true)
	refuseResults := func(work, code string) error {
		if b.down.Load() && work == "Replace" && strings.HasPrefix(code, "result") {
			return syscall.ENOSPC
		}
		return nil
	}
	inVirtualTime(t, func(c *server.Config) { c.OnResult, c.Store = b.take, hookedStore{c.Store, refuseResults} }, func(t *testing.T, v *virtualRig) {
		player := v.play(v.dial(), script{Ticks: 10})
		v.result(player)
		player.SetPicks(scriptPicks(t, script{Ticks: 90, Step: hang, At: 30}))
		player.Start()
		v.wantFault(player)
		time.Sleep(10 * time.Minute)
		b.down.Store(false)
		time.Sleep(time.Minute)
		endings := map[room.Ending]bool{}
		for _, f := range b.results() {
			endings[f.Ending] = true
		}
		if !endings[room.EndedByRules] || !endings[room.EndedByFault] {
			t.Errorf("got %+v", b.results())
		}
		if left := filesIn(t, filepath.Join(v.dir, "rooms")); len(left) > 0 {
			t.Errorf("the store still has %v", left)
		}
	})
}

func TestACopyOfARoomThatNobodyCameToDoesNotHideTheResult(t *testing.T) {
	inOutage(t, 13*time.Minute, func(t *testing.T, o outage) {
		heal := o.a.isolate()
		o.until("the other copy's report", 12*time.Minute, o.backend.has(1))
		heal()
		o.wantUnbroken()
		o.until("the result", time.Minute, o.backend.has(2))
		first, second := o.backend.results()[0], o.backend.results()[1]
		if first.Ending != room.EndedByLeaving || second.Ending != room.EndedByRules || first.ID == second.ID || first.Match != second.Match {
			t.Errorf("got %s as %s of %s, and then %s as %s of %s", first.Ending, first.ID, first.Match, second.Ending, second.ID, second.Match)
		}
	})
}

func TestResultsPastAnOutboxsLimitWaitInTheStore(t *testing.T) {
	t.Parallel()
	inSimulation(t, 1, func(f *fleet) {
		f.onSimulated(natssim.New(1, 1), false)
		f.boot()
		f.backend.down.Store(true)
		const results = 10_020
		s := f.nodes[0].life.Load().serving.Load().Server
		var posting sync.WaitGroup
		for i := range results {
			posting.Go(func() {
				if err := s.Post(f.t.Context(), room.Finished{ID: fmt.Sprintf("%026d", i), EndedAt: time.Now().UnixMilli()}); err != nil {
					f.t.Error(err)
				}
			})
		}
		posting.Wait()
		if !(&rig{Server: s}).hasMetric("retick_results_waiting 10000") {
			f.t.Error("the outbox is not at its limit")
		}
		f.backend.down.Store(false)
		time.Sleep(5 * time.Minute)
		ids := map[string]bool{}
		for _, result := range f.backend.results() {
			ids[result.ID] = true
		}
		if got := len(f.backend.results()); got != results || len(ids) != results {
			f.t.Errorf("%d results came, with %d ids", got, len(ids))
		}
	})
}

func TestABadWebhookOrKeyIsRefusedAtTheStart(t *testing.T) {
	t.Parallel()
	sockets, err := server.Listen("localhost:0")
	must(t, err)
	defer sockets.Close()
	for want, config := range map[string]server.Config{
		"needs a URL":    {Webhook: &server.Webhook{URL: "backend/results", Secret: webhookSecret}},
		"needs a secret": {Webhook: &server.Webhook{URL: "http://backend.test", Secret: "c2hvcnQ="}},
		"needs 32":       {APIKey: "short"},
	} {
		config.Rules, config.Store = harmless.Rules, hookedStore{}
		if _, err := server.New(sockets, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
