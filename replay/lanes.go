package replay

// A chunk's body codes its rows by lane. A lane is one byte of the row through all of the chunk's ticks, starting
// from zero. Lanes go in groups: the marks, then the first input byte of every seat, then the second, and so on. So
// like sits beside like, which is what lets deflate do well.
//
//	commands  count:uvarint, then for each: rows since the last:uvarint seat:uvarint length:uvarint data
//	groups    for each lane: changes:uvarint
//	          relative:u8
//	          for each lane, for each change: unchanged rows before it:uvarint
//	          for each lane, for each change: the new byte, or if relative the new byte less the old

import (
	"bytes"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/retick/retick/core"
)

// laneGroup is count lanes, step bytes apart in the row.
type laneGroup struct {
	first, step, count int
}

func (g laneGroup) lane(i int) int { return g.first + i*g.step }

func (s frameShape) groups() int { return 1 + s.inputSize }

func (s frameShape) group(index int) laneGroup {
	if index == 0 {
		return laneGroup{step: 1, count: marksSize}
	}
	return laneGroup{first: marksSize + index - 1, step: s.inputSize, count: s.seats}
}

// laneEncoder keeps its buffers from one chunk to the next.
type laneEncoder struct {
	body, gaps, values, deltas []byte
	// breaks are the places in body where one kind of data gives way to another.
	breaks []int
}

// encode fills body. If it is to be compressed, each group takes the form that looks smaller.
func (e *laneEncoder) encode(block *frameBlock, compressed bool) {
	e.body, e.breaks = binary.AppendUvarint(e.body[:0], uint64(len(block.commands))), e.breaks[:0]
	lastRow := 0
	for i, command := range block.commands {
		for _, number := range [...]int{block.commandRows[i] - lastRow, int(command.Seat), len(command.Data)} {
			e.body = binary.AppendUvarint(e.body, uint64(number))
		}
		e.body, lastRow = append(e.body, command.Data...), block.commandRows[i]
	}
	for index := range block.groups() {
		group := block.group(index)
		e.gaps, e.values, e.deltas = e.gaps[:0], e.values[:0], e.deltas[:0]
		for i := range group.count {
			e.body = binary.AppendUvarint(e.body, uint64(e.scanLane(block, group.lane(i))))
		}
		// A wheel's differences have less entropy than its values, and a button's do not.
		relative, values := byte(0), e.values
		if compressed && concentration(e.deltas) > concentration(e.values) {
			relative, values = 1, e.deltas
		}
		e.body = append(e.body, relative)
		for _, part := range [...][]byte{e.gaps, values} {
			e.body = append(e.body, part...)
			e.breaks = append(e.breaks, len(e.body))
		}
	}
}

// scanLane appends a lane's changes to gaps, values and deltas, and returns how many there are.
func (e *laneEncoder) scanLane(block *frameBlock, lane int) int {
	start, gap, last := len(e.values), uint64(0), byte(0)
	for at, size := lane, block.rowSize(); at < len(block.rows); at += size {
		value := block.rows[at]
		if value == last {
			gap++
			continue
		}
		e.gaps, e.values, e.deltas = binary.AppendUvarint(e.gaps, gap), append(e.values, value), append(e.deltas, value-last)
		gap, last = 0, value
	}
	return len(e.values) - start
}

// concentration is higher for the one, of two runs of bytes of the same length, that has less entropy.
func concentration(data []byte) float64 {
	var counts [256]int
	for _, b := range data {
		counts[b]++
	}
	sum := 0.0
	for _, count := range counts {
		if count > 1 {
			sum += float64(count) * math.Log2(float64(count))
		}
	}
	return sum
}

var errBadBody = errors.New("its frames are malformed")

// decode fills the block with count rows from a chunk's body.
func (b *frameBlock) decode(body []byte, count int) error {
	in := cursor{data: body}
	b.decodeCommands(&in, count)
	size := b.rowSize()
	b.rows = slices.Grow(b.rows[:0], count*size)[:count*size]
	clear(b.rows)
	moving := uint32(0)
	for index := range b.groups() {
		if changed := b.decodeGroup(&in, b.group(index), count); index > 0 {
			moving |= changed
		}
	}
	if !in.done() {
		return errBadBody
	}
	var frame core.PackedFrame
	for row := range count {
		if row > 0 {
			changes := b.rows[row*size:][:size]
			subtle.XORBytes(changes, changes, b.rows[(row-1)*size:][:size])
		}
		b.view(&frame, row)
		if err := b.check(&frame, moving); err != nil {
			return err
		}
	}
	return nil
}

func (b *frameBlock) decodeCommands(in *cursor, count int) {
	row := 0
	for left := in.number(min(len(in.data)/3, count*maxFrameCommands)); left > 0 && !in.failed; left-- {
		row += in.number(count - 1 - row)
		seat := in.number(b.seats - 1)
		data := bytes.Clone(in.bytes(in.number(core.MaxCommandBytes)))
		b.commands, b.commandRows = append(b.commands, core.Command{Seat: uint8(seat), Data: data}), append(b.commandRows, row)
	}
}

// decodeGroup writes each change into its row as old XOR new, and returns the set of lanes that have any.
func (b *frameBlock) decodeGroup(in *cursor, group laneGroup, count int) (changed uint32) {
	var counts [core.MaxSeats]int
	total := 0
	for i := range group.count {
		counts[i] = in.number(count)
		total += counts[i]
	}
	keep := -byte(in.number(1))
	gaps := in.bytes(uvarintsSize(in.data, total))
	values := in.bytes(total)
	size, rows := b.rowSize(), b.rows
	for i := 0; i < group.count && !in.failed; i++ {
		changes := counts[i]
		if changes > 0 {
			changed |= 1 << i
		}
		at, last := group.lane(i)-size, byte(0)
		for _, value := range values[:changes] {
			gap, width := uint64(gaps[0]), 1
			if gap >= 0x80 {
				if gap, width = binary.Uvarint(gaps); width <= 0 || gap > maxChunkTicks {
					in.fail()
					return 0
				}
			}
			gaps, at = gaps[width:], at+int(gap+1)*size
			if at >= len(rows) {
				in.fail()
				return 0
			}
			value += last & keep
			rows[at], last = last^value, value
		}
		values = values[changes:]
	}
	return changed
}

// uvarintsSize returns the size of the count uvarints that data starts with, or more than len(data) if it has fewer.
func uvarintsSize(data []byte, count int) int {
	size := 0
	for ; count >= 8 && size+8 <= len(data); size += 8 {
		count -= bits.OnesCount64(^binary.LittleEndian.Uint64(data[size:]) & 0x8080808080808080)
	}
	for ; count > 0; size++ {
		if size == len(data) {
			return size + 1
		}
		count -= int(^data[size] >> 7)
	}
	return size
}
