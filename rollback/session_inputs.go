package rollback

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/delta"
)

// localInputs holds what a session's own players have done: one row a tick, never rewritten.
type localInputs struct {
	codec     delta.Codec
	pressMask []byte
	window    core.Tick

	// controls is the row as it stands, and tapped has the buttons that have gone down since the last tick.
	controls, tapped []byte
	anyTapped        bool
	// rows are those of the ticks from first up to next. The host has those before acked.
	rows               rowRing
	first, next, acked core.Tick
	// older has each row but the newest, coded against the one after it.
	older         codedLog
	zero, scratch []byte
}

func newLocalInputs(codec delta.Codec, pressMask []byte, window core.Tick) localInputs {
	width := codec.Seats * codec.Size
	return localInputs{
		codec: codec, pressMask: pressMask, window: window,
		controls: make([]byte, width), tapped: make([]byte, width), zero: make([]byte, width),
		rows: newRowRing(2*window+2, width), older: newCodedLog(window+1, 0),
	}
}

func (in *localInputs) set(seat int, input []byte) {
	controls, tapped := in.controls[seat*len(input):][:len(input)], in.tapped[seat*len(input):][:len(input)]
	for i, mask := range in.pressMask[:len(input)] {
		if down := input[i] &^ controls[i] & mask; down != 0 {
			tapped[i] |= down
			in.anyTapped = true
		}
		controls[i] = input[i]
	}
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
	}
	if in.first == in.next {
		clear(in.tapped) // taps from before play began
	}
	for ; in.next < end; in.next++ {
		row := in.rows.at(in.next)
		copy(row, in.controls)
		if in.anyTapped {
			in.playTaps(row)
		}
		if in.next > in.first {
			in.code(in.next-1, seats)
		}
		taken++
	}
	return taken, skipped
}

// playTaps puts the taps into the next row. A button that the last row held is released first.
func (in *localInputs) playTaps(row []byte) {
	in.anyTapped = false
	last := in.rows.at(in.next - 1)
	for i, tapped := range in.tapped {
		held := tapped & last[i]
		row[i] = (row[i] | tapped) &^ held
		in.tapped[i] = held
		in.anyTapped = in.anyTapped || held != 0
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
