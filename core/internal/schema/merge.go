package schema

// merge finds the rows that overlap, such as a struct and a pointer to its field, and gives them one block.
func (t *tracer) merge() {
	// Only rows of some types can overlap. The others, mostly all, need no sorting.
	for _, n := range t.met {
		p := &t.pools[n.id]
		for _, inner := range n.inner {
			if inside := &t.pools[inner.id]; inside.short || inner.inRow && len(inside.reached) > 0 {
				p.tangled, inside.tangled = true, true
			}
		}
	}
	t.byAddress.items = t.byAddress.items[:0]
	for _, n := range t.met {
		for i := 0; t.pools[n.id].tangled && i < len(t.pools[n.id].reached); i++ {
			if index := t.pools[n.id].reached[i].extent; t.extents[index].kind == row {
				t.byAddress.items = append(doubled(t.byAddress.items, 1), ranked{t.extents[index].start(), index})
			}
		}
	}
	t.byAddress.sort(nil)
	for rest := t.byAddress.items; len(rest) > 0; {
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

// unite makes one block of rows that overlap, which are in order of address. Its type is that of the outermost.
func (t *tracer) unite(rows []ranked, end uint64) *extent {
	first := &t.extents[rows[0].index]
	outer := first
	for _, member := range rows[1:] {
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
	for _, member := range rows {
		e := &t.extents[member.index]
		if e.count == 0 && e.node.height > block.node.height {
			e.room = 0
			continue
		}
		if e.block = block.block; e.node == block.node {
			block.room = max(block.room, e.offsetIn(&block)/size+e.room)
		}
	}
	t.extents, t.unions = append(t.extents, block), append(t.unions, block.block)
	return &t.extents[block.block]
}
