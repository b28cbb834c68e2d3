package schema

// merge finds the rows that overlap, such as a struct and a pointer to its field, and gives them one block.
func (t *tracer) merge() {
	// Only rows of some types can overlap. The others, mostly all, need no sorting.
	for id := range t.pools {
		if p := &t.pools[id]; p.met {
			for _, inner := range t.nodes[id].inner {
				if within := &t.pools[inner.id]; within.met {
					p.tangled, within.tangled = true, true
				}
			}
		}
	}
	t.sorter.items = t.sorter.items[:0]
	for i := range t.extents {
		if e := &t.extents[i]; e.kind == row && t.pools[e.node.id].tangled {
			t.sorter.items = append(t.sorter.items, ranked{e.start(), int32(i)})
		}
	}
	t.sorter.sort(nil)
	for rest := t.sorter.items; len(rest) > 0; {
		size, end := 1, t.extents[rest[0].index].end()
		for ; size < len(rest) && rest[size].key < max(end, rest[0].key+1); size++ {
			end = max(end, t.extents[rest[size].index].end())
		}
		block := &t.extents[rest[0].index]
		if size > 1 {
			block = t.unite(rest[:size], end)
		}
		// Spare capacity that something else lives in is not this block's to keep.
		if rest = rest[size:]; len(rest) > 0 && block.room > block.count {
			block.room = int(min(uint64(block.room), (rest[0].key-block.start())/uint64(block.node.size)))
		}
	}
}

func (e *extent) start() uint64 { return uint64(uintptr(e.at)) }
func (e *extent) end() uint64   { return e.start() + uint64(e.count*e.node.size) }

// offsetIn is how many bytes into its block an extent starts.
func (e *extent) offsetIn(block *extent) int { return int(uintptr(e.at) - uintptr(block.at)) }

// unite makes one block of a group of rows, in order of address. Its type is that of the outermost.
func (t *tracer) unite(group []ranked, end uint64) *extent {
	first := &t.extents[group[0].index]
	outer := first
	for _, member := range group[1:] {
		e := &t.extents[member.index]
		if live := e.count > 0; live && outer.count == 0 || live == (outer.count > 0) && e.node.height > outer.node.height {
			outer = e
		}
	}
	block := extent{at: first.at, node: outer.node, block: int32(len(t.extents)), kind: union}
	size := block.node.size
	block.count = int(end-block.start()) / size
	if block.end() != end || outer.offsetIn(&block)%size != 0 {
		// Only package unsafe can do this. The rows stay apart.
		t.fail(nil, "a "+outer.node.typ.String()+" overlaps a value of another type")
		return first
	}
	block.room = block.count
	for _, member := range group {
		e := &t.extents[member.index]
		if e.count == 0 && e.node.height > block.node.height {
			e.room = 0
			continue
		}
		if e.block = block.block; e.node == block.node {
			block.room = max(block.room, e.offsetIn(&block)/size+e.room)
		}
	}
	t.extents = append(t.extents, block)
	return &t.extents[block.block]
}

// isBlock reports whether the extent at an index is memory of the state's own that nothing else holds.
func (e *extent) isBlock(index int) bool { return e.kind != constant && int(e.block) == index }
