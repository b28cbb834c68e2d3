package schema

import (
	"reflect"
	"sort"
	"unsafe"
)

// constants is the memory that a match's data and the game's constants lead to. A state's references to it are kept as
// they are. If they were copied, a machine that had rewound would point at the copy, and the others at the original.
type constants struct {
	// blocks are in the order in which they were reached, which is the same on every build.
	blocks []extent
	// rows has the blocks that can be pointed into, by address, and others has the maps and funcs.
	rows   []ranked
	others map[unsafe.Pointer]int32
	// mayHold says, by the id of a node, whether there is a row of it in them.
	mayHold []bool
	data    any
}

func (g *graph) findConstants(data any) *constants {
	t := g.newTracer()
	t.reset(nil, unlimited)
	t.collects = true
	for i, value := range append([]any{data}, g.options.Constants...) {
		holder := reflect.New(g.constants[i].typ)
		holder.Elem().Set(reflect.ValueOf(value))
		t.scan(g.constants[i], holder.UnsafePointer(), 1)
		t.scanAll()
	}
	t.merge()
	c := &constants{others: map[unsafe.Pointer]int32{}, mayHold: make([]bool, len(g.nodes)), data: data}
	var byAddress sorter
	for i := range t.extents {
		block := &t.extents[t.extents[i].block]
		isRow := block.kind == row || block.kind == union
		if block.number != 0 || block.kind == box || isRow && block.count == 0 {
			continue
		}
		index := int32(len(c.blocks))
		block.number, c.blocks = 1, append(c.blocks, *block)
		if !isRow {
			c.others[block.at] = index
			continue
		}
		byAddress.items = append(byAddress.items, ranked{block.start(), index})
		c.mayHold[block.node.id] = true
		for _, inner := range block.node.inner {
			c.mayHold[inner.id] = true
		}
	}
	byAddress.sort(nil)
	c.rows = byAddress.items
	return c
}

// claim marks a new extent as a constant if it is one. A func that is none gets the block -1.
func (c *constants) claim(e *extent) {
	switch {
	case e.kind != row:
		if index, found := c.others[e.at]; found {
			e.kind, e.block = constant, index
		} else if e.kind == constant {
			e.block = -1
		}
	case e.count > 0:
		after := sort.Search(len(c.rows), func(i int) bool { return c.rows[i].key > e.start() })
		if after > 0 && e.end() <= c.blocks[c.rows[after-1].index].end() {
			e.kind, e.block = constant, c.rows[after-1].index
		}
	}
}

// counterpart returns where an extent of other constants is in these, which were loaded apart from them.
func (c *constants) counterpart(e *extent, other *constants) unsafe.Pointer {
	if c == other || e.block < 0 || int(e.block) >= len(c.blocks) {
		return e.at
	}
	ours, theirs := &c.blocks[e.block], &other.blocks[e.block]
	if ours.node != theirs.node || ours.count != theirs.count {
		return e.at
	}
	return unsafe.Add(ours.at, e.offsetIn(theirs))
}
