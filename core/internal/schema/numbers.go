package schema

import (
	"encoding/binary"
	"fmt"
	"reflect"
)

// intSize is the size in a snapshot of an int or a uint, whatever it is in memory.
const intSize = 8

// Processors disagree on the sign and the payload of a NaN, so a snapshot holds only these.
const (
	quietNaN32 = 0x7fc00000
	quietNaN64 = 0x7ff8000000000000
)

func (n *node) describeNumber() {
	n.packed, n.flat, n.hasBool = n.size, true, n.kind == reflect.Bool
	if n.kind == reflect.Int || n.kind == reflect.Uint {
		n.packed = intSize
	}
	n.checked = n.hasBool || n.size < n.packed
}

// floatSize is the size of a float, or of each half of a complex number, and 0 for anything else.
func (n *node) floatSize() int {
	switch n.kind {
	case reflect.Float32, reflect.Complex64:
		return 4
	case reflect.Float64, reflect.Complex128:
		return 8
	}
	return 0
}

func (n *node) checkFits(bits uint64) error {
	if n.kind == reflect.Int && int64(int(bits)) != int64(bits) || n.kind == reflect.Uint && uint64(uint(bits)) != bits {
		return fmt.Errorf("an %s holds %#x, which is too large for this 32-bit build", n.kind, bits)
	}
	return nil
}

func oneNaN32(bits uint32) uint32 {
	if bits<<1 > 0xff<<24 {
		return quietNaN32
	}
	return bits
}

func oneNaN64(bits uint64) uint64 {
	if bits<<1 > 0x7ff<<53 {
		return quietNaN64
	}
	return bits
}

// convert runs a move of numbers whose snapshot is more than their bytes.
func (m *move) convert(memory, packed column, count int, way direction) {
	order := binary.LittleEndian
	for e := range count {
		value := memory.at(e)
		switch {
		case m.kind == moveFloat64s && way == toSnapshot:
			for at := 0; at < m.size; at += 8 {
				order.PutUint64(wordAt[[8]byte](packed.at(e), at)[:], oneNaN64(*wordAt[uint64](value, at)))
			}
		case m.kind == moveFloat64s:
			for at := 0; at < m.size; at += 8 {
				*wordAt[uint64](value, at) = order.Uint64(wordAt[[8]byte](packed.at(e), at)[:])
			}
		case m.kind == moveFloat32s && way == toSnapshot:
			for at := 0; at < m.size; at += 4 {
				order.PutUint32(wordAt[[4]byte](packed.at(e), at)[:], oneNaN32(*wordAt[uint32](value, at)))
			}
		case m.kind == moveFloat32s:
			for at := 0; at < m.size; at += 4 {
				*wordAt[uint32](value, at) = order.Uint32(wordAt[[4]byte](packed.at(e), at)[:])
			}
		case way == toMemory:
			*(*uint)(value) = uint(order.Uint64(bytesAt(packed.at(e), intSize)))
		case m.kind == moveInt:
			order.PutUint64(bytesAt(packed.at(e), intSize), uint64(*(*int)(value)))
		default:
			order.PutUint64(bytesAt(packed.at(e), intSize), uint64(*(*uint)(value)))
		}
	}
}
