// Package ranking keeps boards in a store. It serves Retick's server and commands, and any release may change it.
//
// A board is its log. Each process reads the log into a sorted table, and before every answer reads whatever has been
// added since. A write names the end of the log that it was decided on, so servers and the operator need no other lock.
package ranking

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/internal/boardlog"
	"github.com/retick/retick/replay/store"
)

const (
	// maxPlayers is how many rows a board may have. Those who have one can still better it.
	maxPlayers = 1_000_000
	// inputsBytes of a run's hash are kept.
	inputsBytes = 12
	// A table that is quick to read again is dropped from memory sooner.
	smallRecords         = 1000
	smallIdle, largeIdle = time.Minute, 48 * time.Hour
)

// Refusal is a sentence that says why a board will not do something.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// The refusals.
const (
	ErrCopied    Refusal = "These inputs are on the board already, from another player."
	ErrBarred    Refusal = "The board's operator has withdrawn this run."
	ErrNotBetter Refusal = "You have a run on this board that is at least as good."
	ErrFull      Refusal = "The board is at its limit of a million players."
	ErrNoRow     Refusal = "The board has no such row."
)

// LogName returns the name in the store of a board under a revision of the rules.
func LogName(revision core.Revision, name string) string {
	return fmt.Sprintf("r%d-%s", revision, name)
}

// Ledger is the boards of one store. It is safe for concurrent use. Boards go by their [LogName].
type Ledger struct {
	store      store.Boards
	trouble    func(error)
	compactor  *boardlog.Compactor
	maxPlayers int

	mu   sync.Mutex
	open map[string]*openBoard
}

type openBoard struct {
	// reading guards the table. writing keeps this process's writes from overtaking each other, and holds up no reader.
	reading, writing chan struct{}
	table            table
	// These belong to the ledger's lock.
	used  time.Time
	small bool
}

// New returns the boards of a store. trouble is told of what goes wrong without failing a call.
func New(boards store.Boards, trouble func(error)) *Ledger {
	return &Ledger{store: boards, trouble: trouble, compactor: boardlog.NewCompactor(boards), maxPlayers: maxPlayers, open: map[string]*openBoard{}}
}

func (l *Ledger) board(log string) *openBoard {
	l.mu.Lock()
	defer l.mu.Unlock()
	b := l.open[log]
	if b == nil {
		b = &openBoard{reading: make(chan struct{}, 1), writing: make(chan struct{}, 1), small: true}
		l.open[log] = b
	}
	b.used = time.Now()
	return b
}

// Forget frees the memory of boards that nobody has asked for lately.
func (l *Ledger) Forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.open, func(_ string, b *openBoard) bool {
		idle := time.Since(b.used)
		return idle > largeIdle || b.small && idle > smallIdle
	})
}

// Compact rids the logs of withdrawn names, and of the lines that no board needs. Only one call may run at a time.
func (l *Ledger) Compact(ctx context.Context) error { return l.compactor.Run(ctx) }

