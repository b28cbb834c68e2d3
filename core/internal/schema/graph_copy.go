package schema

import (
	"slices"
	"unsafe"
)

// copier writes what a tracer found into its pools. It never moves a pointer as bytes, so the collector sees each one.
type copier struct {
	*tracer
	next int // in followed
}

// copyTo makes the value at memory equal to the one that was traced, whose constants become these.
func (t *tracer) copyTo(memory unsafe.Pointer, constants *constants) {
	t.place(memory, constants)
	c := copier{tracer: t}
	for i := range t.extents {
		switch e := &t.extents[i]; e.kind {
		case row, box:
			c.copy(e.node, t.copies[i+1], e.at, e.count)
		case table:
			read := t.entries[e.entries]
			c.adopt(e.node.key, read.keys, e.count)
			c.adopt(e.node.elem, read.values, e.count)
		}
	}
	// Maps are filled last, since hashing a key reads the boxes in it.
	for i := 0; i < len(t.extents) && len(t.entries) > 0; i++ {
		if e := &t.extents[i]; e.kind == table {
			t.fillMap(e.node, t.copies[i+1], t.entries[e.entries], e.count)
		}
	}
}

// place gives each extent the address of its copy.
func (t *tracer) place(memory unsafe.Pointer, constants *constants) {
	root := int(t.extents[0].block)
	for i := range t.extents {
		if e := &t.extents[i]; e.isBlock(i) && e.kind != table && i != root {
			t.pools[e.node.id].wanted += e.room
		}
	}
	for id := range t.pools {
		p := &t.pools[id]
		p.values.used, p.mapsUsed = 0, 0
		p.values.take(t.nodes[id], p.wanted, p.wanted/4)
		p.values.used = 0
	}
	t.copies = slices.Grow(t.copies[:0], len(t.extents)+1)[:len(t.extents)+1]
	copies := t.copies[1:]
	// Backwards, because a union comes after its members.
	for i := len(t.extents) - 1; i >= 0; i-- {
		switch e := &t.extents[i]; {
		case i == root:
			copies[i] = memory
		case e.kind == constant:
			copies[i] = constants.counterpart(e, t.constants)
		case e.kind == table:
			copies[i] = t.takeMap(e.node, e.count)
		case int(e.block) != i:
			copies[i] = unsafe.Add(copies[e.block], e.offsetIn(&t.extents[e.block]))
		case e.room == 0:
			copies[i] = nowhere
		default:
			values := &t.pools[e.node.id].values
			copies[i] = unsafe.Add(values.block, values.used*e.node.size)
			if values.used += e.room; e.room > e.count {
				t.view(e.node, unsafe.Add(copies[i], e.count*e.node.size), e.room-e.count).Clear()
			}
		}
	}
}

// adopt turns values that were read out of a map into their copies, in place.
func (c *copier) adopt(n *node, memory unsafe.Pointer, count int) {
	if !n.inert {
		c.copy(n, memory, memory, count)
	}
}

func (c *copier) follow() int32 {
	c.next++
	return c.followed[c.next-1]
}

func (c *copier) copy(n *node, to, from unsafe.Pointer, count int) {
	if n.flat {
		copy(bytesAt(to, count*n.size), bytesAt(from, count*n.size))
		return
	}
	copies := c.copies
	for e := range count {
		to, from := unsafe.Add(to, e*n.size), unsafe.Add(from, e*n.size)
		for _, r := range n.runs {
			copyRun(unsafe.Add(to, r.offset), unsafe.Add(from, r.offset), r.size)
		}
		for i, found := range c.followed[c.next : c.next+len(n.pointers)] {
			*wordAt[unsafe.Pointer](to, n.pointers[i].offset) = copies[found]
		}
		c.next += len(n.pointers)
		for _, offset := range n.faces {
			target, source := wordAt[face](to, offset), wordAt[face](from, offset)
			target.word = source.word
			if found := c.follow(); found != inPlace {
				target.data = copies[found]
			} else if held := c.cases.find(source.word); held == nil || held.inert {
				target.data = source.data
			} else {
				c.copy(held.node, unsafe.Pointer(&target.data), unsafe.Pointer(&source.data), 1)
			}
		}
		for i := range n.others {
			s := &n.others[i]
			c.copySlot(s.node, unsafe.Add(to, s.offset), unsafe.Add(from, s.offset))
		}
	}
}

func copyRun(to, from unsafe.Pointer, size int) {
	switch {
	case size > 32 || size < 8:
		copy(bytesAt(to, size), bytesAt(from, size))
	case size > 16:
		*wordAt[[16]byte](to, 0), *wordAt[[16]byte](to, size-16) = *wordAt[[16]byte](from, 0), *wordAt[[16]byte](from, size-16)
	default:
		*wordAt[[8]byte](to, 0), *wordAt[[8]byte](to, size-8) = *wordAt[[8]byte](from, 0), *wordAt[[8]byte](from, size-8)
	}
}

func (c *copier) copySlot(n *node, target, source unsafe.Pointer) {
	switch n.role {
	case inline:
		c.copy(n.elem, target, source, n.length)
	case text:
		*(*string)(target) = *(*string)(source)
	case slice:
		*(*sliceHeader)(target) = c.slice(n, *(*sliceHeader)(source))
	case pointer, mapped, function:
		copied := c.copies[c.follow()]
		if copied == nil && *(*unsafe.Pointer)(source) != nil {
			copied = nowhere
		}
		*(*unsafe.Pointer)(target) = copied
	case hooked:
		if err := n.load(target, c.save(n, source)); err != nil {
			c.fail(source, err.Error())
		}
	case cleared:
		n.zero(target)
	}
}

func (c *copier) slice(n *node, original sliceHeader) sliceHeader {
	found := c.follow()
	switch {
	case original.data == nil:
		return sliceHeader{}
	case found == 0:
		return sliceHeader{data: nowhere}
	}
	e := &c.extents[found-1]
	if e.kind == constant {
		return sliceHeader{c.copies[found], original.length, original.length}
	}
	block := &c.extents[e.block]
	room := block.room*block.node.size - e.offsetIn(block)
	if original.cap*n.elem.size > room {
		original.cap = room / n.elem.size
	}
	return sliceHeader{c.copies[found], original.length, original.cap}
}
