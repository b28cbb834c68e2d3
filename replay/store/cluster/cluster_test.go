package cluster

import (
	"context"
	"errors"
	"log"
	"testing"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/natstest"
)

func ExampleOpen() {
	shared, err := Open(context.Background(), Options{URL: "nats://127.0.0.1:4222", Node: "https://a.race.example.com"})
	if err != nil {
		log.Fatal(err)
	}
	_ = shared.Close()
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
