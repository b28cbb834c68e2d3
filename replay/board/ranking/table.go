package ranking

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/internal/boardlog"
	"github.com/retick/retick/replay/store"
)

// sortAnewBytes is how much of a log is quicker to sort in afresh than to insert row by row.
const sortAnewBytes = 32 << 10

type record = boardlog.Record

// rank is lower for a better score.
func rank(r *record) int64 {
	if r.HighestFirst {
		return ^r.Score
	}
	return r.Score
}

func inOrder(a, b *record) int {
	if order := cmp.Compare(rank(a), rank(b)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Millis, b.Millis), cmp.Compare(a.Player, b.Player))
}

// table is a board as far as its log has been read.
type table struct {
	end  store.LogPlace
	rows []*record
	// newest has each player's record that counts.
	newest map[string]*record
	// senders has the player who first sent each run's inputs, or "" if the operator has withdrawn them.
	senders map[string]string
	records int
}

// add returns how many of the lines could not be read.
func (t *table) add(tail store.LogTail) (damaged int) {
	if tail.Whole {
		*t = table{newest: map[string]*record{}, senders: map[string]string{}}
	}
	t.end = tail.End
	many := len(tail.Lines) > sortAnewBytes
	for line := range bytes.Lines(tail.Lines) {
		r := boardlog.ParseLine(line)
		if r == nil {
			damaged++
			continue
		}
		t.records++
		t.noteInputs(r)
		old := t.newest[r.Player]
		if old != nil && old.Millis >= r.Millis {
			continue
		}
		if t.newest[r.Player] = r; !many {
			t.replace(old, r)
		}
	}
	if many {
		t.rows = t.rows[:0]
		for _, r := range t.newest {
			if r.IsRow() {
				t.rows = append(t.rows, r)
			}
		}
		slices.SortFunc(t.rows, inOrder)
	}
	return damaged
}

func (t *table) noteInputs(r *record) {
	switch _, known := t.senders[r.Inputs]; {
	case r.Inputs == "":
	case r.Barred:
		t.senders[r.Inputs] = ""
	case !known:
		t.senders[r.Inputs] = r.Player
	}
}

func (t *table) replace(old, r *record) {
	if old.IsRow() {
		at := t.index(old)
		t.rows = slices.Delete(t.rows, at, at+1)
	}
	if r.IsRow() {
		t.rows = slices.Insert(t.rows, t.index(r), r)
	}
}

func (t *table) index(r *record) int {
	at, _ := slices.BinarySearchFunc(t.rows, r, inOrder)
	return at
}

func (t *table) row(index int) board.Row {
	r := t.rows[index]
	return board.Row{Place: index + 1, Name: r.Name, Score: r.Score, UnixTime: r.Millis / 1000, Replay: r.Replay}
}

func (t *table) standing(player string, query board.Query) board.Standing {
	s := board.Standing{Total: len(t.rows), Rows: []board.Row{}}
	if query.Count <= 0 {
		query.Count = board.DefaultRows
	}
	for i := max(query.Skip, 0); i < len(t.rows) && len(s.Rows) < min(query.Count, board.MaxRows); i++ {
		s.Rows = append(s.Rows, t.row(i))
	}
	if own := t.newest[player]; own.IsRow() {
		s.Own = new(t.row(t.index(own)))
	}
	if query.Score != nil {
		highestFirst := len(t.rows) > 0 && t.rows[0].HighestFirst
		s.WouldPlace = t.index(&record{Score: *query.Score, HighestFirst: highestFirst, Millis: math.MaxInt64}) + 1
	}
	return s
}

// nextMillis returns the time of a player's next record, whatever the clocks of the servers that wrote the others.
func (t *table) nextMillis(player string, now int64) int64 {
	if last := t.newest[player]; last != nil {
		return max(now, last.Millis+1)
	}
	return now
}
