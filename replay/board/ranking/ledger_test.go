package ranking

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
)

const oval = "r1-oval"

type fullStore interface {
	store.Store
	store.Boards
	store.Finder
}

// node is one server's boards.
type node struct {
	*Ledger
	t        *testing.T
	replays  fullStore
	troubles []error
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newNode(t *testing.T, s fullStore) *node {
	n := &node{t: t, replays: s}
	n.Ledger = New(s, func(err error) { n.troubles = append(n.troubles, err) })
	return n
}

func openFolder(t *testing.T, dir string) *store.Folder {
	folder, err := store.OpenFolder(dir)
	must(t, err)
	t.Cleanup(func() { _ = folder.Close() })
	return folder
}

func openCluster(t *testing.T, url, dir string) *cluster.Store {
	shared, err := cluster.Open(t.Context(), cluster.Options{URL: url, Node: "node", Lease: time.Minute})
	must(t, err)
	t.Cleanup(func() { _ = shared.Close() })
	must(t, shared.UseFolder(t.Context(), dir, slog.New(slog.DiscardHandler)))
	return shared
}

// eachStore gives a test two processes' ledgers of the same data.
func eachStore(t *testing.T, test func(t *testing.T, a, b *node)) {
	t.Run("folder", func(t *testing.T) {
		folder := openFolder(t, t.TempDir())
		test(t, newNode(t, folder), newNode(t, folder))
	})
	t.Run("cluster", func(t *testing.T) {
		url := natstest.Start(t)
		test(t, newNode(t, openCluster(t, url, t.TempDir())), newNode(t, openCluster(t, url, t.TempDir())))
	})
}

func (n *node) add(player string, score int64, inputs string) error {
	entry := Entry{Player: player, Name: player, Run: board.Run{Score: score, Inputs: sha256.Sum256([]byte(inputs))}}
	return n.Add(n.t.Context(), oval, entry, func(id string) error { return n.replays.PutReplay(n.t.Context(), id, []byte(inputs)) })
}

func (n *node) standing(player string) board.Standing {
	n.t.Helper()
	standing, err := n.Standing(n.t.Context(), oval, player, board.Query{Count: board.MaxRows})
	must(n.t, err)
	return standing
}

func (n *node) shows(want string) {
	n.t.Helper()
	var rows []string
	for _, row := range n.standing("").Rows {
		rows = append(rows, fmt.Sprint(row.Name, " ", row.Score))
	}
	if got := strings.Join(rows, ", "); got != want {
		n.t.Fatalf("the board is %q, want %q", got, want)
	}
}

func (n *node) has(replay string) bool {
	_, err := n.replays.Replay(n.t.Context(), replay)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		n.t.Fatal(err)
	}
	return err == nil
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got %v, want %v", err, want)
	}
}

func TestABoardHasEachPlayersBestAndNobodyElsesInputs(t *testing.T) {
	eachStore(t, func(t *testing.T, a, b *node) {
		must(t, a.add("ada", 50, "first"))
		must(t, b.add("bo", 40, "second"))
		slower := a.standing("ada").Own
		wantError(t, b.add("cy", 50, "first"), ErrCopied)
		wantError(t, b.add("ada", 50, "no better"), ErrNotBetter)
		must(t, b.add("ada", 50, "first"))
		if own := b.standing("ada").Own; *own != *slower || own.Place != 2 {
			t.Errorf("a run that was sent twice is %+v, and was %+v", own, slower)
		}
		must(t, b.add("ada", 30, "third"))
		wantError(t, a.add("cy", 50, "first"), ErrCopied)
		a.shows("ada 30, bo 40")
		if a.has(slower.Replay) || !a.has(a.standing("ada").Own.Replay) {
			t.Error("the store should have the replay of the row, and not of the run that it bettered")
		}
	})
}

func TestAWithdrawnRowLosesItsReplay(t *testing.T) {
	eachStore(t, func(t *testing.T, a, b *node) {
		ctx := t.Context()
		must(t, errors.Join(a.add("ada", 1, "a"), a.add("bo", 2, "b"), a.add("cy", 3, "c")))
		rows := a.standing("").Rows
		must(t, errors.Join(b.Withdraw(ctx, oval, "ada"), b.Withdraw(ctx, oval, "nobody"), b.Strike(ctx, oval, rows[1].Replay)))
		wantError(t, b.Strike(ctx, oval, rows[1].Replay), ErrNoRow)
		a.shows("cy 3")
		if a.has(rows[0].Replay) || a.has(rows[1].Replay) {
			t.Error("a withdrawn replay can still be fetched")
		}
		wantError(t, a.add("di", 1, "a"), ErrCopied)
		wantError(t, a.add("bo", 2, "b"), ErrBarred)
		must(t, errors.Join(a.add("ada", 1, "a"), a.add("bo", 9, "honest")))
		b.shows("ada 1, cy 3, bo 9")
		if count, err := b.Clear(ctx, oval); count != 3 || err != nil || a.has(rows[2].Replay) {
			t.Errorf("cleared %d rows, with error %v", count, err)
		}
		a.shows("")
	})
}

