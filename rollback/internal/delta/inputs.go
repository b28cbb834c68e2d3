// Package delta codes inputs and frames as their differences from the ones beside them.
package delta

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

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

// The lengths of a byte's code, in bits.
const shortCode, longCode = 5, 9

// codes has the code of each difference between two bytes.
var codes = func() (table [256]struct{ bits, length uint16 }) {
	for i := range table {
		table[i].bits, table[i].length = uint16(i)<<1|1, longCode
		if byte(i)+8 < 16 {
			table[i].bits, table[i].length = uint16(i&15)<<1, shortCode
		}
	}
	return table
}()

// All returns the set of every seat.
func (c Codec) All() uint32 { return core.AllPresent(c.Seats).Present }

// headFitsByte reports whether a row without changes is sure to be coded as one byte.
func headFitsByte(seats uint32) bool { return seats < 1<<7 || seats&(seats-1) == 0 }

// AppendRow appends what turns one row into another, for a set of seats.
func (c Codec) AppendRow(dst, from, to []byte, seats uint32, flag bool) []byte {
	// Whole words are stored, so there must be room for one past the longest row.
	const word = 8
	if headFitsByte(seats) && !flag && bytes.Equal(from, to) {
		return append(dst, 0)
	}
	start, covered := len(dst), uint(bits.OnesCount32(seats))
	dst = slices.Grow(dst, int(1+covered*(1+10*uint(c.Size)))/8+word)
	out := dst[start:cap(dst)]
	binary.LittleEndian.PutUint64(out, 0)

	// The flag and the changed bits are known last, and are then put in front. pending has the bits from byte at on.
	var head, pending uint64
	at, count := (1+covered)/8, (1+covered)%8
	for bit := uint64(2); seats != 0; seats, bit = seats&(seats-1), bit<<1 {
		offset := bits.TrailingZeros32(seats) * c.Size
		before, after := from[offset:offset+c.Size], to[offset:offset+c.Size]
		mask := differing(before, after)
		if mask == 0 {
			continue
		}
		head |= bit
		pending |= uint64(mask) << (count & 63)
		count += uint(c.Size)
		for ; mask != 0; mask &= mask - 1 {
			if count >= 8*word-longCode {
				binary.LittleEndian.PutUint64(out[at:], pending)
				at, pending, count = at+count/8, pending>>(count&56), count%8
			}
			i := bits.TrailingZeros32(mask)
			code := codes[after[i]-before[i]]
			pending |= uint64(code.bits) << (count & 63)
			count += uint(code.length)
		}
		binary.LittleEndian.PutUint64(out[at:], pending)
		at, pending, count = at+count/8, pending>>(count&56), count%8
	}
	if flag {
		head |= 1
	}
	for i := 0; head != 0; i, head = i+1, head>>8 {
		out[i] |= byte(head)
	}
	return dst[:start+int(at+(count+7)/8)]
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
	if rest := uint(len(data) - at); at < len(data) && rest >= 4 {
		// Two loads that overlap in the middle.
		word = uint64(binary.LittleEndian.Uint32(data[at:])) | uint64(binary.LittleEndian.Uint32(data[len(data)-4:]))<<((rest-4)*8&63)
	} else {
		for i := len(data) - 1; i >= at; i-- {
			word = word<<8 | uint64(data[i])
		}
	}
	return word >> (position % 8)
}

// ApplyRow applies the coded row at the front of data to row, and returns what follows it.
func (c Codec) ApplyRow(row, data []byte, seats uint32) (rest []byte, flag bool, err error) {
	const peeked = 57
	if len(data) > 0 && data[0] == 0 && headFitsByte(seats) {
		return data[1:], false, nil
	}
	covered, size := uint(bits.OnesCount32(seats)), uint(c.Size)&63
	head := peek(data, 0)
	changed := head >> 1 & (1<<(covered&63) - 1)
	// word has the bits from position on, and is good up to the position in end. Most rows need no second look.
	position, end := 1+covered, uint(peeked)
	word := head >> (position & 63)
	contiguous := seats&(seats+1) == 0
	for ; changed != 0; changed &= changed - 1 {
		seat := bits.TrailingZeros64(changed)
		if !contiguous {
			seat = nthSeat(seats, seat)
		}
		if position+size > end {
			word, end = peek(data, position), position+peeked
		}
		input, mask := row[seat*c.Size:], word&(1<<size-1)
		word, position = word>>size, position+size
		for ; mask != 0; mask &= mask - 1 {
			if position+longCode > end {
				word, end = peek(data, position), position+peeked
			}
			difference, length := byte(word>>1), uint(longCode)
			if word&1 == 0 {
				difference, length = byte(int8(difference<<4)>>4), shortCode
			}
			word, position = word>>length, position+length
			input[bits.TrailingZeros64(mask)] += difference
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
