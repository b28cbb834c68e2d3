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
	for _, b := range t.batches {
		if b.node != nil {
			c.copyBatch(b.node, t.pools[b.node.id].reached[b.first:b.end])
			continue
		}
		e := &t.extents[b.first]
		c.adopt(e.node.key, t.entries[e.entries].keys, e.count)
		c.adopt(e.node.elem, t.entries[e.entries].values, e.count)
	}
	for _, index := range t.unions {
		if e := &t.extents[index]; !e.node.refers {
			c.copyBatch(e.node, []span{{e.at, int32(e.count), index}})
		}
	}
	// Maps are filled last, since hashing a key reads the boxes in it.
	for i, index := range t.tables {
		t.fillMap(t.extents[index].node, t.copies[index+1], t.entries[i], t.extents[index].count)
	}
}

// place gives each extent the address of its copy.
func (t *tracer) place(memory unsafe.Pointer, constants *constants) {
	t.copies = slices.Grow(t.copies[:0], len(t.extents)+1)[:len(t.extents)+1]
	copies := t.copies[1:]
	for id := range t.pools {
		t.pools[id].mapsUsed = 0
	}
	for _, index := range t.tables {
		copies[index] = t.takeMap(t.extents[index].node, t.extents[index].count)
	}
	for _, index := range t.claimed {
		copies[index] = constants.counterpart(&t.extents[index], t.constants)
	}
	// A union takes its place with the rows of its type, after those that were scanned.
	for _, index := range t.unions {
		p := &t.pools[t.extents[index].node.id]
		p.reached = append(p.reached, span{extent: index})
	}
	for _, n := range t.met {
		t.placeBlocks(n, memory)
	}
	for _, member := range t.byAddress.items {
		if e := &t.extents[member.index]; e.block != member.index {
			copies[member.index] = unsafe.Add(copies[e.block], e.offsetIn(&t.extents[e.block]))
		}
	}
}

func (t *tracer) placeBlocks(n *node, rootMemory unsafe.Pointer) {
	p, copies, root := &t.pools[n.id], t.copies[1:], t.extents[0].block
	if p.values.used = 0; !p.tangled && n != t.extents[0].node {
		next := p.values.take(n, len(p.reached), len(p.reached)/4)
		for i, r := range p.reached {
			copies[r.extent] = unsafe.Add(next, i*n.size)
		}
		return
	}
	wanted := 0
	for _, r := range p.reached {
		if e := &t.extents[r.extent]; e.block == r.extent && r.extent != root {
			wanted += e.room
		}
	}
	p.values.take(n, wanted, wanted/4)
	p.values.used = 0
	for _, r := range p.reached {
		if index, e := r.extent, &t.extents[r.extent]; index == root {
			copies[index] = rootMemory
		} else if e.block == index {
			copies[index] = p.values.take(n, e.room, 0)
			if e.room > e.count {
				t.view(n, unsafe.Add(copies[index], e.count*n.size), e.room-e.count).Clear()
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

func (c *copier) follow(count int) []int32 {
	c.next += count
	return c.followed[c.next-count : c.next]
}

func (c *copier) copyBatch(n *node, reached []span) {
	var to, from [group]unsafe.Pointer
	// Rows with no references are copied with their union, since many slices may cover the same memory.
	filled, united := 0, !n.refers && c.pools[n.id].tangled
	for _, r := range reached {
		if united && c.extents[r.extent].block != r.extent {
			continue
		}
		target, source, count := c.copies[r.extent+1], r.at, int(r.count)
		if n.flat && count > 1 {
			copy(bytesAt(target, count*n.size), bytesAt(source, count*n.size))
			continue
		}
		for i := range count {
			to[filled], from[filled] = unsafe.Add(target, i*n.size), unsafe.Add(source, i*n.size)
			if filled++; filled == group {
				c.copyGroup(n, to[:], from[:])
				filled = 0
			}
		}
	}
	c.copyGroup(n, to[:filled], from[:filled])
}

func (c *copier) copy(n *node, target, source unsafe.Pointer, count int) {
	for first := 0; first < count; first += group {
		var to, from [group]unsafe.Pointer
		size := min(group, count-first)
		c.copyGroup(n, spread(to[:size], unsafe.Add(target, first*n.size), n.size), spread(from[:size], unsafe.Add(source, first*n.size), n.size))
	}
}

func (c *copier) copyGroup(n *node, to, from []unsafe.Pointer) {
	for _, r := range n.runs {
		r.copy(to, from)
	}
	for _, p := range n.pointers {
		setPointers(to, p.offset, c.follow(len(to)), c.copies)
	}
	for i := range n.faces {
		c.copyFaces(to, from, n.faces[i].offset)
	}
	for _, s := range n.others {
		for i := range to {
			c.copySlot(s.node, unsafe.Add(to[i], s.offset), unsafe.Add(from[i], s.offset))
		}
	}
}

// setPointers is not inlined, so that its loop has the registers to itself.
//
//go:noinline
func setPointers(to []unsafe.Pointer, offset int, followed []int32, copies []unsafe.Pointer) {
	for i, found := range followed[:len(to)] {
		*wordAt[unsafe.Pointer](to[i], offset) = copies[found]
	}
}

func (c *copier) copyFaces(to, from []unsafe.Pointer, offset int) {
	copies := c.copies
	for i, found := range c.follow(len(to))[:len(to)] {
		target, source := wordAt[face](to[i], offset), wordAt[face](from[i], offset)
		switch {
		case found >= 0:
			*target = face{source.word, copies[found]}
		case found == inPlace:
			*target = *source
		default:
			target.word = source.word
			c.copyGroup(c.cases.find(source.word).node, []unsafe.Pointer{unsafe.Pointer(&target.data)}, []unsafe.Pointer{unsafe.Pointer(&source.data)})
		}
	}
}

func (r run) copy(to, from []unsafe.Pointer) {
	switch {
	case r.size > 64 || r.size < 8:
		for i := range to {
			copy(bytesAt(unsafe.Add(to[i], r.offset), r.size), bytesAt(unsafe.Add(from[i], r.offset), r.size))
		}
	case r.size > 32:
		copyRunEnds[[32]byte](r, to, from)
	case r.size > 16:
		copyRunEnds[[16]byte](r, to, from)
	default:
		copyRunEnds[[8]byte](r, to, from)
	}
}

// copyRunEnds is copyEnds for values that are not in a row.
func copyRunEnds[Word [8]byte | [16]byte | [32]byte](r run, to, from []unsafe.Pointer) {
	var word Word
	last := r.offset + r.size - len(word)
	for i, target := range to {
		head, tail := *(*Word)(unsafe.Add(from[i], r.offset)), *(*Word)(unsafe.Add(from[i], last))
		*(*Word)(unsafe.Add(target, r.offset)), *(*Word)(unsafe.Add(target, last)) = head, tail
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
		copied := c.copies[c.follow(1)[0]]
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
	found := c.follow(1)[0]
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
