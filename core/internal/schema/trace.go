package schema

import (
	"math"
	"math/bits"
	"reflect"
	"slices"
	"unsafe"
)

// extentKind says what sort of memory an extent is.
type extentKind uint8

const (
	row      extentKind = iota // values that pointers and slices point at
	box                        // the value in an interface
	table                      // a map
	constant                   // part of the constants, or a func among them
	union                      // rows that overlap, taken together
)

// An extent is what one reference leads to: count values of a node. References that lead to just the same share one.
type extent struct {
	at   unsafe.Pointer
	node *node
	// room is count and the spare capacity after it.
	count, room int
	// block is the index of the extent that holds it, which is its own unless it overlaps another. For a constant it is
	// an index in the constants' blocks.
	block int32
	// number is, for a block, one more than its position in the snapshot, and 0 until it has one.
	number int32
	// entries is, for a table, its index in the tracer's.
	entries int32
	kind    extentKind
}

// indexEntry finds an extent. For a single value it says all, so that the common case reads no extent.
type indexEntry struct {
	address uintptr
	// single is one more than the id of the node, if the count is 1.
	single int32
	extent int32 // plus one
}

// inPlace stands in followed for an interface whose value is in no extent.
const inPlace = -1

// entries are the keys and values of a map, read out into two rows.
type entries struct{ keys, values unsafe.Pointer }

// A tracer finds all the memory that a value leads to. It keeps a queue, so a long list takes no stack.
type tracer struct {
	*graph
	constants *constants

	extents []extent
	index   []indexEntry // by address; open addressing
	shift   uint
	// followed has, for each reference in the order of the scan, one more than the index of its extent, or 0 if it has
	// none. A copy goes in the same order, and finds where each extent went in copies.
	followed []int32
	copies   []unsafe.Pointer
	entries  []entries
	pools    []pool // by the ids of nodes
	sorter   sorter
	iterator reflect.MapIter
	table    unsafe.Pointer
	saved    []byte

	// work is how many more bytes may be scanned.
	work int64
	// collects is set while the constants themselves are traced.
	collects bool

	fault    *fault
	unlisted []reflect.Type
	encoder  encoder
}

// unlimited is the work allowed on a state that the rules made.
const unlimited = math.MaxInt64

func (g *graph) newTracer() *tracer {
	t := &tracer{graph: g, pools: make([]pool, len(g.nodes))}
	t.encoder.tracer = t
	t.resize(16)
	return t
}

func (t *tracer) reset(constants *constants, work int64) {
	t.constants, t.work, t.fault, t.unlisted = constants, work, nil, nil
	t.extents, t.followed, t.entries = t.extents[:0], t.followed[:0], t.entries[:0]
	clear(t.index)
	for i := range t.pools {
		p := &t.pools[i]
		p.entries.used, p.wanted, p.met, p.tangled = 0, 0, false, false
	}
}

// trace lists the extents of the value at memory, which is the first, and finds their blocks.
func (t *tracer) trace(memory unsafe.Pointer, constants *constants, work int64) {
	t.reset(constants, work)
	root := t.nodes[0]
	t.reach(memory, root.base, root.units, root.units, row)
	t.scanFrom(0)
	t.merge()
}

func (t *tracer) scanFrom(first int) {
	for i := first; i < len(t.extents) && t.work >= 0; i++ {
		switch e := &t.extents[i]; {
		case e.kind == table:
			n, count, read := e.node, e.count, t.readMap(e)
			if !t.collects || t.encoder.orderConstants(n, read, count) {
				t.scan(n.key, read.keys, count)
				t.scan(n.elem, read.values, count)
			}
		case e.kind != constant && e.node.refers:
			t.work -= int64(e.count * e.node.size)
			t.scan(e.node, e.at, e.count)
		}
	}
}

func (t *tracer) readMap(e *extent) entries {
	n := e.node
	keys, values := &t.pools[n.key.id].entries, &t.pools[n.elem.id].entries
	read := entries{keys: keys.take(n.key, e.count, keys.size)}
	read.values = values.take(n.elem, e.count, values.size)
	e.entries, t.entries = int32(len(t.entries)), append(t.entries, read)
	t.iterator.Reset(t.mapAt(n, e.at))
	for i := 0; i < e.count && t.iterator.Next(); i++ {
		t.view(n.key, unsafe.Add(read.keys, i*n.key.size), 1).Index(0).SetIterKey(&t.iterator)
		t.view(n.elem, unsafe.Add(read.values, i*n.elem.size), 1).Index(0).SetIterValue(&t.iterator)
	}
	return read
}

// scan follows the references in count values. The copy must go through just the same ones, in the same order.
func (t *tracer) scan(n *node, memory unsafe.Pointer, count int) {
	for e := 0; e < count && n.refers; e++ {
		value := unsafe.Add(memory, e*n.size)
		for _, p := range n.pointers {
			var found int32
			if at := *wordAt[unsafe.Pointer](value, p.offset); at != nil {
				if found = t.recall(at, p.elem); found == 0 {
					found = t.reach(at, p.elem, 1, 1, row)
				}
			}
			t.followed = append(t.followed, found)
		}
		for _, offset := range n.faces {
			var found int32
			if held := wordAt[face](value, offset); held.word != nil {
				if c := t.cases.find(held.word); c == nil || c.single == nil || held.data == nil {
					t.scanInterface(n, offset, c, held)
					continue
				} else if found = t.recall(held.data, c.single); found == 0 {
					found = t.reach(held.data, c.single, 1, 1, row)
				}
			}
			t.followed = append(t.followed, found)
		}
		for i := range n.others {
			s := &n.others[i]
			t.scanSlot(s.node, unsafe.Add(value, s.offset))
		}
	}
}

