package schema

import (
	"math"
	"math/bits"
	"reflect"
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
	// entries is, for a table, its index in the tracer's tables and entries.
	entries int32
	kind    extentKind
}

// These stand in followed for an interface whose value is in no extent.
const (
	inPlace = -1 // a copy shares it
	within  = -2 // it is the interface's own data, and its references come later
)

// entries are the keys and values of a map, read out into two rows.
type entries struct{ keys, values unsafe.Pointer }

// A batch is extents of one type that are scanned together: a stretch of its pool's list, or else one map.
type batch struct {
	node       *node
	first, end int32
}

// A tracer finds all the memory that a value leads to. It keeps queues, so a long list takes no stack. There is one for
// each type, because going down one field of many values is several times quicker than going through each value.
type tracer struct {
	*graph
	constants *constants

	extents []extent
	index
	// followed has, for each reference in the order of the scan, one more than the index of its extent, or 0 if it has
	// none. A copy goes in the same order, and finds where each extent went in copies.
	followed []int32
	copies   []unsafe.Pointer
	// batches are in the order of the scan. met has the nodes that have rows or boxes, and waiting those with some to scan.
	batches      []batch
	met, waiting []*node
	// tables, unions and claimed have the indexes of the extents that are maps, unions and constants.
	tables, unions, claimed []int32
	// entries has one for each table that has been read.
	entries []entries
	pools   []pool // by the ids of nodes
	// byAddress has the rows that may overlap.
	byAddress sorter
	iterator  reflect.MapIter
	// viewed is the map that mapAt last returned.
	viewed unsafe.Pointer
	saved  []byte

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
	t.extents, t.keys, t.followed, t.entries = t.extents[:0], t.keys[:1], t.followed[:0], t.entries[:0]
	t.tables, t.unions, t.claimed = t.tables[:0], t.unions[:0], t.claimed[:0]
	t.batches, t.met, t.waiting = t.batches[:0], t.met[:0], t.waiting[:0]
	clear(t.table)
	for i := range t.pools {
		p := &t.pools[i]
		p.entries.used, p.reached, p.scanned, p.short, p.tangled = 0, p.reached[:0], 0, false, false
		p.constant = constants != nil && constants.mayHold[i]
	}
}

// trace lists the extents of the value at memory, which is the first, and finds their blocks.
func (t *tracer) trace(memory unsafe.Pointer, constants *constants, work int64) {
	t.reset(constants, work)
	root := t.nodes[0]
	t.reach(memory, root.base, root.units, root.units, row)
	t.scanAll()
	t.merge()
}

// scanAll goes on until nothing that was reached is left to scan.
func (t *tracer) scanAll() {
	for next := 0; t.work >= 0; {
		switch {
		case next < len(t.waiting):
			next++
			t.scanBatch(t.waiting[next-1])
		case len(t.entries) < len(t.tables):
			index := t.tables[len(t.entries)]
			e := &t.extents[index]
			n, count, read := e.node, e.count, t.readMap(e)
			t.batches = append(doubled(t.batches, 1), batch{first: index})
			if !t.collects || t.encoder.orderConstants(n, read, count) {
				t.scan(n.key, read.keys, count)
				t.scan(n.elem, read.values, count)
			}
		default:
			return
		}
		if next == len(t.waiting) {
			next, t.waiting = 0, t.waiting[:0]
		}
	}
}

// group is how many values get a field done before the next field is, so that they stay in the cache.
const group = 32

func (t *tracer) scanBatch(n *node) {
	p := &t.pools[n.id]
	reached := p.reached[p.scanned:]
	t.batches = append(doubled(t.batches, 1), batch{n, int32(p.scanned), int32(len(p.reached))})
	if p.scanned = len(p.reached); !n.refers {
		return
	}
	var values [group]unsafe.Pointer
	filled := 0
	for _, r := range reached {
		if r.count > 1 {
			if t.work -= int64(r.count) * int64(n.size); t.work < 0 {
				return
			}
		}
		for i := range int(r.count) {
			values[filled] = unsafe.Add(r.at, i*n.size)
			if filled++; filled == group {
				t.scanGroup(n, values[:])
				filled = 0
			}
		}
	}
	t.scanGroup(n, values[:filled])
}

func (t *tracer) readMap(e *extent) entries {
	n := e.node
	keys, values := &t.pools[n.key.id].entries, &t.pools[n.elem.id].entries
	read := entries{keys: keys.take(n.key, e.count, keys.size)}
	read.values = values.take(n.elem, e.count, values.size)
	t.entries = append(doubled(t.entries, len(t.tables)-len(t.entries)), read)
	t.iterator.Reset(t.mapAt(n, e.at))
	for i := 0; i < e.count && t.iterator.Next(); i++ {
		t.view(n.key, unsafe.Add(read.keys, i*n.key.size), 1).Index(0).SetIterKey(&t.iterator)
		t.view(n.elem, unsafe.Add(read.values, i*n.elem.size), 1).Index(0).SetIterValue(&t.iterator)
	}
	return read
}

