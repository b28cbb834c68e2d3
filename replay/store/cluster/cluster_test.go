package cluster

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
)

func ExampleOpen() {
	url, stop := natstest.Serve()
	defer stop()

	shared, err := Open(context.Background(), Options{URL: url, Node: "https://a.race.example.com", Lease: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	defer shared.Close()
	fmt.Println(shared.Nodes(context.Background()))
	// Output: [https://a.race.example.com] <nil>
}

func open(t *testing.T, options Options) *Store {
	t.Helper()
	s, err := Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestAHeldRoomNamesItsNode(t *testing.T) {
	url := natstest.Start(t)
	a, b := open(t, Options{URL: url, Node: "a", Lease: time.Minute}), open(t, Options{URL: url, Node: "b", Lease: time.Minute})
	if _, err := a.Create(t.Context(), "ABCD"); err != nil {
		t.Fatal(err)
	}
	_, err := b.Claim(t.Context(), "ABCD")
	if held, ok := errors.AsType[*store.HeldError](err); !ok || held.Node != "a" {
		t.Fatalf("got %v", err)
	}
	if nodes, err := b.Nodes(t.Context()); err != nil || len(nodes) != 2 {
		t.Fatalf("nodes %v, error %v", nodes, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// jetStream is an operator's own connection.
func jetStream(t *testing.T, url string) jetstream.JetStream {
	t.Helper()
	conn, err := nats.Connect(url)
	must(t, err)
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	must(t, err)
	return js
}

func TestANodeChangesNoStreamButForTheReplicasThatItNames(t *testing.T) {
	ctx, options := t.Context(), Options{URL: natstest.Start(t), Node: "node"}
	open(t, options)
	js := jetStream(t, options.URL)
	stream, err := js.Stream(ctx, "retick-journals")
	must(t, err)
	config := stream.CachedInfo().Config
	config.Description = "the operator's"
	_, err = js.UpdateStream(ctx, config)
	must(t, err)
	for options.Replicas = range 2 {
		open(t, options)
		if info, err := stream.Info(ctx); err != nil || info.Config.Description != config.Description {
			t.Errorf("the stream was set up anew: %+v, %v", info, err)
		}
	}
}

func TestATakeoverFencesTheRoomAndTheOldHolderCanWinItBack(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), natstest.Start(t)
	way := natstest.NewProxy(t, strings.TrimPrefix(url, "nats://"))
	options := Options{URL: way.Address, Node: "a", Lease: 500 * time.Millisecond}
	stale, err := open(t, options).Create(ctx, "ABCD")
	must(t, err)
	must(t, stale.Append(ctx, "race", []byte("before ")))
	heal := way.Cut(true, true)

	options.URL, options.Node = url, "b"
	other := open(t, options)
	var fresh store.Lease
	eventually(t, func() (err error) {
		fresh, err = other.Claim(ctx, "ABCD")
		return err
	})
	heal()
	for i, err := range []error{
		stale.Check(ctx), stale.Append(ctx, "race", []byte("stale")), stale.Append(ctx, "new", nil), stale.Replace(ctx, store.Record, nil),
		stale.SetAside(ctx, "race"), stale.Publish(ctx, "race", nil), stale.Delete(ctx),
		stale.(store.SharedLease).Regain(ctx, func([]byte) bool { return false }),
	} {
		if !errors.Is(err, store.ErrLeaseLost) {
			t.Errorf("stale call %d: %v", i, err)
		}
	}
	must(t, fresh.Append(ctx, "race", []byte("after")))
	must(t, fresh.Replace(ctx, store.Record, []byte("b's")))
	if journal, err := fresh.Read(ctx, "race"); string(journal) != "before after" {
		t.Errorf("journal %q, error %v", journal, err)
	}
	if _, err := other.Replay(ctx, "race"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("the stale node published a replay: %v", err)
	}

	must(t, stale.(store.SharedLease).Regain(ctx, func(record []byte) bool { return string(record) == "b's" }))
	must(t, stale.Append(ctx, "race", nil))
	if err := fresh.Append(ctx, "race", nil); !errors.Is(err, store.ErrLeaseLost) {
		t.Errorf("the node that lost the room could write: %v", err)
	}
}

// eventually returns how long it took for a call to succeed.
func eventually(t *testing.T, call func() error) time.Duration {
	t.Helper()
	for start := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		err := call()
		if err == nil {
			return time.Since(start)
		}
		if time.Since(start) > 90*time.Second {
			t.Fatal(err)
		}
	}
}

func TestErrorsSayThatNATSIsDown(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	way := natstest.NewProxy(t, strings.TrimPrefix(natstest.Start(t), "nats://"))
	s := open(t, Options{URL: way.Address, Node: "node"})
	held, err := s.Create(ctx, "ABCD")
	must(t, err)
	way.Sever()
	failure := func(_ any, err error) error { return err }
	for i, err := range []error{
		held.Append(ctx, "race", nil), s.PutReplay(ctx, "race", nil), failure(held.Read(ctx, "race")), failure(s.Replay(ctx, "race")),
		failure(s.Create(ctx, "BCDF")), failure(s.Claim(ctx, "BCDF")), failure(s.Unheld(ctx)), failure(s.Used(ctx)),
	} {
		if err == nil || err.Error() != "NATS is out of reach" {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func TestAMalformedURLDoesNotShowItsPassword(t *testing.T) {
	_, err := Open(t.Context(), Options{URL: "nats://user:secret/word@127.0.0.1:1", Node: "node"})
	if err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), "percent-encoded") {
		t.Errorf("got %v", err)
	}
}
