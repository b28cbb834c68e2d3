package schema

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

// A snapshot may take memoryPerByte times its size, beside spareMemory and twice what the first state took. A value
// takes at most four times its bytes in a snapshot, but for padding and the fields that are left out.
const (
	memoryPerByte = 16
	spareMemory   = 1 << 20
)

var (
	errHeading   = errors.New("a block is of no type that the state has")
	errReference = errors.New("a reference leads to no value of its type")
	errDeepKey   = fmt.Errorf("a map's key has interfaces nested more than %d deep", maxKeyDepth)
	errMemory    = fmt.Errorf("it would take more than %d times its size in memory", memoryPerByte)
)

// decoded is one block of a snapshot, in new memory.
type decoded struct {
	// at is a row's or a box's values, a map, or the keys of entries.
	at, values unsafe.Pointer
	node       *node
	count      int
	holder     uint32
	section    section
	// keyDepth is, for a box in a map's key, how deep in it. taken says that an interface has the box.
	keyDepth uint8
	taken    bool
}

// decoder reads a snapshot that may come from anyone. Whatever it holds, each reference that is written leads to
// memory of the reference's own type. Blocks are read one after another, so a long list takes no stack.
type decoder struct {
	*tracer
	in       []byte
	blocks   []decoded
	current  int
	keyDepth uint8
	err      error
}

// decode returns the root of a new graph.
func (t *tracer) decode(snapshot []byte, from *origin) (unsafe.Pointer, error) {
	t.constants = from.constants
	d := decoder{tracer: t}
	if err := d.readHeadings(snapshot, from); err != nil {
		return nil, err
	}
	t.extents = t.extents[:0]
	t.resize(d.allocate() + 2)
	for ; d.current < len(d.blocks) && d.err == nil; d.current++ {
		d.readBlock(&d.blocks[d.current])
	}
	if d.err == nil && len(d.in) > 0 {
		return nil, fmt.Errorf("%d bytes are left over", len(d.in))
	}
	for i := 0; i < len(d.blocks) && d.err == nil; i++ {
		if b := &d.blocks[i]; b.section == entriesSection && !t.fillMap(b.node, d.blocks[b.holder-1].at, entries{b.at, b.values}, b.count) {
			return nil, errors.New("a map has a key twice")
		}
	}
	return d.blocks[0].at, d.err
}

func (d *decoder) readHeadings(snapshot []byte, from *origin) error {
	end := len(snapshot) - lengthSize
	if end < 0 {
		return errShort
	}
	count := int64(binary.LittleEndian.Uint32(snapshot[end:]))
	if count == 0 || count*headingSize > int64(end) {
		return errShort
	}
	start := end - int(count)*headingSize
	d.in, d.blocks = snapshot[start:end], make([]decoded, count)
	contents, memory := int64(start), from.allowance(len(snapshot))
	for i := range d.blocks {
		b := &d.blocks[i]
		kind, count := d.word(), int64(d.word())
		id := kind / uint32(sections)
		if id >= uint32(d.stateNodes) {
			return errHeading
		}
		b.node, b.section, b.holder = d.nodes[id], section(kind%uint32(sections)), d.word()
		if !d.fits(b, count, i) {
			return errHeading
		}
		size, least := int64(b.node.size), int64(b.node.packed)
		if b.section == entriesSection {
			size, least = int64(b.node.key.size+b.node.elem.size+1), int64(b.node.key.packed+b.node.elem.packed)
		}
		if contents -= count * least; contents < 0 {
			return errShort
		}
		if count > memory/max(size, 1) {
			return errMemory
		}
		memory -= count * size
		b.count = int(count)
	}
	d.in = snapshot[:start]
	if root, first := d.nodes[0], &d.blocks[0]; first.section != rowSection || first.node != root.base || first.count != root.units {
		return errHeading
	}
	return nil
}

// fits reports whether a heading makes sense.
func (d *decoder) fits(b *decoded, count int64, index int) bool {
	switch b.section {
	case rowSection:
		return b.node.base == b.node && b.node.size > 0
	case boxSection:
		return count == 1
	case mapSection:
		return count == 0 && b.node.role == mapped
	}
	if b.holder == 0 || b.holder > uint32(index) {
		return false
	}
	holder := &d.blocks[b.holder-1]
	first := !holder.taken
	holder.taken = true
	return first && holder.section == mapSection && holder.node == b.node
}

// allocate makes the blocks of each type in one piece. It returns about how many extents they will be.
func (d *decoder) allocate() (extents int) {
	arenas := make([]arena, len(d.nodes))
	wanted := make([]int, len(d.nodes))
	for i := range d.blocks {
		if b := &d.blocks[i]; b.section == entriesSection {
			wanted[b.node.key.id] += b.count
			wanted[b.node.elem.id] += b.count
		} else {
			wanted[b.node.id] += b.count
			extents++
		}
	}
	take := func(n *node, count int) unsafe.Pointer { return arenas[n.id].take(n, count, wanted[n.id]-count) }
	for i := range d.blocks {
		switch b := &d.blocks[i]; {
		case b.section == entriesSection:
			b.at, b.values = take(b.node.key, b.count), take(b.node.elem, b.count)
			d.blocks[b.holder-1].at = reflect.MakeMapWithSize(b.node.typ, b.count).UnsafePointer()
		case b.section == boxSection && b.node.inert:
			// Copies share this box for as long as the state has it, so it must not hold a whole arena alive.
			b.at = reflect.New(b.node.typ).UnsafePointer()
		case b.section == rowSection && b.count == 0:
			b.at = unsafe.Pointer(&b.taken) // any address of its own
		case b.section != mapSection:
			b.at = take(b.node, b.count)
		}
	}
	return extents
}

