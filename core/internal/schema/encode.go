package schema

import (
	"encoding/binary"
	"unsafe"
)

// The snapshot of a graph is its blocks of memory, numbered from 1 in the order in which a walk from the root first
// refers to them. That order does not depend on addresses. Every word is a little-endian uint32.
//
//	snapshot   the contents of each block; a heading for each block; the number of blocks
//	heading    4 × the id of its type + its section; how many values it has; for entries their map, or 0
//	contents   the numbers of all its values, as in a tree, and then the slots of each value
//	pointer    block, place
//	slice      block, place, length, capacity
//	map, func  block
//	interface  1 + the number of its case; and the value if it is direct, or else the block of its box
//	string     length, bytes; so too a value with a hook
//
// A nil reference is the one word 0. A constant's block has the top bit set. A map's entries are a block of their own,
// with each key before its value, in order of key.

// section says what a block of a snapshot is.
type section uint8

const (
	rowSection section = iota
	boxSection
	mapSection
	entriesSection
	sections
)

const (
	headingSize = 12
	constantBit = 1 << 31
)

// item is one block of a snapshot.
type item struct {
	at      unsafe.Pointer
	node    *node
	count   int
	holder  uint32 // the map that entries are of
	extent  int32  // of a row or a map
	section section
}

// encoder writes the snapshot of what its tracer found.
type encoder struct {
	*tracer
	out   []byte
	items []item
	// waiting has the maps, by number, whose keys point at blocks that have no number yet.
	waiting []int32
	keys    keyOrder
	sorter  sorter
	// onOpen, if set, is given each slice that may grow past the end of its block, and its extent if it has one.
	onOpen func(n *node, header *sliceHeader, x *extent)
}

// maxKeyRounds is how deep maps may nest whose keys are reached only through other maps with such keys.
const maxKeyRounds = 64

func (e *encoder) encode(dst []byte) []byte {
	e.out, e.items, e.waiting = dst, doubled(e.items[:0], len(e.extents)+len(e.tables)), e.waiting[:0]
	e.numberOf(&e.extents[0])
	for next, round := 0, 0; next < len(e.items); round++ {
		for ; next < len(e.items); next++ {
			e.encodeItem(next)
		}
		e.release(round < maxKeyRounds)
	}
	for i := range e.items {
		it := &e.items[i]
		e.word(uint32(it.node.id)*uint32(sections) + uint32(it.section))
		e.word(uint32(it.count))
		e.word(it.holder)
	}
	e.word(uint32(len(e.items)))
	dst, e.out = e.out, nil
	return dst
}

func (e *encoder) word(value uint32) { e.out = binary.LittleEndian.AppendUint32(e.out, value) }

func (e *encoder) add(it item) uint32 {
	e.items = append(doubled(e.items, 1), it)
	return uint32(len(e.items))
}

// blockOf returns the block that an extent is in.
func (t *tracer) blockOf(x *extent) *extent {
	if x.kind == constant {
		return &t.constants.blocks[x.block]
	}
	return &t.extents[x.block]
}

// numberOf returns the number of an extent's block, and gives it the next if it has none.
func (e *encoder) numberOf(x *extent) uint32 {
	if x.kind == constant {
		return constantBit | uint32(x.block)
	}
	block := &e.extents[x.block]
	it := item{at: block.at, node: block.node, count: block.count, extent: x.block}
	switch {
	case block.kind != table && block.count == 0:
		// Which empty slices have the same address is an accident.
		return e.add(it)
	case block.number != 0:
	case block.kind == table:
		it.section, it.count = mapSection, 0
		fallthrough
	default:
		block.number = int32(e.add(it))
	}
	return uint32(block.number)
}

func (e *encoder) encodeItem(index int) {
	switch it := e.items[index]; {
	case it.section == entriesSection:
		read := e.entries[e.extents[it.extent].entries]
		e.orderKeys(it.node, read, it.count)
		for _, entry := range e.sorter.items {
			e.values(it.node.key, unsafe.Add(read.keys, int(entry.index)*it.node.key.size), 1)
			e.values(it.node.elem, unsafe.Add(read.values, int(entry.index)*it.node.elem.size), 1)
		}
	case it.section != mapSection:
		e.values(it.node, it.at, it.count)
	case it.node.key.refers:
		e.waiting = append(e.waiting, int32(index+1))
	default:
		e.addEntries(int32(index + 1))
	}
}

func (e *encoder) addEntries(number int32) {
	it := e.items[number-1]
	it.section, it.count, it.holder = entriesSection, e.extents[it.extent].count, uint32(number)
	e.add(it)
}

