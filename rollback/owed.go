package rollback

import (
	"math"
	"math/bits"

	"github.com/retick/retick/core"
)

// button is one press bit of an input.
type button struct {
	at  int
	bit byte
	// inByte counts the buttons of the same byte, from this one on.
	inByte int
}

// counted names the parts of an input that happen once, as opposed to those that are held.
type counted struct {
	buttons []button
	deltas  []core.DeltaField
	// mostPresses keeps a button from playing on long after a player has let go.
	mostPresses uint8
}

func countedOf(match *core.Match) *counted {
	// A press and its release take two ticks, so this is half a second of them.
	layout, most := match.InputLayout(), match.Spec().TicksPerSecond()/4
	c := &counted{deltas: layout.Deltas, mostPresses: uint8(min(max(most, 4), 100))}
	for at, mask := range layout.PressMask {
		for ; mask != 0; mask &= mask - 1 {
			c.buttons = append(c.buttons, button{at, mask & -mask, bits.OnesCount8(mask)})
		}
	}
	return c
}

// owed sees to it that each press and each count of movement that goes in comes out once. A session has one between
// a player's controls and the ticks, which may come faster, slower or not at all. A host has one between the inputs,
// which may be late, and the frames.
type owed struct {
	*counted
	// last is the newest input that has been noted.
	last []byte
	// presses has a count for each button, and amounts a sum for each delta field, that have yet to come out.
	presses []uint8
	amounts []int64
	owing   bool
}

func newOwed(parts *counted, size int) owed {
	return owed{counted: parts, last: make([]byte, size), presses: make([]uint8, len(parts.buttons)), amounts: make([]int64, len(parts.deltas))}
}

// note takes a player's inputs, in order.
func (o *owed) note(input []byte) {
	for i, buttons := 0, o.buttons; i < len(buttons); {
		at := buttons[i].at
		down := input[at] &^ o.last[at]
		if o.last[at] = input[at]; down == 0 {
			i += buttons[i].inByte
			continue
		}
		for ; i < len(buttons) && buttons[i].at == at; i++ {
			if down&buttons[i].bit != 0 {
				o.addPresses(i, 1)
			}
		}
	}
	for i, field := range o.deltas {
		o.addAmount(i, field.Get(input))
	}
}

func (o *owed) addPresses(button int, count uint8) {
	o.presses[button], o.owing = min(o.presses[button]+count, o.mostPresses), true
}

func (o *owed) addAmount(field int, amount int64) {
	// Halves of the range cannot overflow when they are added.
	const most = math.MaxInt64 / 2
	o.amounts[field] = min(max(o.amounts[field]+min(max(amount, -most), most), -most), most)
	o.owing = o.owing || amount != 0
}

// pay changes an input so that it shows an owed press, or the release before one, and all the movement that it can.
func (o *owed) pay(before, input []byte) {
	o.owing = false
	for i, b := range o.buttons {
		switch {
		case o.presses[i] == 0:
		case before[b.at]&b.bit != 0:
			input[b.at] &^= b.bit
		default:
			input[b.at] |= b.bit
			o.presses[i]--
		}
		o.owing = o.owing || o.presses[i] > 0
	}
	for i, field := range o.deltas {
		o.amounts[i] -= field.Put(input, o.amounts[i])
		o.owing = o.owing || o.amounts[i] != 0
	}
}

// forget drops what is too old to play.
func (o *owed) forget() {
	clear(o.presses)
	clear(o.amounts)
	o.owing = false
}

// standStill clears an input's movement, and leaves what is held.
func (c *counted) standStill(input []byte) {
	for _, field := range c.deltas {
		field.Put(input, 0)
	}
}
