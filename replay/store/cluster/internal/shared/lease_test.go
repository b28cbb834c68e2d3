package shared_test

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/testdata/natssim"
)

type node struct {
	store.Shared
	noCalls, noAnswers, unreachable atomic.Bool
}

// twoNodes runs a test in which node a holds room ABCD, with a journal.
func twoNodes(t *testing.T, test func(t *testing.T, nats *natssim.NATS, a, b *node, room store.SharedLease)) {
	synctest.Test(t, func(t *testing.T) {
		nats, nodes := natssim.New(1, 1), map[string]*node{"a": {}, "b": {}}
		for url, n := range nodes {
			var err error
			n.Shared, err = nats.Open(t.Context(), natssim.Node{
				URL: url, Disk: &natssim.Disk{},
				Way: func() natssim.Way { return natssim.Way{NoCalls: n.noCalls.Load(), NoAnswers: n.noAnswers.Load()} },
				Ask: func(_ context.Context, url, holder, code string) bool {
					return !nodes[url].unreachable.Load() && nodes[url].Holds(holder, code)
				},
			})
			must(t, err)
			must(t, n.UseFolder(t.Context(), "", slog.New(slog.DiscardHandler)))
			defer n.Close()
		}
		room, err := nodes["a"].Create(t.Context(), "ABCD")
		must(t, err)
		must(t, room.Append(t.Context(), "race", []byte("once ")))
		test(t, nats, nodes["a"], nodes["b"], room.(store.SharedLease))
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantHeld(t *testing.T, by string, claimant *node) {
	t.Helper()
	_, err := claimant.Claim(t.Context(), "ABCD")
	if held, ok := errors.AsType[*store.HeldError](err); !ok || held.Node != by {
		t.Fatalf("got %v, want the room to be held by %q", err, by)
	}
}

func TestANodeThatHasOnlyLostTheStoreKeepsItsRooms(t *testing.T) {
	twoNodes(t, func(t *testing.T, _ *natssim.NATS, a, b *node, _ store.SharedLease) {
		a.noCalls.Store(true)
		time.Sleep(time.Minute)
		wantHeld(t, "a", b)
		a.unreachable.Store(true)
		_, err := b.Claim(t.Context(), "ABCD")
		must(t, err)
	})
}

func TestAfterAnOutageNoRoomIsTakenUntilItsNodeHasHadTimeToBeat(t *testing.T) {
	twoNodes(t, func(t *testing.T, nats *natssim.NATS, a, b *node, _ store.SharedLease) {
		a.noCalls.Store(true)
		a.unreachable.Store(true)
		heal := nats.Kill(0)
		time.Sleep(time.Minute)
		heal()
		wantHeld(t, "", b)
		time.Sleep(1500 * time.Millisecond)
		wantHeld(t, "", b)
		time.Sleep(3 * time.Second)
		_, err := b.Claim(t.Context(), "ABCD")
		must(t, err)
	})
}

func TestALostAcknowledgementNeitherLosesTheLeaseNorRepeatsTheWrite(t *testing.T) {
	twoNodes(t, func(t *testing.T, _ *natssim.NATS, a, _ *node, room store.SharedLease) {
		a.noAnswers.Store(true)
		time.AfterFunc(3*time.Second, func() { a.noAnswers.Store(false) })
		must(t, room.Append(t.Context(), "race", []byte("and ")))
		must(t, room.Append(t.Context(), "race", []byte("more")))
		if journal, err := room.Read(t.Context(), "race"); string(journal) != "once and more" {
			t.Errorf("journal %q, error %v", journal, err)
		}
	})
}

func TestAPowerCutLeavesNoGapInAJournalAndLosesNoReplay(t *testing.T) {
	twoNodes(t, func(t *testing.T, nats *natssim.NATS, a, b *node, room store.SharedLease) {
		ctx := t.Context()
		nats.Sync()
		must(t, room.Append(ctx, "race", []byte("lost ")))
		must(t, a.PutReplay(ctx, "earlier", []byte("a race")))
		heal := nats.Kill(0)
		nats.CutPower()
		time.Sleep(10 * time.Second)
		heal()
		for _, err := range []error{room.Check(ctx), room.Append(ctx, "race", []byte("more"))} {
			if !errors.Is(err, store.ErrLeaseLost) {
				t.Errorf("got %v", err)
			}
		}
		must(t, room.Regain(ctx, func([]byte) bool { return false }))
		time.Sleep(5 * time.Second)
		_, err := b.Replay(ctx, "earlier")
		must(t, err)
	})
}

func TestARoomIsNotCalledMissingWhileItsNodeMayStillStoreItAgain(t *testing.T) {
	twoNodes(t, func(t *testing.T, nats *natssim.NATS, _, b *node, _ store.SharedLease) {
		nats.Empty()
		time.Sleep(5 * time.Second)
		wantHeld(t, "", b)
		time.Sleep(time.Minute)
		if _, err := b.Claim(t.Context(), "ABCD"); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("got %v", err)
		}
	})
}