func take(ctx context.Context, turn chan struct{}) error {
	select {
	case turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// read calls use with a board that is up to date.
func (l *Ledger) read(ctx context.Context, log string, use func(*table) error) error {
	b := l.board(log)
	if err := take(ctx, b.reading); err != nil {
		return err
	}
	defer func() { <-b.reading }()
	tail, err := l.store.ReadBoard(ctx, log, b.table.end)
	if err != nil {
		return err
	}
	if damaged := b.table.add(tail); damaged > 0 {
		l.trouble(fmt.Errorf("%d of the lines of board %s are damaged or were cut short, and are passed over", damaged, log))
	}
	l.mu.Lock()
	b.small = b.table.records < smallRecords
	l.mu.Unlock()
	return use(&b.table)
}

// write adds the records that decide returns, and asks it again if the board has changed meanwhile. before is called
// between the two, with no reader waiting.
func (l *Ledger) write(ctx context.Context, log string, decide func(*table) ([]record, error), before func() error) error {
	b := l.board(log)
	if err := take(ctx, b.writing); err != nil {
		return err
	}
	defer func() { <-b.writing }()
	for {
		var lines []byte
		var end store.LogPlace
		err := l.read(ctx, log, func(t *table) error {
			records, err := decide(t)
			for _, r := range records {
				r.Millis = t.nextMillis(r.Player, time.Now().UnixMilli())
				lines = r.AppendLine(lines)
			}
			end = t.end
			return err
		})
		if err != nil || len(lines) == 0 {
			return err
		}
		if err := before(); err != nil {
			return err
		}
		if err := l.store.AppendBoard(ctx, log, end, lines); !errors.Is(err, store.ErrBoardChanged) {
			return err
		}
	}
}

// Standing returns a part of a board, and a player's row if they have one.
func (l *Ledger) Standing(ctx context.Context, log, player string, query board.Query) (s board.Standing, err error) {
	err = l.read(ctx, log, func(t *table) error {
		s = t.standing(player, query)
		return nil
	})
	return s, err
}

// Entry is a run and its player.
type Entry struct {
	Player, Name string
	Run          board.Run
	HighestFirst bool
}

// Add puts a run on a board in place of its player's last, or returns a [Refusal]. It calls keep to store the replay,
// once it knows that the run is wanted. Adding a player's own row again changes nothing, so a sender may try twice.
func (l *Ledger) Add(ctx context.Context, log string, entry Entry, keep func(id string) error) error {
	r := record{
		Player: entry.Player, Name: entry.Name, Score: entry.Run.Score, HighestFirst: entry.HighestFirst,
		Inputs: hex.EncodeToString(entry.Run.Inputs[:inputsBytes]), Replay: store.BoardReplayPrefix + strings.ToLower(rand.Text()[1:]),
	}
	// spare is the replay that no row needs once the write is over.
	spare, kept := "", false
	err := l.write(ctx, log, func(t *table) ([]record, error) {
		old := t.newest[r.Player]
		if old.IsRow() && old.Replay == r.Replay {
			return nil, nil // The store took the last try, and its answer was lost.
		}
		if spare = ""; kept {
			spare = r.Replay
		}
		switch sender, known := t.senders[r.Inputs]; {
		case known && sender == "":
			return nil, ErrBarred
		case known && sender != r.Player:
			return nil, ErrCopied
		case old.IsRow() && old.Inputs == r.Inputs:
			return nil, nil
		case old.IsRow() && rank(old) <= rank(&r):
			return nil, ErrNotBetter
		case !old.IsRow() && len(t.rows) >= l.maxPlayers:
			return nil, ErrFull
		}
		if spare = ""; old.IsRow() {
			spare = old.Replay
		}
		return []record{r}, nil
	}, func() error {
		if kept {
			return nil
		}
		kept = true
		return keep(r.Replay)
	})
	// After a failure it is not known which of the two replays has a row.
	if spare != "" && (err == nil || errors.As(err, new(Refusal))) {
		if err := l.store.RemoveReplay(ctx, spare); err != nil {
			l.trouble(fmt.Errorf("cannot remove a replay that board %s no longer needs: %w", log, err))
		}
	}
	return err
}

// Withdraw takes a player's own row off a board, if they have one, and deletes its replay.
func (l *Ledger) Withdraw(ctx context.Context, log, player string) error {
	_, err := l.withdraw(ctx, log, false, func(t *table) []*record {
		if own := t.newest[player]; own.IsRow() {
			return []*record{own}
		}
		return nil
	})
	return err
}

// Strike is Withdraw for the operator, who names the row by its replay. Nobody can publish that run again.
func (l *Ledger) Strike(ctx context.Context, log, replay string) error {
	count, err := l.withdraw(ctx, log, true, func(t *table) []*record {
		if at := slices.IndexFunc(t.rows, func(r *record) bool { return r.Replay == replay }); at >= 0 {
			return []*record{t.rows[at]}
		}
		return nil
	})
	if err == nil && count == 0 {
		return ErrNoRow
	}
	return err
}

// Clear withdraws every row of a board, and says how many there were.
func (l *Ledger) Clear(ctx context.Context, log string) (int, error) {
	return l.withdraw(ctx, log, false, func(t *table) []*record { return slices.Clone(t.rows) })
}

// withdraw deletes the replays first. If it fails in between, the row is still there to be withdrawn again.
func (l *Ledger) withdraw(ctx context.Context, log string, bar bool, choose func(*table) []*record) (int, error) {
	var rows []*record
	removed := map[string]bool{}
	err := l.write(ctx, log, func(t *table) (withdrawals []record, _ error) {
		rows = choose(t)
		for _, row := range rows {
			withdrawal := record{Player: row.Player}
			if bar {
				withdrawal.Inputs, withdrawal.Barred = row.Inputs, true
			}
			withdrawals = append(withdrawals, withdrawal)
		}
		return withdrawals, nil
	}, func() error {
		var ids []string
		for _, row := range rows {
			if !removed[row.Replay] {
				ids, removed[row.Replay] = append(ids, row.Replay), true
			}
		}
		return l.removeReplays(ctx, ids)
	})
	return len(removed), err
}

// removeReplays has many under way at once, since each waits for the disk or the network.
func (l *Ledger) removeReplays(ctx context.Context, ids []string) error {
	if len(ids) == 1 {
		return l.store.RemoveReplay(ctx, ids[0]) // A store's panic then ends only a player's request.
	}
	const atOnce = 64
	removals, ctx := errgroup.WithContext(ctx)
	removals.SetLimit(atOnce)
	for _, id := range ids {
		removals.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return l.store.RemoveReplay(ctx, id)
		})
	}
	return removals.Wait()
}

// PlayersOf returns who has each row of a board, by replay. It is for the operator alone.
func (l *Ledger) PlayersOf(ctx context.Context, log string) (map[string]string, error) {
	players := map[string]string{}
	return players, l.read(ctx, log, func(t *table) error {
		for _, r := range t.rows {
			players[r.Replay] = r.Player
		}
		return nil
	})
}