func TestABoardsReplaysOutlastPruningAndAreNobodysUpload(t *testing.T) {
	eachStore(t, func(t *testing.T, a, _ *node) {
		must(t, errors.Join(a.add("ada", 1, "a"), a.replays.PutReplay(t.Context(), "race", []byte("race"))))
		_, err := a.replays.Prune(t.Context(), time.Now().Add(time.Hour))
		if must(t, err); a.has("race") || !a.has(a.standing("ada").Own.Replay) {
			t.Error("pruning should take the race, and leave the board's replay")
		}
		_, err = a.replays.FindReplay(t.Context(), []byte("a"))
		wantError(t, err, store.ErrNotFound)
	})
}

func TestOfThoseWhoSendOneRunAtOnceOneGetsIt(t *testing.T) {
	eachStore(t, func(t *testing.T, a, b *node) {
		var senders sync.WaitGroup
		for i := range 24 {
			senders.Go(func() {
				if err := []*node{a, b}[i%2].add(fmt.Sprint("p", i), int64(i/4), fmt.Sprint(i/4)); err != nil && !errors.Is(err, ErrCopied) {
					t.Error(err)
				}
			})
		}
		senders.Wait()
		if got := a.standing(""); got.Total != 6 || !slices.Equal(got.Rows, b.standing("").Rows) {
			t.Errorf("one node has %+v, and the other %+v", got, b.standing(""))
		}
	})
}

// lostAnswer stores the first write, and then says that it was overtaken, as NATS does to a write that is repeated.
type lostAnswer struct {
	fullStore
	once sync.Once
}

func (l *lostAnswer) AppendBoard(ctx context.Context, name string, end store.LogPlace, lines []byte) error {
	err := l.fullStore.AppendBoard(ctx, name, end, lines)
	l.once.Do(func() { err = cmp.Or(err, store.ErrBoardChanged) })
	return err
}

func TestAWriteWhoseAnswerWasLostKeepsItsReplay(t *testing.T) {
	n := newNode(t, &lostAnswer{fullStore: openFolder(t, t.TempDir())})
	must(t, n.add("ada", 1, "a"))
	if n.shows("ada 1"); !n.has(n.standing("ada").Own.Replay) {
		t.Error("the row has no replay")
	}
}

func TestALogThatIsCutAnywhereKeepsItsWholeLinesAndTakesMore(t *testing.T) {
	dir := t.TempDir()
	folder, path := openFolder(t, dir), filepath.Join(dir, "boards", oval+".log")
	running := newNode(t, folder)
	must(t, errors.Join(running.add("ada", 1, "a"), running.add("bo", 2, "b")))
	whole, err := os.ReadFile(path)
	must(t, err)
	first := strings.IndexByte(string(whole), '\n') + 1
	for _, cut := range []int{first, first + 1, first + 9, len(whole) - 2} {
		must(t, os.WriteFile(path, whole[:cut], 0o600))
		n := newNode(t, folder)
		n.shows("ada 1")
		must(t, n.add("cy", 3, "c"))
		n.shows("ada 1, cy 3")
		// This one has read more of the log than there now is, as after the operator has restored a backup.
		running.shows("ada 1, cy 3")
	}
	must(t, os.WriteFile(path, []byte(strings.Replace(string(whole), `"score":1`, `"score":0`, 1)), 0o600))
	damaged := newNode(t, folder)
	if damaged.shows("bo 2"); len(damaged.troubles) != 1 {
		t.Errorf("a damaged line was reported as %v", damaged.troubles)
	}
}

func TestBoardsGoFromAFolderIntoNATSAndComeBackWhenItLosesThem(t *testing.T) {
	dirA, dirB := t.TempDir(), t.TempDir()
	folder := openFolder(t, dirA)
	alone := newNode(t, folder)
	must(t, errors.Join(alone.add("ada", 5, "a"), alone.add("bo", 6, "b"), folder.Close()))

	url := natstest.Start(t)
	a, b := newNode(t, openCluster(t, url, dirA)), newNode(t, openCluster(t, url, dirB))
	b.shows("ada 5, bo 6")
	_, err := a.replays.Prune(t.Context(), time.Time{})
	must(t, errors.Join(err, b.add("ada", 4, "faster"), b.Withdraw(t.Context(), oval, "bo"), a.add("cy", 7, "c")))

	// The newer lines go in first, and must still count.
	empty := natstest.Start(t)
	openCluster(t, empty, dirB)
	again := newNode(t, openCluster(t, empty, dirA))
	again.shows("ada 4, cy 7")
	before, err := again.replays.ReadBoard(t.Context(), oval, store.LogPlace{})
	must(t, err)
	_, err = again.replays.Prune(t.Context(), time.Time{})
	must(t, err)
	if after, err := again.replays.ReadBoard(t.Context(), oval, before.End); err != nil || len(after.Lines) > 0 || after.Whole {
		t.Errorf("comparing again added %q, with error %v", after.Lines, err)
	}
	// A place in the log that was lost is none in the new one.
	old, err := a.replays.ReadBoard(t.Context(), oval, store.LogPlace{})
	must(t, err)
	if tail, err := again.replays.ReadBoard(t.Context(), oval, old.End); err != nil || !tail.Whole || string(tail.Lines) != string(before.Lines) {
		t.Errorf("from a lost place the log is %+v, with error %v", tail, err)
	}
}

