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
	// to is where its copy is.
	to unsafe.Pointer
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

// entries are the keys and values of a map, read out into two rows.
type entries struct{ keys, values unsafe.Pointer }

// A tracer finds all the memory that a value leads to. It keeps a queue, so a long list takes no stack.
type tracer struct {
	*graph
	constants *constants

	extents []extent
	index   []int32 // of extents, plus one, by address; open addressing
	shift   uint
	// followed has the extent of each reference, in the order of the scan. A copy goes in the same order.
	followed []int32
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
	t.followed = t.followed[:0]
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
		case e.kind != constant && len(e.node.links) > 0:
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
	links := n.links
	for e := 0; e < count && len(links) > 0; e++ {
		for i := range links {
			s := &links[i]
			value := unsafe.Add(memory, e*n.size+s.offset)
			if s.role == inline {
				t.scan(s.elem, value, s.length)
				continue
			}
			first := *(*unsafe.Pointer)(value)
			switch {
			case first == nil:
			case s.role == pointer:
				if elem := s.elem; elem.size > 0 {
					t.reach(first, elem.base, elem.units, elem.units, row)
				}
			case s.role == dynamic:
				t.scanInterface(s.node, value)
			case s.role == slice:
				if header, elem := (*sliceHeader)(value), s.elem; header.cap*elem.size > 0 {
					t.reach(first, elem.base, header.length*elem.units, header.cap*elem.units, row)
				}
			case s.role == mapped:
				t.reach(first, s.class, t.mapAt(s.node, first).Len(), 0, table)
			case !t.reachFunc(s.node, first):
				t.fail(value, "it is a closure, or a func that core.Constant does not list")
			}
		}
	}
}

func (t *tracer) scanInterface(n *node, value unsafe.Pointer) {
	held := (*face)(value)
	switch c := t.cases.find(held.word); {
	case c == nil:
		t.noteUnlisted(n, value)
	case c.role == pointer:
		if elem := c.elem; held.data != nil && elem.size > 0 {
			t.reach(held.data, elem.base, elem.units, elem.units, row)
		}
	case c.direct:
		t.scan(c.node, unsafe.Pointer(&held.data), 1)
	case !c.inert:
		t.reach(held.data, c.node, 1, 1, box)
	}
}

func (t *tracer) reachFunc(n *node, code unsafe.Pointer) bool {
	t.reach(code, n.class, 0, 0, constant)
	return t.extents[t.followed[len(t.followed)-1]].block >= 0
}

// entry returns the entry of the index that has an extent, or the empty one where it belongs.
func (t *tracer) entry(at unsafe.Pointer, n *node, count int) *int32 {
	index := t.index
	for i := scatter(at, t.shift) + count&^1*5; ; i++ {
		entry := &index[i&(len(index)-1)]
		if *entry == 0 {
			return entry
		}
		if e := &t.extents[*entry-1]; e.at == at && e.node == n && e.count == count {
			return entry
		}
	}
}

// find returns an extent that the trace has reached.
func (t *tracer) find(at unsafe.Pointer, n *node, count int) *extent {
	return &t.extents[*t.entry(at, n, count)-1]
}

// reach notes a reference.
func (t *tracer) reach(at unsafe.Pointer, n *node, count, room int, kind extentKind) {
	entry := t.entry(at, n, count)
	if *entry != 0 {
		t.followed = append(t.followed, *entry-1)
		if room > count {
			e := &t.extents[*entry-1]
			e.room, t.pools[n.id].tangled = max(e.room, room), true
		}
		return
	}
	index := int32(len(t.extents))
	*entry = index + 1
	t.followed = append(t.followed, index)
	t.extents = append(t.extents, extent{at: at, node: n, count: count, room: room, block: index, kind: kind})
	if t.constants != nil && kind != box {
		t.constants.claim(&t.extents[index])
	}
	if p := &t.pools[n.id]; t.extents[index].kind == row {
		p.met, p.tangled = true, p.tangled || count != 1 || room != 1
	}
	if len(t.extents) == cap(t.extents) || 2*len(t.extents) > len(t.index) {
		t.resize(2 * len(t.extents))
	}
}

// resize makes room for so many extents. Doubling leaves less garbage than append's own growth does.
func (t *tracer) resize(extents int) {
	if extents <= cap(t.extents) && 2*extents <= len(t.index) {
		return
	}
	width := bits.Len(uint(2*extents - 1))
	t.index, t.shift = make([]int32, 1<<width), uint(64-width)
	t.extents = append(make([]extent, 0, extents), t.extents...)
	for i := range t.extents {
		e := &t.extents[i]
		*t.entry(e.at, e.node, e.count) = int32(i + 1)
	}
}
