package store_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
)

func ExampleOpenFolder() {
	dir, _ := os.MkdirTemp("", "retick")
	defer func() { _ = os.RemoveAll(dir) }()
	ctx := context.Background()

	before, _ := store.OpenFolder(dir)
	room, _ := before.Create(ctx, "KQXZ")
	_ = room.Append(ctx, "race1", []byte("frames"))
	_ = before.Close()

	after, _ := store.OpenFolder(dir)
	defer func() { _ = after.Close() }()
	codes, _ := after.Unheld(ctx)
	room, _ = after.Claim(ctx, codes[0])
	journal, _ := room.Read(ctx, "race1")
	fmt.Println(codes, string(journal))
	// Output: [KQXZ] frames
}

// eachStore runs a test on both stores. Every call of open gives a new server's handle on the same data.
func eachStore(t *testing.T, test func(t *testing.T, open func() store.Store)) {
	opener := func(t *testing.T, open func() (store.Store, error)) func() store.Store {
		return func() store.Store {
			s, err := open()
			must(t, err)
			t.Cleanup(func() { _ = s.Close() })
			return s
		}
	}
	t.Run("folder", func(t *testing.T) {
		dir := t.TempDir()
		test(t, opener(t, func() (store.Store, error) { return store.OpenFolder(dir) }))
	})
	t.Run("cluster", func(t *testing.T) {
		options := cluster.Options{URL: natstest.Start(t), Node: "http://127.0.0.1:1", Lease: time.Minute}
		test(t, opener(t, func() (store.Store, error) { return cluster.Open(t.Context(), options) }))
	})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func wantFile(t *testing.T, read func(context.Context, string) ([]byte, error), name string, want []byte) {
	t.Helper()
	got, err := read(t.Context(), name)
	if err != nil || !bytes.Equal(got, want) {
		t.Fatalf("%s: got %d bytes %.20q and error %v, want %d bytes %.20q", name, len(got), got, err, len(want), want)
	}
}

func create(t *testing.T, s store.Store, code string) store.Lease {
	t.Helper()
	lease, err := s.Create(t.Context(), code)
	must(t, err)
	return lease
}

func TestRoomsOutliveTheirServer(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() store.Store) {
		ctx, first := t.Context(), open()
		old := create(t, first, "ABCD")
		must(t, old.Replace(ctx, store.Record, []byte("one")))
		must(t, old.Replace(ctx, store.Record, []byte("two")))
		large := bytes.Repeat([]byte("0123456789"), 250_000)
		must(t, old.Append(ctx, "race", []byte("torn")))
		must(t, old.Replace(ctx, "race", large))
		must(t, old.Append(ctx, "race", []byte("end")))
		if codes, err := first.Unheld(ctx); err != nil || len(codes) > 0 {
			t.Fatalf("unheld while held: %v, %v", codes, err)
		}
		must(t, first.Close())

		second := open()
		if codes, err := second.Unheld(ctx); err != nil || !slices.Equal(codes, []string{"ABCD"}) {
			t.Fatalf("unheld: %v, %v", codes, err)
		}
		lease, err := second.Claim(ctx, "ABCD")
		must(t, err)
		wantError(t, old.Append(ctx, "race", []byte("stale")), store.ErrLeaseLost)
		wantFile(t, lease.Read, store.Record, []byte("two"))
		wantFile(t, lease.Read, "race", append(large, "end"...))
	})
}

func TestACodeHasOneHolder(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() store.Store) {
		ctx, s := t.Context(), open()
		lease := create(t, s, "ABCD")
		must(t, lease.Replace(ctx, store.Record, []byte("record")))
		_, err := s.Create(ctx, "ABCD")
		wantError(t, err, store.ErrTaken)
		if _, err := s.Claim(ctx, "ABCD"); !errors.As(err, new(*store.HeldError)) {
			t.Fatalf("claiming a held room: %v", err)
		}
		lease.Release()
		wantError(t, lease.Check(ctx), store.ErrLeaseLost)
		lease, err = s.Claim(ctx, "ABCD")
		must(t, err)
		must(t, lease.Check(ctx))

		must(t, lease.Delete(ctx))
		_, err = s.Claim(ctx, "ABCD")
		wantError(t, err, store.ErrNotFound)
		_, err = create(t, s, "ABCD").Read(ctx, store.Record)
		wantError(t, err, store.ErrNotFound)
	})
}

