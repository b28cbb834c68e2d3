package rollback

import "github.com/retick/retick/core"

// rowRing holds the same number of bytes for each recent tick.
type rowRing [][]byte

func newRowRing(ticks core.Tick, width int) rowRing {
	ring := make(rowRing, ringSize(ticks))
	bytes := make([]byte, len(ring)*width)
	for i := range ring {
		ring[i] = bytes[i*width:][:width:width]
	}
	return ring
}

func (r rowRing) at(tick core.Tick) []byte { return r[int(tick)&(len(r)-1)] }

// codedLog holds the coded frames or inputs of recent ticks, newest first and end to end, so that any run of them
// goes into a packet with one copy. It fills its buffer from the back.
type codedLog struct {
	buffer []byte
	// front is where the newest entry starts.
	front int
	// totals has, for each tick, the bytes pushed before it. They wrap.
	totals []uint32
	// keep is how many entries stay readable; they end before tick next.
	keep, oldest, next core.Tick
}

func newCodedLog(keep, next core.Tick) codedLog {
	const usualBytes = 16
	buffer := make([]byte, 2*usualBytes*int(keep))
	return codedLog{buffer: buffer, front: len(buffer), totals: make([]uint32, ringSize(keep)), keep: keep, oldest: next, next: next}
}

func (l *codedLog) total(tick core.Tick) *uint32 { return &l.totals[int(tick)&(len(l.totals)-1)] }

// restart forgets every entry.
func (l *codedLog) restart(next core.Tick) { l.oldest, l.next = next, next }

// push adds the entry of the next tick.
func (l *codedLog) push(coded []byte) {
	l.oldest = max(l.oldest, l.next+1-l.keep)
	if len(coded) > l.front {
		kept := l.run(l.oldest, l.next)
		if need := 2 * (len(kept) + len(coded)); need > len(l.buffer) {
			l.buffer = make([]byte, 2*need)
		}
		l.front = len(l.buffer) - len(kept)
		copy(l.buffer[l.front:], kept)
	}
	l.front -= len(coded)
	copy(l.buffer[l.front:], coded)
	*l.total(l.next + 1) = *l.total(l.next) + uint32(len(coded))
	l.next++
}

// run returns the entries from one tick up to another, newest first.
func (l *codedLog) run(from, to core.Tick) []byte {
	all := *l.total(l.next)
	return l.buffer[l.front+int(all-*l.total(to)) : l.front+int(all-*l.total(from))]
}
