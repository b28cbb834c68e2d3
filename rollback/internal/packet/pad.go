package packet

import (
	"encoding/binary"
	"math/bits"
)

// Pad is the datagram of a controller that runs no rules.
//
//	kind | sequence u16 | input | presses, four bits each | totals, i64 each
type Pad struct {
	Sequence uint16
	Input    []byte
	Presses  PressCounts
	Totals   Totals
}

// NewPad returns the first packet for an input with a press mask, which is as long as it, and so many delta fields.
func NewPad(pressMask []byte, deltas int) Pad {
	return Pad{Input: make([]byte, len(pressMask)), Presses: make([]byte, pressCountBytes(pressMask)), Totals: make([]byte, 8*deltas)}
}

// Totals holds the sum so far of each delta field of an input in order. The sums wrap.
type Totals []byte

// Get returns the sum of the nth delta field.
func (t Totals) Get(n int) int64 { return int64(binary.LittleEndian.Uint64(t[8*n:])) }

// Add adds to the sum of the nth delta field.
func (t Totals) Add(n int, amount int64) {
	binary.LittleEndian.PutUint64(t[8*n:], uint64(t.Get(n)+amount))
}

// PressCounts holds a count, modulo 16, for each press bit of an input in order.
type PressCounts []byte

func pressCountBytes(mask []byte) int {
	buttons := 0
	for _, b := range mask {
		buttons += bits.OnesCount8(b)
	}
	return (buttons + 1) / 2
}

// Get returns the count of the nth press bit.
func (c PressCounts) Get(n int) uint8 { return c[n/2] >> (n % 2 * 4) & 15 }

// Increment adds one to the count of the nth press bit.
func (c PressCounts) Increment(n int) {
	shift := n % 2 * 4
	c[n/2] = c[n/2]&^(15<<shift) | (c.Get(n)+1)&15<<shift
}

// Append appends the packet.
func (p *Pad) Append(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint16(append(dst, byte(KindPad)), p.Sequence)
	return append(append(append(dst, p.Input...), p.Presses...), p.Totals...)
}

// Parse fills p from a packet, whose memory it shares. The input is described as for [NewPad].
func (p *Pad) Parse(data, pressMask []byte, deltas int) error {
	r := Reader{Rest: data}
	r.Uint8()
	p.Sequence = r.Uint16()
	p.Input = r.Bytes(len(pressMask))
	p.Presses = r.Bytes(pressCountBytes(pressMask))
	p.Totals = r.Bytes(8 * deltas)
	return r.End("a pad packet")
}