func TestTheOperatorsWithdrawalOutlastsTheLossOfNATS(t *testing.T) {
	url, dir := natstest.Start(t), t.TempDir()
	a, operator := newNode(t, openCluster(t, url, dir)), newNode(t, openCluster(t, url, t.TempDir()))
	must(t, errors.Join(a.add("ada", 1, "a"), a.add("bo", 2, "b"), a.add("cy", 3, "c")))
	for _, row := range a.standing("").Rows[:2] {
		must(t, operator.Strike(t.Context(), oval, row.Replay))
		for range 2 {
			_, err := a.replays.Prune(t.Context(), time.Time{})
			must(t, err)
		}
	}
	copied, err := store.BoardsIn(dir).ReadBoard(t.Context(), oval, store.LogPlace{})
	if must(t, err); bytes.Count(copied.Lines, []byte("\n")) != 3 {
		t.Errorf("the folder should have one run and two withdrawals, and has\n%s", copied.Lines)
	}
	again := newNode(t, openCluster(t, natstest.Start(t), dir))
	again.shows("cy 3")
	wantError(t, again.add("ada", 1, "a"), ErrBarred)
}

func TestATableIsItsPlayersNewestRecordsInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		highestFirst := rapid.Bool().Draw(t, "highest first")
		var records []record
		newest := map[string]record{}
		for i := range rapid.IntRange(0, 40).Draw(t, "records") {
			r := record{Player: fmt.Sprint(rapid.IntRange(0, 9).Draw(t, "player")), Millis: int64(i + 1), HighestFirst: highestFirst}
			if delete(newest, r.Player); rapid.IntRange(0, 4).Draw(t, "kind") > 0 {
				r.Replay, r.Score = fmt.Sprint(i), rapid.Int64Range(-3, 3).Draw(t, "score")
				newest[r.Player] = r
			}
			records = append(records, r)
		}
		var byLine, atOnce table
		byLine.add(store.LogTail{Whole: true})
		// A long line that is no record has the whole log sorted at once.
		all := []byte(strings.Repeat("x", sortAnewBytes) + "\n")
		for _, r := range rapid.Permutation(records).Draw(t, "order") {
			byLine.add(store.LogTail{Lines: r.AppendLine(nil)})
			all = r.AppendLine(all)
		}
		atOnce.add(store.LogTail{Lines: all, Whole: true})
		for _, table := range []*table{&byLine, &atOnce} {
			for player, r := range newest {
				ahead, level := 0, 0
				for _, other := range newest {
					if other.Score == r.Score && other.Millis < r.Millis || other.Score != r.Score && other.Score > r.Score == highestFirst {
						ahead++
					} else if other.Score == r.Score {
						level++
					}
				}
				s := table.standing(player, board.Query{Score: &r.Score})
				if s.Total != len(newest) || s.Own.Place != ahead+1 || s.Own.Replay != r.Replay || s.WouldPlace != ahead+level+1 {
					t.Fatalf("%+v has %d ahead of %d, and stands at %+v in %+v", r, ahead, len(newest), s.Own, s)
				}
			}
		}
	})
}

func FuzzLog(f *testing.F) {
	f.Add((&record{Player: "ada", Millis: 1, Replay: "0a", Name: "<b>\n", Score: 5, Inputs: "ab"}).AppendLine(nil), "ada", 0)
	f.Add([]byte(`{"player":"a","millis":1,"replay":"0a","score":2}`+"\n"+`{"player":"a","millis":2,"inputs":"ab","barred":true}`), "\u2028", -1)
	f.Fuzz(func(t *testing.T, lines []byte, player string, skip int) {
		var table table
		table.add(store.LogTail{Lines: lines, Whole: true})
		// No mutation gets past the checksum, so each line is given a right one too.
		var checked []byte
		for line := range bytes.Lines(lines) {
			text := bytes.TrimSpace(line)
			checked = fmt.Appendf(checked, "%08x %s\n", crc32.ChecksumIEEE(text), text)
		}
		table.add(store.LogTail{Lines: checked})
		wantCompactToAgree(t, checked)
		// This player's id is too long to be in the lines.
		id := strings.Repeat("p", len(lines)+1)
		named := record{Player: id, Millis: 1, Replay: "0b", Name: strings.ToValidUTF8(player, "")}
		if damaged := table.add(store.LogTail{Lines: named.AppendLine(nil)}); damaged > 0 || table.standing(id, board.Query{Skip: skip}).Own.Name != named.Name {
			t.Fatalf("the name %q does not come back", named.Name)
		}
	})
}
