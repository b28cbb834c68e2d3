package panel

import (
	"strconv"
	"unsafe"

	"github.com/retick/retick/sim"
)

// words builds a line of text without allocating.
type words struct {
	buffer [48]byte
	length int
}

func (w *words) start() *words {
	w.length = 0
	return w
}

func (w *words) add(text string) *words {
	w.length += copy(w.buffer[w.length:], text)
	return w
}

// number adds a number of at least so many digits.
func (w *words) number(n, digits int) *words {
	var scratch [20]byte
	text := strconv.AppendInt(scratch[:0], int64(n), 10)
	for range digits - len(text) {
		w.add("0")
	}
	w.length += copy(w.buffer[w.length:], text)
	return w
}

// seconds adds a time as seconds and hundredths.
func (w *words) seconds(ticks int32, digits int) *words {
	return w.number(int(ticks/sim.TickRate), digits).add(".").number(int(ticks%sim.TickRate*100/sim.TickRate), 2)
}

// clock adds a time as minutes, seconds and hundredths.
func (w *words) clock(ticks int32) *words {
	const minute = 60 * sim.TickRate
	return w.number(int(ticks/minute), 1).add(":").seconds(ticks%minute, 2)
}

// String is the line, which lasts until the next is started.
func (w *words) String() string { return unsafe.String(&w.buffer[0], w.length) }

func ordinal(place uint8) string {
	if place <= 3 {
		return [...]string{"", "ST", "ND", "RD"}[place]
	}
	return "TH"
}
