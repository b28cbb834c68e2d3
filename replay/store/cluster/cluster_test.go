package cluster

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"
	"time"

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

func TestASilentNodeLosesItsRoomsAndCannotWrite(t *testing.T) {
	ctx, options := t.Context(), Options{URL: natstest.Start(t), Node: "node", Lease: 200 * time.Millisecond}
	frozen, other := open(t, options), open(t, options)
	stale, err := frozen.Create(ctx, "ABCD")
	if err != nil {
		t.Fatal(err)
	}
	if err := stale.Append(ctx, "race", []byte("before ")); err != nil {
		t.Fatal(err)
	}
	frozen.stopBeating()

	fresh, err := other.Claim(ctx, "ABCD")
	for errors.As(err, new(*store.HeldError)) {
		time.Sleep(20 * time.Millisecond)
		fresh, err = other.Claim(ctx, "ABCD")
	}
	if err != nil {
		t.Fatal(err)
	}
	// In order, since Delete also releases the lease.
	for i, err := range []error{
		stale.Check(ctx), stale.Append(ctx, "race", []byte("stale")), stale.Append(ctx, "new", nil), stale.Replace(ctx, store.Record, nil),
		stale.SetAside(ctx, "race"), stale.Publish(ctx, "race", nil), stale.Delete(ctx),
	} {
		if !errors.Is(err, store.ErrLeaseLost) {
			t.Errorf("stale call %d: %v", i, err)
		}
	}
	if err := fresh.Append(ctx, "race", []byte("after")); err != nil {
		t.Fatal(err)
	}
	if journal, err := fresh.Read(ctx, "race"); string(journal) != "before after" {
		t.Errorf("journal %q, error %v", journal, err)
	}
	if _, err := other.Replay(ctx, "race"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("the stale node published a replay: %v", err)
	}
}

func TestAfterAnOutageNoRoomIsTakenUntilItsNodeHasHadTimeToBeat(t *testing.T) {
	ctx, options := t.Context(), Options{URL: natstest.Start(t), Node: "node", Lease: time.Minute}
	holder, other := open(t, options), open(t, options)
	if _, err := holder.Create(ctx, "ABCD"); err != nil {
		t.Fatal(err)
	}
	// An outage leaves no node's key, and every node's last beat long past.
	holder.stopBeating()
	other.stopBeating()
	other.lastBeat = time.Now().Add(-time.Hour)
	if err := holder.nodes.Delete(ctx, holder.id); err != nil {
		t.Fatal(err)
	}
	for _, when := range []string{"before", "after"} {
		if _, err := other.Claim(ctx, "ABCD"); !errors.As(err, new(*store.HeldError)) {
			t.Fatalf("claiming %s the first beat: %v", when, err)
		}
		if err := other.beat(ctx); err != nil {
			t.Fatal(err)
		}
	}
	other.steadyFrom = other.steadyFrom.Add(-options.Lease)
	if _, err := other.Claim(ctx, "ABCD"); err != nil {
		t.Fatalf("claiming a lease later: %v", err)
	}
}

func TestANodeThatNamesNoReplicasChangesNoStream(t *testing.T) {
	ctx, options := t.Context(), Options{URL: natstest.Start(t), Node: "node"}
	first := open(t, options)
	config := first.files.CachedInfo().Config
	config.Description = "the operator's"
	if _, err := first.js.UpdateStream(ctx, config); err != nil {
		t.Fatal(err)
	}
	if got := open(t, options).files.CachedInfo().Config; got.Description != config.Description {
		t.Errorf("the stream was set up anew: %+v", got)
	}
}

func TestAMalformedURLDoesNotShowItsPassword(t *testing.T) {
	_, err := Open(t.Context(), Options{URL: "nats://user:secret/word@127.0.0.1:1", Node: "node"})
	if err == nil || strings.Contains(err.Error(), "secret") || !strings.Contains(err.Error(), "percent-encoded") {
		t.Errorf("got %v", err)
	}
}

func TestErrorsSayThatNATSIsDown(t *testing.T) {
	ctx := t.Context()
	var s *Store
	var held store.Lease
	// The server lasts as long as the subtest.
	t.Run("up", func(t *testing.T) {
		var err error
		if s, err = Open(ctx, Options{URL: natstest.Start(t), Node: "node"}); err == nil {
			held, err = s.Create(ctx, "ABCD")
		}
		if err != nil {
			t.Fatal(err)
		}
	})
	if held == nil {
		return
	}
	defer s.Close()
	for s.conn.IsConnected() {
		time.Sleep(10 * time.Millisecond)
	}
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

func TestALostAcknowledgementNeitherLosesTheLeaseNorRepeatsTheWrite(t *testing.T) {
	ctx := t.Context()
	held, err := open(t, Options{URL: natstest.Start(t), Node: "a"}).Create(ctx, "ABCD")
	if err != nil {
		t.Fatal(err)
	}
	l := held.(*lease)
	unacknowledged := *l
	err = l.Append(ctx, "race", []byte("once "))
	*l = unacknowledged
	err = errors.Join(err, l.Append(ctx, "race", []byte("once ")))
	l.sequence = unacknowledged.sequence
	err = errors.Join(err, l.Append(ctx, "race", []byte("more")))
	if journal, _ := l.Read(ctx, "race"); err != nil || string(journal) != "once more" {
		t.Fatalf("journal %q, error %v", journal, err)
	}
}
