package soak

import (
	"fmt"
	"math/rand/v2"

	"github.com/retick/retick/core"
)

// Trace is a recording of packed inputs: tick after tick, seat after seat.
type Trace struct {
	seats, size int
	data        []byte
}

// NewTrace returns the trace in data, which has the inputs of so many seats for each tick.
func NewTrace(data []byte, seats int, layout *core.InputLayout) (*Trace, error) {
	if row := seats * layout.Size; row <= 0 || len(data) == 0 || len(data)%row != 0 {
		return nil, fmt.Errorf("not a trace: it has %d bytes, but a trace has %d for each tick (%d seats of %d) and at least one tick",
			len(data), row, seats, layout.Size)
	}
	return &Trace{seats: seats, size: layout.Size, data: data}, nil
}

// GenerateTrace makes inputs somewhat like a person's: a number rests, then sweeps to a new value over a few ticks,
// and buttons are tapped and held.
func GenerateTrace(layout *core.InputLayout, seats, ticks int, seed uint64) *Trace {
	random := rand.New(rand.NewPCG(seed, 0x7472616365))
	row := seats * layout.Size
	trace := &Trace{seats: seats, size: layout.Size, data: make([]byte, ticks*row)}
	for start := 0; start < row; {
		for _, field := range layout.Fields {
			buttons := layout.PressMask[start%layout.Size]
			if field.Bool {
				buttons = 1
			}
			// The top byte of a wide number is the one that moves it far; buttons are mostly in the lowest.
			at := start + field.Size - 1
			if buttons != 0 {
				at = start
			}
			generateByte(random, buttons, ticks, func(tick int, value byte) { trace.data[tick*row+at] = value })
			start += field.Size
		}
	}
	return trace
}

func generateByte(random *rand.Rand, buttons byte, ticks int, set func(tick int, value byte)) {
	const meanRest, maxSweep = 24, 8
	var value, target, steps int
	for tick := range ticks {
		switch {
		case steps > 0:
			value += (target - value) / steps
			steps--
		case random.IntN(meanRest) > 0:
		case buttons != 0:
			value ^= int(buttons) & random.IntN(256)
		default:
			target, steps = random.IntN(256)*random.IntN(2), 1+random.IntN(maxSweep)
		}
		set(tick, byte(value))
	}
}

// Ticks returns the trace's length.
func (t *Trace) Ticks() core.Tick {
	if len(t.data) == 0 {
		return 0
	}
	return core.Tick(len(t.data) / (t.seats * t.size))
}

// Input returns a seat's input at a tick. A trace that runs out starts again, and seats beyond its own replay its
// seats at another time.
func (t *Trace) Input(tick core.Tick, seat int) (input core.PackedInput) {
	if len(t.data) == 0 {
		return input
	}
	const stagger = 997
	row := t.seats * t.size
	at := (max(int(tick), 0)+seat/t.seats*stagger)%(len(t.data)/row)*row + seat%t.seats*t.size
	copy(input[:], t.data[at:at+t.size])
	return input
}
