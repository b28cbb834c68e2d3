package boardlog

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/retick/retick/replay/store"
)

const (
	// Remembered is how many withdrawals and earlier runs a compact log keeps. The oldest go first.
	Remembered = 1_000_000
	// compactTime is for one log.
	compactTime = 2 * time.Minute
)

type entry struct {
	*Record
	line []byte
}

// Compact returns the fewest lines that make the same board. Of an earlier run it keeps only who sent its inputs, and
// when. It also reports whether the lines had a name that the board no longer shows.
func Compact(lines []byte, remembered int) (compact []byte, hidesName bool) {
	var entries []*entry
	newest, decides := map[string]*entry{}, map[string]*entry{}
	for line := range bytes.Lines(lines) {
		e := &entry{ParseLine(line), line}
		if e.Record == nil {
			continue
		}
		entries = append(entries, e)
		if last := newest[e.Player]; last == nil || last.Millis < e.Millis {
			newest[e.Player] = e
		}
		if first := decides[e.Inputs]; e.Inputs != "" && (first == nil || e.Barred && !first.Barred) {
			decides[e.Inputs] = e
		}
	}
	var past []*entry
	for _, e := range entries {
		last := newest[e.Player]
		hidesName = hidesName || e.Name != "" && e.Name != last.Name
		switch {
		case e == last && e.IsRow():
		case e != last && e != decides[e.Inputs]:
			e.line = nil
		case !e.Barred:
			if past = append(past, e); e.IsRow() {
				e.line = (&Record{Player: e.Player, Millis: e.Millis, Inputs: e.Inputs}).AppendLine(nil)
			}
		}
	}
	if len(past) > remembered {
		slices.SortFunc(past, func(a, b *entry) int { return cmp.Or(cmp.Compare(b.Millis, a.Millis), bytes.Compare(a.line, b.line)) })
		for _, e := range past[remembered:] {
			e.line = nil
		}
	}
	for _, e := range entries {
		compact = append(compact, e.line...)
	}
	return compact, hidesName
}

// Compactor keeps a store's logs compact. It is not safe for concurrent use.
type Compactor struct {
	logs store.Boards
	// seen is where each log ended when it last needed no work.
	seen map[string]store.LogPlace
}

// NewCompactor returns one that has yet to look at any log.
func NewCompactor(logs store.Boards) *Compactor {
	return &Compactor{logs, map[string]store.LogPlace{}}
}

// Run rewrites each log that has a name which its board no longer shows, or that would lose a quarter of its size.
func (c *Compactor) Run(ctx context.Context) error {
	listing, cancel := context.WithTimeout(ctx, compactTime)
	defer cancel()
	names, err := c.logs.ListBoards(listing)
	for _, name := range names {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		// A log has changed in that way only if another process has just done the same.
		if failure := c.compact(ctx, name); failure != nil && !errors.Is(failure, store.ErrBoardChanged) && err == nil {
			err = fmt.Errorf("cannot compact board %s: %w", name, failure)
		}
	}
	return err
}

func (c *Compactor) compact(ctx context.Context, name string) error {
	ctx, cancel := context.WithTimeout(ctx, compactTime)
	defer cancel()
	log, err := c.logs.ReadBoard(ctx, name, c.seen[name])
	if err == nil && !log.Whole && len(log.Lines) > 0 {
		log, err = c.logs.ReadBoard(ctx, name, store.LogPlace{})
	}
	if err != nil || len(log.Lines) == 0 {
		return err
	}
	// A log in which no line can be read is left for the operator to look at.
	if compact, hidesName := Compact(log.Lines, Remembered); len(compact) > 0 && (hidesName || len(compact) <= len(log.Lines)/4*3) {
		return c.logs.ReplaceBoard(ctx, name, log.End, compact)
	}
	c.seen[name] = log.End
	return nil
}
