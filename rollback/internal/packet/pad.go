package packet

import (
	"encoding/binary"
	"math/bits"
)

// Pad is the datagram of a controller that runs no rules.
//
//	kind | sequence u16 | input | presses, four bits each
type Pad struct {
	Sequence uint16
	Input    []byte
	Presses  PressCounts
}

// PressCounts holds a count, modulo 16, for each press bit of an input in order.
type PressCounts []byte

// PressCountBytes returns the length of the counts for a press mask.
func PressCountBytes(mask []byte) int {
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
	return append(append(dst, p.Input...), p.Presses...)
}

// Parse fills p from a packet, whose memory it shares. pressMask is as long as an input.
func (p *Pad) Parse(data, pressMask []byte) error {
	r := Reader{Rest: data}
	r.Uint8()
	p.Sequence = r.Uint16()
	p.Input = r.Bytes(len(pressMask))
	p.Presses = r.Bytes(PressCountBytes(pressMask))
	return r.End("a pad packet")
}
