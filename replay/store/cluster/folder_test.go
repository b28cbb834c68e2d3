package cluster

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
)

var quiet = slog.New(slog.DiscardHandler)

func hasReplay(t *testing.T, s store.Store, id, want string) func() error {
	return func() error {
		data, err := s.Replay(t.Context(), id)
		if string(data) != want {
			return fmt.Errorf("replay %s is %q: %w", id, data, err)
		}
		return nil
	}
}

func TestADataFolderGoesIntoNATSWithItsRoomsAndItsReplaysAges(t *testing.T) {
	ctx, dir, url := t.Context(), t.TempDir(), natstest.Start(t)
	folder, err := store.OpenFolder(dir)
	must(t, err)
	room, err := folder.Create(ctx, "BCDF")
	must(t, err)
	old := filepath.Join(dir, "replays", "old.rtk")
	must(t, errors.Join(
		room.Replace(ctx, store.Record, []byte("record")), room.Append(ctx, "race", []byte("journal")),
		folder.PutReplay(ctx, "old", []byte("an old race")), folder.PutReplay(ctx, "new", []byte("a new race")),
		os.Chtimes(old, time.Time{}, time.Now().Add(-48*time.Hour)), folder.Close(),
	))

	first, other := open(t, Options{URL: url, Node: "a"}), open(t, Options{URL: url, Node: "b"})
	must(t, first.UseFolder(ctx, dir, quiet))
	must(t, hasReplay(t, first, "old", "an old race")())
	eventually(t, hasReplay(t, other, "old", "an old race"))
	eventually(t, hasReplay(t, other, "new", "a new race"))
	room, err = first.Claim(ctx, "BCDF")
	must(t, err)
	for name, want := range map[string]string{store.Record: "record", "race": "journal"} {
		if data, err := room.Read(ctx, name); string(data) != want {
			t.Errorf("%s is %q: %v", name, data, err)
		}
	}
	for _, name := range []string{"rooms", "aside"} {
		if left, err := os.ReadDir(filepath.Join(dir, name)); err != nil || len(left) > 0 {
			t.Errorf("left in %s: %v, %v", name, left, err)
		}
	}

	if deleted, err := other.Prune(ctx, time.Now().Add(-24*time.Hour)); deleted != 1 || err != nil {
		t.Errorf("pruned %d: %v", deleted, err)
	}
	if _, err := first.Replay(ctx, "old"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("the copy of a replay that was pruned is still served: %v", err)
	}
	_, err = first.Prune(ctx, time.Time{})
	if _, missing := os.Stat(old); err != nil || missing == nil {
		t.Errorf("the copy is still there: %v", err)
	}
	must(t, hasReplay(t, other, "new", "a new race")())
}

func TestARoomOfAFolderDoesNotReplaceOneWithTheSameCode(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	folder, err := store.OpenFolder(dir)
	must(t, err)
	s := open(t, Options{URL: natstest.Start(t), Node: "a"})
	for record, where := range map[string]store.Store{"the folder's": folder, "the cluster's": s} {
		room, err := where.Create(ctx, "BCDF")
		must(t, err)
		must(t, room.Replace(ctx, store.Record, []byte(record)))
		room.Release()
	}
	must(t, errors.Join(folder.Close(), s.UseFolder(ctx, dir, quiet)))
	room, err := s.Claim(ctx, "BCDF")
	must(t, err)
	shared, _ := room.Read(ctx, store.Record)
	kept, _ := os.ReadFile(filepath.Join(dir, "rooms", "BCDF", store.Record))
	if string(shared) != "the cluster's" || string(kept) != "the folder's" {
		t.Errorf("NATS has %q, and the folder %q", shared, kept)
	}
}

func TestAReplayIsNotCalledStoredUntilItsCopyIs(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	s := open(t, Options{URL: natstest.Start(t), Node: "a"})
	must(t, errors.Join(s.UseFolder(ctx, dir, quiet), os.Remove(filepath.Join(dir, "tmp"))))
	if s.PutReplay(ctx, "race", []byte("a race")) == nil {
		t.Error("a replay with no copy was called stored")
	}
	must(t, errors.Join(os.Mkdir(filepath.Join(dir, "tmp"), 0o700), s.PutReplay(ctx, "race", []byte("a race"))))
	_, err := os.Stat(filepath.Join(dir, "replays", "race.rtk"))
	must(t, err)
}

func TestAReplayIsFoundByItsBytesFromAnyNode(t *testing.T) {
	ctx, url, data := t.Context(), natstest.Start(t), []byte("a race")
	a, b := open(t, Options{URL: url, Node: "a"}), open(t, Options{URL: url, Node: "b"})
	must(t, a.PutReplay(ctx, "race", data))
	stored := time.Now()
	if id, err := store.Finder(b).FindReplay(ctx, data); id != "race" || err != nil {
		t.Fatalf("found %q: %v", id, err)
	}
	if deleted, err := a.Prune(ctx, stored); deleted != 0 || err != nil {
		t.Errorf("finding it did not renew it: %d, %v", deleted, err)
	}
	replays, err := jetStream(t, url).ObjectStore(ctx, "retick-replays")
	must(t, err)
	must(t, replays.Delete(ctx, "race"))
	if id, err := b.FindReplay(ctx, data); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("a replay that was withdrawn was found as %q: %v", id, err)
	}
}