func (d *decoder) stop(err error) {
	if d.err == nil {
		d.err = err
	}
	d.in = nil
}

func (d *decoder) word() uint32 {
	if len(d.in) < lengthSize {
		d.stop(errShort)
		return 0
	}
	value := binary.LittleEndian.Uint32(d.in)
	d.in = d.in[lengthSize:]
	return value
}

func (d *decoder) bytes() []byte {
	length := d.word()
	if uint64(length) > uint64(len(d.in)) {
		d.stop(errShort)
		return nil
	}
	data := d.in[:length]
	d.in = d.in[length:]
	return data
}

func (d *decoder) readBlock(b *decoded) {
	if b.section != entriesSection {
		d.keyDepth = b.keyDepth
		d.values(b.node, b.at, b.count)
		return
	}
	for i := 0; i < b.count && d.err == nil; i++ {
		d.keyDepth = 1
		d.values(b.node.key, unsafe.Add(b.at, i*b.node.key.size), 1)
		d.keyDepth = 0
		d.values(b.node.elem, unsafe.Add(b.values, i*b.node.elem.size), 1)
	}
}

func (d *decoder) values(n *node, memory unsafe.Pointer, count int) {
	numbers := n.numbers
	if n.flat {
		numbers = n
	}
	if count > 0 && numbers.packed > 0 {
		if _, err := numbers.check(d.in, uint64(count), nil); err != nil {
			d.stop(err)
			return
		}
		d.in = numbers.restore(memory, d.in, count, nil)
	}
	for v := 0; v < count && d.err == nil && len(n.slots) > 0; v++ {
		for i := range n.slots {
			s := &n.slots[i]
			d.slot(s.node, unsafe.Add(memory, v*n.size+s.offset))
		}
	}
}

func (d *decoder) slot(n *node, value unsafe.Pointer) {
	switch n.role {
	case cleared, scratch:
	case inline:
		d.values(n.elem, value, n.length)
	case text:
		*(*string)(value) = string(d.bytes())
	case hooked:
		if data := d.bytes(); d.err == nil {
			if err := n.load(value, data); err != nil {
				d.stop(err)
			}
		}
	default:
		if number := d.word(); number != 0 && !d.reference(n, value, number) {
			d.stop(errReference)
		}
	}
}

// block returns the block with a number, or a zero one.
func (d *decoder) block(number uint32) decoded {
	if index := number &^ constantBit; number != index && index < uint32(len(d.constants.blocks)) {
		c := &d.constants.blocks[index]
		b := decoded{at: c.at, node: c.node, count: c.count}
		if c.kind == table || c.kind == constant {
			b.section = mapSection
		}
		return b
	}
	if number > uint32(len(d.blocks)) {
		return decoded{}
	}
	return d.blocks[number-1]
}

// reference writes one that is not nil, if it is sound.
func (d *decoder) reference(n *node, value unsafe.Pointer, number uint32) bool {
	switch {
	case n.role == dynamic:
		return d.held(n, (*face)(value), number-1)
	case n.role == pointer && n.elem.size == 0:
		*(*unsafe.Pointer)(value) = nowhere
		return true
	}
	b := d.block(number)
	if n.role == mapped || n.role == function {
		if b.node != n.class || b.section != mapSection {
			return false
		}
		*(*unsafe.Pointer)(value) = b.at
		return true
	}
	place := d.word()
	if b.node == nil || b.section != rowSection || place >= constantBit {
		return false
	}
	at, found := b.node.locate(b.count, n.elem.base, int(place), true)
	if !found {
		return false
	}
	if n.role == pointer {
		if at.left < n.elem.units {
			return false
		}
		*(*unsafe.Pointer)(value) = unsafe.Add(b.at, at.offset)
		return true
	}
	length, capacity, live := d.word(), d.word(), at.left/n.elem.units
	if length > capacity || uint64(capacity) > uint64(live) {
		return false
	}
	header := sliceHeader{unsafe.Add(b.at, at.offset), int(length), int(capacity)}
	if b.count == 0 {
		// The trace then gives it an extent, which can be granted room. Nothing reads past its length.
		header.cap = 1
	}
	*(*sliceHeader)(value) = header
	return true
}

func (d *decoder) held(n *node, value *face, number uint32) bool {
	word := d.cases.words[[2]int{n.id, int(number)}]
	if word == nil {
		return false
	}
	c := d.cases.byNumber[number]
	if d.keyDepth > 0 && !c.typ.Comparable() {
		return false
	}
	if c.direct {
		value.word = word
		d.values(c.node, unsafe.Pointer(&value.data), 1)
		return true
	}
	// A box belongs to one interface, in an earlier block, so boxes form no cycle.
	index := int64(d.word()) - 1
	if index <= int64(d.current) || index >= int64(len(d.blocks)) {
		return false
	}
	b := &d.blocks[index]
	if b.section != boxSection || b.node != c.node || b.taken {
		return false
	}
	if b.taken = true; d.keyDepth > maxKeyDepth {
		d.stop(errDeepKey)
	} else if d.keyDepth > 0 {
		b.keyDepth = d.keyDepth + 1
	}
	*value = face{word, b.at}
	return true
}