func TestAPublishedReplayNeverChanges(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() store.Store) {
		ctx, s := t.Context(), open()
		lease := create(t, s, "ABCD")
		must(t, lease.Append(ctx, "race", []byte("journal")))
		must(t, lease.Publish(ctx, "race", []byte("replay")))
		must(t, lease.Publish(ctx, "race", []byte("other")))
		must(t, s.PutReplay(ctx, "race", []byte("another")))
		wantFile(t, s.Replay, "race", []byte("replay"))
		_, err := lease.Read(ctx, "race")
		wantError(t, err, store.ErrNotFound)
		must(t, lease.Append(ctx, "next", []byte("the lease lives on")))
	})
}

func TestPruneDeletesOldReplaysAndNothingSetAside(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() store.Store) {
		ctx, s := t.Context(), open()
		const size = 100_000
		lease := create(t, s, "ABCD")
		for _, name := range []string{"unreadable", "unfinished"} {
			must(t, lease.Append(ctx, name, make([]byte, size)))
		}
		must(t, lease.SetAside(ctx, "unreadable"))
		_, err := lease.Read(ctx, "unreadable")
		wantError(t, err, store.ErrNotFound)
		must(t, lease.Delete(ctx))
		must(t, s.PutReplay(ctx, "race", make([]byte, size)))

		for _, step := range []struct {
			cutoff        time.Time
			deleted, kept int
		}{{time.Time{}, 0, 3}, {time.Now().Add(-time.Hour), 0, 3}, {time.Now().Add(time.Hour), 1, 2}} {
			deleted, err := s.Prune(ctx, step.cutoff)
			must(t, err)
			used, err := s.Used(ctx)
			if err != nil || deleted != step.deleted || used/size != int64(step.kept) {
				t.Fatalf("%+v: deleted %d, %d bytes used, error %v", step, deleted, used, err)
			}
		}
	})
}

func TestNamesCannotLeaveTheStore(t *testing.T) {
	eachStore(t, func(t *testing.T, open func() store.Store) {
		ctx, s := t.Context(), open()
		lease := create(t, s, "ABCD")
		for _, name := range []string{"", "..", "../lock", "a.b", "*", ">", "a b", "é", string(make([]byte, 100))} {
			_, err := s.Replay(ctx, name)
			wantError(t, err, store.ErrNotFound)
			_, err = s.Claim(ctx, name)
			wantError(t, err, store.ErrNotFound)
			wantError(t, lease.Append(ctx, name, nil), store.ErrNotFound)
			wantError(t, s.PutReplay(ctx, name, nil), store.ErrNotFound)
		}
	})
}

func TestAFolderTakesOneServer(t *testing.T) {
	dir := t.TempDir()
	first, err := store.OpenFolder(dir)
	must(t, err)
	_, err = store.OpenFolder(dir)
	wantError(t, err, store.ErrLocked)
	must(t, first.Close())

	torn, foreign := filepath.Join(dir, "tmp", "retick-1.partial"), filepath.Join(dir, "tmp", "notes.txt")
	must(t, errors.Join(os.WriteFile(torn, nil, 0o600), os.WriteFile(foreign, nil, 0o600)))
	second, err := store.OpenFolder(dir)
	must(t, err)
	must(t, second.Close())
	_, err = os.Stat(torn)
	wantError(t, err, os.ErrNotExist)
	_, err = os.Stat(foreign)
	must(t, err)
}

func TestAFolderThatThisUserMayNotWriteIsRefusedAtOnce(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("permission bits bind neither root nor Windows")
	}
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "replays"), 0o500); err != nil {
		t.Fatal(err)
	}
	if _, err := store.OpenFolder(dir); !strings.Contains(fmt.Sprint(err), "its replays folder is one that this user may not write to") {
		t.Errorf("got %v", err)
	}
}