// scan follows the references in a row of values.
func (t *tracer) scan(n *node, memory unsafe.Pointer, count int) {
	for first := 0; first < count && n.refers; first += group {
		var values [group]unsafe.Pointer
		t.scanGroup(n, spread(values[:min(group, count-first)], unsafe.Add(memory, first*n.size), n.size))
	}
}

func spread(values []unsafe.Pointer, first unsafe.Pointer, size int) []unsafe.Pointer {
	for i := range values {
		values[i] = unsafe.Add(first, i*size)
	}
	return values
}

// doubled returns a list with room for more. Doubling leaves less garbage than append's own growth does, which keeps
// down what a snapshot can make a restore allocate.
func doubled[T any](list []T, more int) []T {
	if cap(list)-len(list) >= more {
		return list
	}
	return append(make([]T, 0, 2*len(list)+more), list...)
}

// follows adds so many entries to followed, for the caller to set.
func (t *tracer) follows(count int) []int32 {
	start := len(t.followed)
	t.followed = doubled(t.followed, count)[:start+count]
	return t.followed[start:]
}

// scanGroup follows the references in some values. The copy must go through just the same ones, in the same order.
func (t *tracer) scanGroup(n *node, values []unsafe.Pointer) {
	for _, p := range n.pointers {
		t.scanPointers(values, p.offset, p.elem)
	}
	for i := range n.faces {
		t.scanFaces(values, &n.faces[i])
	}
	for _, s := range n.others {
		for i := 0; i < len(values) && s.role != text; i++ {
			t.scanSlot(s.node, unsafe.Add(values[i], s.offset))
		}
	}
}

// scanPointers first looks for each pointer in the one place where it most likely is. That loop has no branch, so the
// processor does many at once.
func (t *tracer) scanPointers(values []unsafe.Pointer, offset int, elem *node) {
	followed, missed := t.follows(len(values)), uint32(0)
	table, keys, shift, tag := t.table, t.keys, t.shift, singleTag(elem)
	keys[0] = tag // which nil matches
	for i, value := range values {
		at := *wordAt[unsafe.Pointer](value, offset)
		found := table[scatter(at, shift)]
		followed[i], missed = found, missed<<1|unless(keys[found] == uint64(uintptr(at))|tag)
	}
	for missed <<= group - len(values); missed != 0; {
		i := bits.LeadingZeros32(missed)
		followed[i], missed = t.reachSingle(*wordAt[unsafe.Pointer](values[i], offset), elem), missed&^(1<<31>>i)
	}
}

func unless(holds bool) uint32 {
	if holds {
		return 0
	}
	return 1
}

// scanFaces does the same for interfaces, which mostly hold pointers.
func (t *tracer) scanFaces(values []unsafe.Pointer, s *slot) {
	followed, missed, direct := t.follows(len(values)), uint32(0), uint32(0)
	table, keys, shift, cases, caseShift, offset := t.table, t.keys, t.shift, t.cases.byWord, t.cases.shift, s.offset
	keys[0] = 0
	for i, value := range values {
		held := *wordAt[face](value, offset)
		c, found := &cases[scatter(held.word, caseShift)], table[scatter(held.data, shift)]
		wrong := keys[found] ^ (uint64(uintptr(held.data)) | c.tag) | uint64(uintptr(c.word)^uintptr(held.word))
		followed[i], missed = found, missed<<1|unless(wrong == 0)
	}
	for missed <<= group - len(values); missed != 0; {
		i := bits.LeadingZeros32(missed)
		held := wordAt[face](values[i], offset)
		missed &^= 1 << 31 >> i
		switch c := t.cases.find(held.word); {
		case held.word == nil:
			followed[i] = 0
		case c == nil:
			followed[i] = inPlace
			t.noteUnlisted(s.node, unsafe.Pointer(held))
		case c.single != nil && held.data != nil:
			followed[i] = t.reachSingle(held.data, c.single)
		case c.inert:
			followed[i] = inPlace
		case c.direct:
			followed[i], direct = within, direct|1<<i
		default:
			followed[i] = t.reach(held.data, c.node, 1, 1, box)
		}
	}
	for ; direct != 0; direct &= direct - 1 {
		held := wordAt[face](values[bits.TrailingZeros32(direct)], s.offset)
		t.scanGroup(t.cases.find(held.word).node, []unsafe.Pointer{unsafe.Pointer(&held.data)})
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
	t.follows(1)[0] = found
}
