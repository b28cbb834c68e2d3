package shrink

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// The runtime's symbol table, the pclntab, is laid out as pcHeader and _func in package runtime say:
//
//	header | names | files | value tables | list of (entry, record's offset) | records
//
// A value table gives a number, such as the line, for each place in a function. Records point to them by offset, and
// an offset of zero is no table.
const (
	// symbolsMagic names this layout, which Go has had since 1.20, with pointers of eight bytes. The count of
	// functions follows it.
	symbolsMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"
	headerSize   = 72
	// The offsets of a record's further value tables follow it.
	recordSize = 44
)

// These are places in the header, of words that say where each part begins.
const namesStart, filesStart, valuesStart, listStart = 32, 40, 56, 64

// These are places in a record.
const (
	nameField         = 4
	stackField        = 16
	fileField         = 20
	lineField         = 24
	furtherCountField = 28
	fileListField     = 32
	firstLineField    = 36
	preemptionField   = recordSize
)

var order = binary.LittleEndian

// symbols holds slices of a program's memory.
type symbols struct {
	names, values []byte
	records       []record
}

type record struct {
	name, fields []byte
}

// readSymbols fails unless all of the table is as expected. The count tells it from that of an embedded program.
func readSymbols(memory []byte, functions int) (s symbols, ok bool) {
	start := bytes.Index(memory, order.AppendUint64([]byte(symbolsMagic), uint64(functions)))
	if start < 0 || len(memory)-start < headerSize {
		return s, false
	}
	table := memory[start:]
	at := func(field int) uint64 { return order.Uint64(table[field:]) }
	if !slices.IsSorted([]uint64{headerSize, at(namesStart), at(filesStart), at(valuesStart), at(listStart), uint64(len(table))}) {
		return s, false
	}
	s.names, s.values = table[at(namesStart):at(filesStart)], table[at(valuesStart):at(listStart)]
	// End is where the list, and then the latest record, ends.
	list, end := table[at(listStart):], 8*functions
	if end > len(list) {
		return s, false
	}
	for pair := range slices.Chunk(list[:end], 8) {
		fields := from(list, pair[4:])
		if len(fields) < recordSize || len(fields) > len(list)-end || !bytes.Equal(fields[:4], pair[:4]) {
			return s, false
		}
		size := recordSize + 4*int64(order.Uint32(fields[furtherCountField:]))
		name, _, ended := bytes.Cut(from(s.names, fields[nameField:]), []byte{0})
		if size > int64(len(fields)) || !ended {
			return s, false
		}
		s.records, end = append(s.records, record{name, fields[:size]}), len(list)-len(fields)+int(size)
	}
	return s, true
}

// from returns what follows the offset in a field, or nothing if that is past the end.
func from(part, field []byte) []byte {
	return part[min(int64(order.Uint32(field)), int64(len(part))):]
}

// valuesAt returns the value table at an offset: pairs of a change and a distance, up to a change of zero that is not
// the first.
func (s symbols) valuesAt(field []byte) (table []byte, ok bool) {
	table = from(s.values, field)
	for size := 0; ; {
		change, first := binary.Uvarint(table[size:])
		if first > 0 && change == 0 && size > 0 {
			return table[:size+first], true
		}
		_, second := binary.Uvarint(table[size+max(first, 0):])
		if first <= 0 || second <= 0 {
			return nil, false
		}
		size += first + second
	}
}
