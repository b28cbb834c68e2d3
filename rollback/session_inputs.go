package rollback

import (
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/delta"
)

// longStall is a time without inputs after which a seat may have been away.
const longStall = 500 * time.Millisecond

// localInputs holds what a session's own players have done: one row a tick, never rewritten.
type localInputs struct {
	codec  delta.Codec
	window core.Tick

	// controls is the row of what is held, and owed has what else each seat has done since the last tick.
	controls []byte
	owed     []owed
	owing    Seats
	// takenAt is when the last row was.
	takenAt span
	// rows are those of the ticks from first up to next. The host has those before acked.
	rows               rowRing
	first, next, acked core.Tick
	// older has each row but the newest, coded against the one after it.
	older         codedLog
	zero, scratch []byte
}

func newLocalInputs(codec delta.Codec, parts *counted, window core.Tick) localInputs {
	width := codec.Seats * codec.Size
	in := localInputs{
		codec: codec, window: window, controls: make([]byte, width), zero: make([]byte, width),
		rows: newRowRing(2*window+2, width), older: newCodedLog(window+1, 0),
	}
	for range codec.Seats {
		in.owed = append(in.owed, newOwed(parts, codec.Size))
	}
	return in
}

func (in *localInputs) set(seat int, input []byte) {
	controls, owed := in.controls[seat*len(input):][:len(input)], &in.owed[seat]
	copy(controls, input)
	if owed.note(input); owed.owing {
		owed.standStill(controls)
		in.owing |= SeatsOf(seat)
	}
}

// discardPending forgets what the players have done since the last tick.
func (in *localInputs) discardPending() {
	for seat := range in.owing.All() {
		in.owed[seat].forget()
	}
	in.owing = 0
}

// takeInputs gives the controls to each tick before end.
func (s *Session) takeInputs(end core.Tick) {
	in := &s.inputs
	if end <= in.next {
		return
	}
	// What piled up before play began, or while the players were away, would play as if they were doing it now.
	stalled := s.watch.now-in.takenAt > s.watch.span(longStall)
	if in.first == in.next || stalled && s.seats&Seats(s.frames.at(s.frames.end-1).Marks.Present) == 0 {
		in.discardPending()
	}
	taken, skipped := in.takeUntil(end, s.seats)
	s.stats.Inputs += int64(taken)
	in.takenAt, s.stale = s.watch.now, s.stale || skipped
}

// restart forgets every row, and goes on from a tick.
func (in *localInputs) restart(tick core.Tick) {
	in.first, in.next, in.acked = tick, tick, tick
	in.older.restart(tick)
}

// takeUntil gives the controls to each tick before end. It returns how many, and whether it skipped old ones.
func (in *localInputs) takeUntil(end core.Tick, seats Seats) (taken core.Tick, skipped bool) {
	if skipped = end-in.next > in.window+1; skipped {
		in.restart(end - in.window - 1)
		in.discardPending()
	}
	for ; in.next < end; in.next++ {
		row := in.rows.at(in.next)
		copy(row, in.controls)
		if in.owing != 0 {
			in.pay(row)
		}
		if in.next > in.first {
			in.code(in.next-1, seats)
		}
		taken++
	}
	return taken, skipped
}

func (in *localInputs) pay(row []byte) {
	last, size := in.rows.at(in.next-1), in.codec.Size
	for seat := range in.owing.All() {
		if in.owed[seat].pay(last[seat*size:][:size], row[seat*size:][:size]); !in.owed[seat].owing {
			in.owing &^= SeatsOf(seat)
		}
	}
}

func (in *localInputs) code(tick core.Tick, seats Seats) {
	in.scratch = in.codec.AppendRow(in.scratch[:0], in.rows.at(tick+1), in.rows.at(tick), uint32(seats), false)
	in.older.push(in.scratch)
}

// recode codes the rows again for another set of seats.
func (in *localInputs) recode(seats Seats) {
	in.older.restart(in.older.oldest)
	for tick := in.older.oldest; tick < in.next-1; tick++ {
		in.code(tick, seats)
	}
}

func (in *localInputs) acknowledge(tick int64) {
	in.acked = core.Tick(min(max(tick, int64(in.acked)), int64(in.next)))
}

// appendUnacknowledged appends the newest row, and as many before it as the host lacks and as fit in the room.
func (in *localInputs) appendUnacknowledged(dst []byte, seats Seats, room int) []byte {
	newest, limit := in.next-1, len(dst)+room
	dst = in.codec.AppendRow(dst, in.zero, in.rows.at(newest), uint32(seats), false)
	from := max(in.acked, in.older.oldest)
	older := in.older.run(from, newest)
	for from < newest && len(dst)+len(older) > limit {
		from++
		older = in.older.run(from, newest)
	}
	return append(dst, older...)
}