// release queues the entries of the waiting maps whose keys can now be put in order. If there is none, those that
// wait never will be.
func (e *encoder) release(mayGoOn bool) {
	queued, still := len(e.items), e.waiting[:0]
	for _, number := range e.waiting {
		x := &e.extents[e.items[number-1].extent]
		if mayGoOn && e.spellKeys(x.node, e.entries[x.entries], x.count) {
			e.addEntries(number)
		} else {
			still = append(still, number)
		}
	}
	if e.waiting = still; len(still) > 0 && len(e.items) == queued {
		e.fail(e.items[still[0]-1].at, "a key of this map points at a value that nothing else in the state leads to, "+
			"so its entries have no order; delete the entry with the value, keep the values in a slice too, or key the map by an id")
	}
}

func (e *encoder) values(n *node, memory unsafe.Pointer, count int) {
	if n.flat {
		e.out = n.append(e.out, memory, count)
		return
	}
	e.out = n.numbers.append(e.out, memory, count)
	for v := range count {
		for i := range n.slots {
			s := &n.slots[i]
			e.slot(s.node, unsafe.Add(memory, v*n.size+s.offset))
		}
	}
}

func (e *encoder) slot(n *node, value unsafe.Pointer) {
	switch n.role {
	case cleared, scratch:
	case inline:
		e.values(n.elem, value, n.length)
	case text:
		e.word(uint32(len(*(*string)(value))))
		e.out = append(e.out, *(*string)(value)...)
	case hooked:
		saved := e.save(n, value)
		e.word(uint32(len(saved)))
		e.out = append(e.out, saved...)
	default:
		e.reference(n, value)
	}
}

func (e *encoder) reference(n *node, value unsafe.Pointer) {
	switch first := *(*unsafe.Pointer)(value); {
	case first == nil:
		e.word(0)
	case n.role == dynamic:
		e.held((*face)(value))
	case n.role == slice:
		e.slice(n, (*sliceHeader)(value))
	case n.role != pointer:
		e.word(e.numberOf(e.target(n, value)))
	case n.elem.size == 0:
		e.word(1)
	default:
		x := e.target(n, value)
		e.word(e.numberOf(x))
		e.word(uint32(e.positionOf(x, value).place))
	}
}

// target returns the extent that a pointer, slice, map or func leads to. It must lead to one.
func (t *tracer) target(n *node, value unsafe.Pointer) *extent {
	first := *(*unsafe.Pointer)(value)
	switch n.role {
	case pointer:
		return t.find(first, n.elem.base, n.elem.units)
	case slice:
		return t.find(first, n.elem.base, (*sliceHeader)(value).length*n.elem.units)
	case mapped:
		return t.find(first, n.class, t.mapAt(n, first).Len())
	}
	return t.find(first, n.class, 0)
}

// positionOf returns where a row is in its block. The reference is for the path in an error.
func (t *tracer) positionOf(x *extent, reference unsafe.Pointer) position {
	block := t.blockOf(x)
	if block == x {
		return position{left: x.count}
	}
	at, found := block.node.locate(block.count, x.node, x.offsetIn(block), false)
	if !found || at.left < x.count {
		t.fail(reference, "it points into a field that is left out, or into a value that has its own save; point at the whole, or keep an index")
	}
	return at
}

func (e *encoder) slice(n *node, header *sliceHeader) {
	var number uint32
	var at position
	var x *extent
	if header.cap == 0 {
		number = e.add(item{node: n.elem.base})
	} else {
		x = e.target(n, unsafe.Pointer(header))
		number, at = e.numberOf(x), e.positionOf(x, unsafe.Pointer(header))
	}
	// Spare capacity differs between builds, so only that which reaches into other live values is written.
	capacity := header.length
	if number&constantBit == 0 {
		live := at.left / n.elem.units
		if capacity = min(header.cap, live); e.onOpen != nil && capacity == live && e.items[number-1].node == n.elem.base {
			e.onOpen(n, header, x)
		}
	}
	e.word(number)
	e.word(uint32(at.place))
	e.word(uint32(header.length))
	e.word(uint32(capacity))
}

func (e *encoder) held(value *face) {
	c := e.cases.find(value.word)
	if c == nil {
		e.word(0)
		return
	}
	e.word(uint32(c.number + 1))
	if c.direct {
		e.values(c.node, unsafe.Pointer(&value.data), 1)
	} else {
		e.word(e.add(item{at: value.data, node: c.node, count: 1, section: boxSection}))
	}
}