// recall is the quick try at finding a single value that has been reached before. It returns 0 if it fails.
func (t *tracer) recall(at unsafe.Pointer, n *node) int32 {
	if entry := &t.index[scatter(at, t.shift)]; entry.address == uintptr(at) && int(entry.single) == n.id+1 {
		return entry.extent
	}
	return 0
}

func (t *tracer) scanInterface(within *node, offset int, c *typeCase, held *face) {
	switch {
	case c == nil:
		t.noteUnlisted(within.slots[slices.IndexFunc(within.slots, func(s slot) bool { return s.offset == offset })].node, unsafe.Pointer(held))
		fallthrough
	case c.inert:
		t.followed = append(t.followed, inPlace)
	case c.direct:
		t.followed = append(t.followed, inPlace)
		t.scan(c.node, unsafe.Pointer(&held.data), 1)
	default:
		t.followed = append(t.followed, t.reach(held.data, c.node, 1, 1, box))
	}
}

func (t *tracer) scanSlot(n *node, value unsafe.Pointer) {
	if n.role == inline {
		t.scan(n.elem, value, n.length)
	}
	if n.role < slice || n.role > function {
		return
	}
	var found int32
	switch first, elem := *(*unsafe.Pointer)(value), n.elem; {
	case first == nil:
	case n.role == pointer:
		if elem.size > 0 {
			found = t.reach(first, elem.base, elem.units, elem.units, row)
		}
	case n.role == slice:
		if header := (*sliceHeader)(value); header.cap*elem.size > 0 {
			found = t.reach(first, elem.base, header.length*elem.units, header.cap*elem.units, row)
		}
	case n.role == mapped:
		found = t.reach(first, n.class, t.mapAt(n, first).Len(), 0, table)
	default:
		if found = t.reach(first, n.class, 0, 0, constant); t.extents[found-1].block < 0 {
			t.fail(value, "it is a closure, or a func that core.Constant does not list")
		}
	}
	t.followed = append(t.followed, found)
}

// entry returns the entry of the index that has an extent, or the empty one where it belongs.
func (t *tracer) entry(at unsafe.Pointer, n *node, count int) *indexEntry {
	index := t.index
	for i := scatter(at, t.shift) + count&^1*5; ; i++ {
		entry := &index[i&(len(index)-1)]
		if entry.extent == 0 {
			return entry
		}
		if entry.address == uintptr(at) {
			if e := &t.extents[entry.extent-1]; e.node == n && e.count == count {
				return entry
			}
		}
	}
}

func (entry *indexEntry) set(e *extent, index int) {
	if *entry = (indexEntry{address: uintptr(e.at), extent: int32(index + 1)}); e.count == 1 {
		entry.single = int32(e.node.id + 1)
	}
}

// find returns an extent that the trace has reached.
func (t *tracer) find(at unsafe.Pointer, n *node, count int) *extent {
	return &t.extents[t.entry(at, n, count).extent-1]
}

// reach returns one more than the index of an extent, which it adds if it is new.
func (t *tracer) reach(at unsafe.Pointer, n *node, count, room int, kind extentKind) int32 {
	entry := t.entry(at, n, count)
	if entry.extent != 0 {
		if room > count {
			e := &t.extents[entry.extent-1]
			e.room, t.pools[n.id].tangled = max(e.room, room), true
		}
		return entry.extent
	}
	index := len(t.extents)
	t.extents = t.extents[:index+1]
	e := &t.extents[index]
	e.at, e.node, e.count, e.room, e.block, e.number, e.kind = at, n, count, room, int32(index), 0, kind
	entry.set(e, index)
	if t.constants != nil && (kind == row && t.constants.mayHold[n.id] || kind == table || kind == constant) {
		t.constants.claim(e)
	}
	if p := &t.pools[n.id]; e.kind == row {
		p.met, p.tangled = true, p.tangled || count != 1 || room != 1
	}
	if len(t.extents) == cap(t.extents) || 2*len(t.extents) > len(t.index) {
		t.resize(2 * len(t.extents))
	}
	return int32(index + 1)
}

// resize makes room for so many extents. Doubling leaves less garbage than append's own growth does.
func (t *tracer) resize(extents int) {
	if extents <= cap(t.extents) && 2*extents <= len(t.index) {
		return
	}
	width := bits.Len(uint(2*extents - 1))
	t.index, t.shift = make([]indexEntry, 1<<width), uint(64-width)
	t.extents = append(make([]extent, 0, extents), t.extents...)
	for i := range t.extents {
		e := &t.extents[i]
		t.entry(e.at, e.node, e.count).set(e, i)
	}
}
