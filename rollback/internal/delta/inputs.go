// Package delta codes inputs and frames as their differences from the ones beside them.
package delta

import (
	"encoding/binary"
	"math/bits"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

// Codec codes the inputs of one match. A row holds the packed input of every seat.
//
// Bits fill each byte from its lowest. A coded row is a flag; a changed bit for each seat that it covers; and for
// each changed seat a bit for each of its bytes, then for each changed byte either 0 and a signed 4-bit difference,
// or 1 and an 8-bit one.
type Codec struct {
	Seats, Size int
}

// All returns the set of every seat.
func (c Codec) All() uint32 { return core.AllPresent(c.Seats).Present }

type bitWriter struct {
	pending uint64
	count   uint
}

// put adds up to 32 bits.
func (w *bitWriter) put(dst []byte, value uint32, count uint) []byte {
	w.pending |= uint64(value) << (w.count & 63)
	if w.count += count; w.count >= 32 {
		dst = binary.LittleEndian.AppendUint32(dst, uint32(w.pending))
		w.pending >>= 32
		w.count -= 32
	}
	return dst
}

// AppendRow appends what turns one row into another, for a set of seats.
func (c Codec) AppendRow(dst, from, to []byte, seats uint32, flag bool) []byte {
	var masks [core.MaxSeats]uint32
	var changed, changedSeats uint32
	var covered uint
	for rest := seats; rest != 0; rest &= rest - 1 {
		seat := bits.TrailingZeros32(rest)
		if mask := differing(from[seat*c.Size:][:c.Size], to[seat*c.Size:][:c.Size]); mask != 0 {
			masks[seat%core.MaxSeats] = mask
			changed |= 1 << (covered & 31)
			changedSeats |= rest & -rest
		}
		covered++
	}
	w := bitWriter{count: 1}
	if flag {
		w.pending = 1
	}
	dst = w.put(dst, changed, covered)
	for ; changedSeats != 0; changedSeats &= changedSeats - 1 {
		seat := bits.TrailingZeros32(changedSeats)
		mask := masks[seat%core.MaxSeats]
		dst = w.put(dst, mask, uint(c.Size))
		for ; mask != 0; mask &= mask - 1 {
			at := seat*c.Size + bits.TrailingZeros32(mask)
			difference := to[at] - from[at]
			code, count := uint32(difference)<<1|1, uint(9)
			if difference+8 < 16 {
				code, count = uint32(difference&15)<<1, 5
			}
			dst = w.put(dst, code, count)
		}
	}
	end := len(dst) + int(w.count+7)/8
	return binary.LittleEndian.AppendUint32(dst, uint32(w.pending))[:end]
}

// differing returns a bit for each byte in which two inputs differ.
func differing(a, b []byte) (mask uint32) {
	at := 0
	for ; at+4 <= len(a); at += 4 {
		x := binary.LittleEndian.Uint32(a[at:]) ^ binary.LittleEndian.Uint32(b[at:])
		// The top bit of each byte that is not zero, then those four bits gathered by a multiply.
		x = (x&0x7f7f7f7f + 0x7f7f7f7f | x) & 0x80808080
		mask |= x * 0x00204081 >> 28 << (at & 31)
	}
	for ; at < len(a); at++ {
		if a[at] != b[at] {
			mask |= 1 << (at & 31)
		}
	}
	return mask
}

// peek returns at least 57 bits from a bit position, with zeros past the end.
func peek(data []byte, position uint) uint64 {
	at := int(position / 8)
	if at+8 <= len(data) {
		return binary.LittleEndian.Uint64(data[at:]) >> (position % 8)
	}
	var word uint64
	for i := len(data) - 1; i >= at; i-- {
		word = word<<8 | uint64(data[i])
	}
	return word >> (position % 8)
}

// ApplyRow applies the coded row at the front of data to row, and returns what follows it.
func (c Codec) ApplyRow(row, data []byte, seats uint32) (rest []byte, flag bool, err error) {
	covered := uint(bits.OnesCount32(seats))
	head := peek(data, 0)
	changed := head >> 1 & (1<<(covered&63) - 1)
	position := 1 + covered
	contiguous := seats&(seats+1) == 0
	for ; changed != 0; changed &= changed - 1 {
		seat := bits.TrailingZeros64(changed)
		if !contiguous {
			seat = nthSeat(seats, seat)
		}
		mask := peek(data, position) & (1<<(uint(c.Size)&63) - 1)
		position += uint(c.Size)
		for ; mask != 0; mask &= mask - 1 {
			code := peek(data, position)
			difference := byte(code >> 1)
			if code&1 == 0 {
				difference = byte(int8(difference<<4) >> 4)
			}
			position += 5 + uint(code&1)*4
			row[seat*c.Size+bits.TrailingZeros64(mask)] += difference
		}
	}
	used := int(position+7) / 8
	if used > len(data) {
		return nil, false, packet.Malformed("an input is cut short")
	}
	return data[used:], head&1 != 0, nil
}

func nthSeat(seats uint32, n int) int {
	for range n {
		seats &= seats - 1
	}
	return bits.TrailingZeros32(seats)
}
