package schema

import "unsafe"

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
			c.copy(e.node, e.to, e.at, e.count)
		case table:
			read := t.entries[e.entries]
			c.adopt(e.node.key, read.keys, e.count)
			c.adopt(e.node.elem, read.values, e.count)
		}
	}
	// Maps are filled last, since hashing a key reads the boxes in it.
	for i := 0; i < len(t.extents) && len(t.entries) > 0; i++ {
		if e := &t.extents[i]; e.kind == table {
			t.fillMap(e.node, e.to, t.entries[e.entries], e.count)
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
	// Backwards, because a union comes after its members.
	for i := len(t.extents) - 1; i >= 0; i-- {
		switch e := &t.extents[i]; {
		case i == root:
			e.to = memory
		case e.kind == constant:
			e.to = constants.counterpart(e, t.constants)
		case e.kind == table:
			e.to = t.takeMap(e.node, e.count)
		case int(e.block) != i:
			block := &t.extents[e.block]
			e.to = unsafe.Add(block.to, e.offsetIn(block))
		default:
			e.to = t.pools[e.node.id].values.take(e.node, e.room, 0)
			if e.room > e.count {
				t.view(e.node, unsafe.Add(e.to, e.count*e.node.size), e.room-e.count).Clear()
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

func (c *copier) follow() *extent {
	c.next++
	return &c.extents[c.followed[c.next-1]]
}

func (c *copier) copy(n *node, to, from unsafe.Pointer, count int) {
	if n.flat {
		copy(bytesAt(to, count*n.size), bytesAt(from, count*n.size))
		return
	}
	runs, slots := n.runs, n.slots
	for e := range count {
		to, from := unsafe.Add(to, e*n.size), unsafe.Add(from, e*n.size)
		for _, r := range runs {
			copyRun(unsafe.Add(to, r.offset), unsafe.Add(from, r.offset), r.size)
		}
		for i := range slots {
			s := &slots[i]
			target, source := unsafe.Add(to, s.offset), unsafe.Add(from, s.offset)
			switch s.role {
			case pointer:
				*(*unsafe.Pointer)(target) = c.pointer(s.node, *(*unsafe.Pointer)(source))
			case dynamic:
				c.copyInterface((*face)(target), (*face)(source))
			default:
				c.copySlot(s.node, target, source)
			}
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

func (c *copier) pointer(n *node, original unsafe.Pointer) unsafe.Pointer {
	switch {
	case original == nil:
		return nil
	case n.elem.size == 0:
		return nowhere
	}
	return c.follow().to
}

func (c *copier) copyInterface(target, source *face) {
	if source.word == nil {
		*target = face{}
		return
	}
	target.word = source.word
	switch held := c.cases.find(source.word); {
	case held == nil || held.inert:
		target.data = source.data
	case held.role == pointer:
		target.data = c.pointer(held.node, source.data)
	case held.direct:
		c.copy(held.node, unsafe.Pointer(&target.data), unsafe.Pointer(&source.data), 1)
	default:
		target.data = c.follow().to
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
	case mapped, function:
		var copied unsafe.Pointer
		if *(*unsafe.Pointer)(source) != nil {
			copied = c.follow().to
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
	switch {
	case original.data == nil:
		return sliceHeader{}
	case original.cap == 0:
		return sliceHeader{data: nowhere}
	}
	e := c.follow()
	if e.kind == constant {
		return sliceHeader{e.to, original.length, original.length}
	}
	block := &c.extents[e.block]
	room := block.room*block.node.size - e.offsetIn(block)
	if original.cap*n.elem.size > room {
		original.cap = room / n.elem.size
	}
	return sliceHeader{e.to, original.length, original.cap}
}
