package schema

import (
	"math/bits"
	"unsafe"
)

// index finds a tracer's extents by address. It is small, so that it stays in the cache.
type index struct {
	// table is a hash table with open addressing. Each entry is one more than the index of an extent, or 0. The
	// first stays 0, for nil.
	table []int32
	shift uint
	// keys has a spare, and then each extent's address. That of a single value has its node in the bits that no address
	// uses, so that the common case reads no extent.
	keys []uint64
}

// sparseness is how many entries of the table there are, at least, for each extent.
const sparseness = 4

// scatter hashes an address. That of nil is 0.
func scatter(address unsafe.Pointer, shift uint) int {
	return int(uint64(uintptr(address)) * 0x9e3779b97f4a7c15 >> (shift & 63))
}

func singleTag(n *node) uint64 { return uint64(n.id+1) << 48 }

func keyOf(at unsafe.Pointer, n *node, count int) uint64 {
	if count == 1 {
		return uint64(uintptr(at)) | singleTag(n)
	}
	return uint64(uintptr(at))
}

// entry returns the entry of the table that has an extent, or the empty one where it belongs.
func (t *tracer) entry(at unsafe.Pointer, n *node, count int) *int32 {
	key := keyOf(at, n, count)
	for i := scatter(at, t.shift) + count&^1*5; ; i++ {
		entry := &t.table[max(i&(len(t.table)-1), 1)]
		if *entry == 0 || t.keys[*entry] == key && (count == 1 || t.extents[*entry-1].node == n && t.extents[*entry-1].count == count) {
			return entry
		}
	}
}

// find returns an extent that the trace has reached.
func (t *tracer) find(at unsafe.Pointer, n *node, count int) *extent {
	return &t.extents[*t.entry(at, n, count)-1]
}

// reachSingle is reach for a pointer to one value, with a short cut for a new one of a type that is waiting already.
func (t *tracer) reachSingle(at unsafe.Pointer, n *node) int32 {
	entry, p, index := &t.table[max(scatter(at, t.shift), 1)], &t.pools[n.id], len(t.extents)
	if *entry != 0 || !p.short || p.constant || p.scanned == len(p.reached) || len(t.keys)+1 == cap(t.keys) {
		return t.reach(at, n, 1, 1, row)
	}
	*entry, t.keys, p.reached = int32(index+1), append(t.keys, keyOf(at, n, 1)), append(p.reached, span{at, 1, int32(index)})
	t.extents = t.extents[:index+1]
	e := &t.extents[index]
	e.at, e.node, e.count, e.room, e.block, e.number, e.kind = at, n, 1, 1, int32(index), 0, row
	return int32(index + 1)
}

// reach returns one more than the index of an extent, which it adds if it is new.
func (t *tracer) reach(at unsafe.Pointer, n *node, count, room int, kind extentKind) int32 {
	entry, p := t.entry(at, n, count), &t.pools[n.id]
	if *entry != 0 {
		if room > count {
			e := &t.extents[*entry-1]
			e.room, p.tangled = max(e.room, room), true
		}
		return *entry
	}
	index := int32(len(t.extents))
	*entry, t.keys = index+1, append(t.keys, keyOf(at, n, count))
	t.extents = append(t.extents, extent{at: at, node: n, count: count, room: room, block: index, kind: kind})
	e := &t.extents[index]
	if t.constants != nil && (kind == row && p.constant || kind == table || kind == constant) {
		t.constants.claim(e)
	}
	switch e.kind {
	case table:
		e.entries, t.tables = int32(len(t.tables)), append(doubled(t.tables, 1), index)
	case constant:
		t.claimed = append(t.claimed, index)
	default:
		if p.scanned == len(p.reached) {
			if t.waiting = append(t.waiting, n); p.scanned == 0 {
				t.met = append(t.met, n)
			}
		}
		p.reached = append(doubled(p.reached, 1), span{at, int32(count), index})
		p.short, p.tangled = p.short || room == 1 && kind == row, p.tangled || count != 1 || room != 1
	}
	if len(t.keys) == cap(t.keys) {
		t.resize(2 * len(t.extents))
	}
	return index + 1
}

// resize makes room for so many extents.
func (t *tracer) resize(extents int) {
	if extents < cap(t.keys) {
		return
	}
	width := bits.Len(uint(sparseness*extents - 1))
	t.index = index{make([]int32, 1<<width), uint(64 - width), make([]uint64, 1, extents+1)}
	t.extents = append(make([]extent, 0, extents), t.extents...)
	for i := range t.extents {
		e := &t.extents[i]
		*t.entry(e.at, e.node, e.count), t.keys = int32(i+1), append(t.keys, keyOf(e.at, e.node, e.count))
	}
}
