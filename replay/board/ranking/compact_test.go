package ranking

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/retick/retick/replay/internal/boardlog"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
)

// wantNames checks every name that a log has, shown or not.
func wantNames(t *testing.T, logs store.Boards, want string) {
	t.Helper()
	log, err := logs.ReadBoard(t.Context(), oval, store.LogPlace{})
	must(t, err)
	var names []string
	for line := range bytes.Lines(log.Lines) {
		if name := boardlog.ParseLine(line).Name; name != "" {
			names = append(names, name)
		}
	}
	if slices.Sort(names); strings.Join(names, " ") != want {
		t.Fatalf("the log should name %q, and is\n%s", want, log.Lines)
	}
}

func TestACompactLogHasNoWithdrawnNameAndRefusesTheSameRuns(t *testing.T) {
	eachStore(t, func(t *testing.T, a, b *node) {
		ctx := t.Context()
		must(t, errors.Join(a.add("ada", 1, "a"), a.add("bo", 2, "b"), a.add("cy", 4, "slow"), a.add("cy", 3, "c")))
		must(t, errors.Join(b.Withdraw(ctx, oval, "ada"), b.Strike(ctx, oval, b.standing("bo").Own.Replay)))
		b.shows("cy 3")
		must(t, a.Compact(ctx))
		wantNames(t, a.replays, "cy")
		for _, n := range []*node{b, newNode(t, a.replays)} {
			n.shows("cy 3")
			wantError(t, n.add("di", 1, "a"), ErrCopied)
			wantError(t, n.add("di", 4, "slow"), ErrCopied)
			wantError(t, n.add("bo", 2, "b"), ErrBarred)
		}
		must(t, errors.Join(b.add("ada", 1, "a"), a.Compact(ctx)))
		a.shows("ada 1, cy 3")
		must(t, errors.Join(b.Withdraw(ctx, oval, "cy"), a.Compact(ctx)))
		wantNames(t, a.replays, "ada")
	})
}

// overtaken lets something happen between the reading of a log and its rewriting.
type overtaken struct {
	fullStore
	meanwhile func() error
}

func (o overtaken) ReplaceBoard(ctx context.Context, name string, before store.LogPlace, lines []byte) error {
	if err := o.meanwhile(); err != nil {
		return err
	}
	return o.fullStore.ReplaceBoard(ctx, name, before, lines)
}

func TestCompactingLosesNothingThatIsWrittenMeanwhile(t *testing.T) {
	eachStore(t, func(t *testing.T, a, b *node) {
		ctx := t.Context()
		must(t, errors.Join(a.add("ada", 1, "a"), a.add("bo", 2, "b"), a.Withdraw(ctx, oval, "ada")))
		must(t, newNode(t, overtaken{a.replays, func() error { return b.add("cy", 3, "c") }}).Compact(ctx))
		wantNames(t, a.replays, "bo cy")
		must(t, a.Withdraw(ctx, oval, "bo"))
		must(t, newNode(t, overtaken{a.replays, func() error { return errors.Join(b.add("di", 4, "d"), b.Compact(ctx)) }}).Compact(ctx))
		wantNames(t, a.replays, "cy di")
		a.shows("cy 3, di 4")
	})
}

func TestANodeThatWasAwayBringsBackNoWithdrawnName(t *testing.T) {
	url, dir := natstest.Start(t), t.TempDir()
	away, other := newNode(t, openCluster(t, url, dir)), newNode(t, openCluster(t, url, t.TempDir()))
	must(t, errors.Join(away.add("ada", 1, "a"), away.add("bo", 2, "b"), other.Withdraw(t.Context(), oval, "ada"), other.Compact(t.Context())))
	back := openCluster(t, url, dir)
	for range 2 {
		wantNames(t, back, "bo")
		_, err := back.Prune(t.Context(), time.Time{})
		must(t, err)
		wantNames(t, store.BoardsIn(dir), "bo")
	}
}

func TestAFullBoardTakesBetterRunsAndHasRoomAfterAWithdrawal(t *testing.T) {
	n := newNode(t, openFolder(t, t.TempDir()))
	n.maxPlayers = 2
	must(t, errors.Join(n.add("ada", 5, "a"), n.add("bo", 6, "b")))
	wantError(t, n.add("cy", 1, "c"), ErrFull)
	must(t, errors.Join(n.add("ada", 4, "better"), n.Withdraw(t.Context(), oval, "bo"), n.add("cy", 1, "c")))
	n.shows("cy 1, ada 4")
}

func TestALogForgetsItsOldestRunsAndNoRowOrBar(t *testing.T) {
	lines := (&record{Player: "bo", Millis: 1, Inputs: "barred", Barred: true}).AppendLine(nil)
	lines = (&record{Player: "cy", Millis: 1, Replay: "0c", Inputs: "c"}).AppendLine(lines)
	for i := range int64(9) {
		lines = (&record{Player: "ada", Millis: i + 1, Replay: "0a", Score: -i, Inputs: fmt.Sprint(i)}).AppendLine(lines)
	}
	var left table
	compact, _ := boardlog.Compact(lines, 2)
	left.add(store.LogTail{Lines: compact, Whole: true})
	if got := fmt.Sprint(slices.Sorted(maps.Keys(left.senders))); got != "[6 7 8 barred c]" || len(left.rows) != 2 {
		t.Errorf("the board knows the inputs %s, and has %d rows", got, len(left.rows))
	}
}

func wantCompactToAgree(t rapid.TB, lines []byte) {
	var before, after table
	compact, _ := boardlog.Compact(lines, boardlog.Remembered)
	before.add(store.LogTail{Lines: lines, Whole: true})
	after.add(store.LogTail{Lines: compact, Whole: true})
	sameRow := func(a, b *record) bool { return *a == *b }
	if !slices.EqualFunc(before.rows, after.rows, sameRow) || !reflect.DeepEqual(before.senders, after.senders) {
		t.Fatalf("this log:\n%s\nmakes another board than\n%s", compact, lines)
	}
	if again, _ := boardlog.Compact(compact, boardlog.Remembered); !bytes.Equal(again, compact) {
		t.Fatalf("this log:\n%s\ncompacts further, to\n%s", compact, again)
	}
}

func TestACompactLogMakesTheSameBoard(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lines []byte
		for range rapid.IntRange(0, 30).Draw(t, "records") {
			r := record{Player: fmt.Sprint(rapid.IntRange(0, 3).Draw(t, "player")), Millis: rapid.Int64Range(1, 9).Draw(t, "time")}
			kind := rapid.SampledFrom([]string{"run", "withdrawal", "bar", "earlier run"}).Draw(t, "kind")
			if r.Barred = kind == "bar"; kind != "withdrawal" {
				r.Inputs = fmt.Sprint(rapid.IntRange(0, 9).Draw(t, "inputs"))
			}
			if kind == "run" {
				r.Replay, r.Name, r.Score = "0a", "Ada", rapid.Int64Range(0, 3).Draw(t, "score")
			}
			lines = r.AppendLine(lines)
		}
		wantCompactToAgree(t, lines)
	})
}
