package schema

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"reflect"
	"unsafe"
)

// maxKeyDepth is how deep interfaces may nest in a map's key. Go hashes a key by recursion.
const maxKeyDepth = 32

// keyOrder spells the keys of a map as bytes that sort as the keys do, on every build.
type keyOrder struct {
	spelt []byte
	ends  []int
}

func (k *keyOrder) key(index int32) []byte { return k.spelt[k.ends[index]:k.ends[index+1]] }

// spellKeys reports false if a key points at a block that has no number yet.
func (e *encoder) spellKeys(n *node, read entries, count int) bool {
	k := &e.keys
	k.spelt, k.ends = k.spelt[:0], append(k.ends[:0], 0)
	for i := range count {
		if !e.spell(n.key, unsafe.Add(read.keys, i*n.key.size), 0) {
			return false
		}
		k.ends = append(k.ends, len(k.spelt))
	}
	return true
}

// orderKeys leaves the indexes of a map's entries in the sorter, in order of key.
func (e *encoder) orderKeys(n *node, read entries, count int) {
	k := &e.keys
	e.spellKeys(n, read, count)
	// The radix sort gets the first eight bytes in which any keys differ.
	var varying [64]bool
	for i := int32(1); int(i) < count; i++ {
		first, key := k.key(0), k.key(i)
		for at := range min(max(len(first), len(key)), len(varying)) {
			varying[at] = varying[at] || at >= len(first) || at >= len(key) || first[at] != key[at]
		}
	}
	telling := make([]int, 0, 8)
	for at := 0; at < len(varying) && len(telling) < cap(telling); at++ {
		if varying[at] {
			telling = append(telling, at)
		}
	}
	e.sorter.items = e.sorter.items[:0]
	for i := range int32(count) {
		key, prefix := k.key(i), uint64(0)
		for _, at := range telling {
			if prefix <<= 8; at < len(key) {
				prefix |= uint64(key[at])
			}
		}
		e.sorter.items = append(e.sorter.items, ranked{prefix, i})
	}
	e.sorter.sort(func(a, b ranked) int {
		order := bytes.Compare(k.key(a.index), k.key(b.index))
		if order == 0 && a.index != b.index {
			e.fail(read.keys, "two keys of this map are the same in a snapshot, as NaNs are, so its entries have no order")
		}
		return order
	})
}

// orderConstants sorts the entries of a constant map in place. It reports false if they have no order of their own.
func (e *encoder) orderConstants(n *node, read entries, count int) bool {
	if !n.key.inert {
		return false
	}
	if n.elem.refers {
		e.orderKeys(n, read, count)
		values := e.view(n.elem, read.values, count)
		sorted := reflect.MakeSlice(values.Type(), count, count)
		for i, entry := range e.sorter.items {
			sorted.Index(i).Set(values.Index(int(entry.index)))
		}
		reflect.Copy(values, sorted)
	}
	return true
}

func (e *encoder) spell(n *node, value unsafe.Pointer, depth int) bool {
	switch {
	case n.size == 0:
	case n.role == text:
		e.keys.addText(*(*string)(value))
	case n.role == hooked:
		e.keys.addText(string(e.save(n, value)))
	case n.role == pointer:
		return e.spellPointer(n, value)
	case n.role == dynamic:
		return e.spellHeld((*face)(value), depth)
	case n.kind == reflect.Array:
		for i := range n.length {
			if !e.spell(n.elem, unsafe.Add(value, i*n.elem.size), depth) {
				return false
			}
		}
	case n.kind == reflect.Struct:
		for i := range n.fields {
			if f := &n.fields[i]; !f.absent && !e.spell(f.node, unsafe.Add(value, f.offset), depth) {
				return false
			}
		}
	default:
		e.keys.addNumber(n, value)
	}
	return true
}

func (e *encoder) spellPointer(n *node, value unsafe.Pointer) bool {
	var number, place uint32
	switch {
	case *(*unsafe.Pointer)(value) == nil:
	case n.elem.size == 0:
		number = 1
	default:
		x := e.target(n, value)
		if x.kind != constant && e.blockOf(x).number == 0 {
			return false
		}
		number, place = e.numberOf(x), uint32(e.positionOf(x, value).place)
	}
	e.keys.spelt = binary.BigEndian.AppendUint64(e.keys.spelt, uint64(number)<<32|uint64(place))
	return true
}

func (e *encoder) spellHeld(value *face, depth int) bool {
	c := e.cases.find(value.word)
	if c == nil {
		e.keys.spelt = binary.BigEndian.AppendUint32(e.keys.spelt, 0)
		return true
	}
	e.keys.spelt = binary.BigEndian.AppendUint32(e.keys.spelt, uint32(c.number+1))
	switch {
	case c.direct:
		return e.spell(c.node, unsafe.Pointer(&value.data), depth)
	case depth == maxKeyDepth:
		e.fail(nil, errDeepKey.Error())
		return true
	}
	return e.spell(c.node, value.data, depth+1)
}

// addText ends a string with two zeros, and follows each zero in it with a one.
func (k *keyOrder) addText(text string) {
	for i := range len(text) {
		if k.spelt = append(k.spelt, text[i]); text[i] == 0 {
			k.spelt = append(k.spelt, 1)
		}
	}
	k.spelt = append(k.spelt, 0, 0)
}

func (k *keyOrder) addNumber(n *node, value unsafe.Pointer) {
	var packed [16]byte
	n.transfer(value, unsafe.Pointer(&packed), 1, toSnapshot)
	size := min(n.packed, 8)
	number := binary.LittleEndian.Uint64(packed[:]) << (64 - 8*size)
	switch {
	case n.floatSize() > 0 && int64(number) < 0:
		number = ^number
	case n.floatSize() > 0 || n.kind >= reflect.Int && n.kind <= reflect.Int64:
		number ^= 1 << 63
	}
	binary.LittleEndian.PutUint64(packed[:], bits.ReverseBytes64(number))
	k.spelt = append(k.spelt, packed[:n.packed]...)
}
