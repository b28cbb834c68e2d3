package schema

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// Value is one value of a schema's type, with the memory behind its references. A copy or a restore writes only to
// that memory, never through the references that the value had before: the rules may have pointed those at constant
// data, or at each other.
type Value struct {
	schema *Schema
	memory unsafe.Pointer
	origin *origin

	arenas  []arena // of a tree
	tracer  *tracer // of a graph
	scratch []byte
}

// origin is what all the values of one match know about its data and its first state.
type origin struct {
	constants *constants
	// rooms has, by the id of a slice's node, the capacity of each such slice in the first state.
	rooms [][]int
	// memory is what the first state takes.
	memory int64
}

// allowance is how much memory the values in a snapshot may take.
func (o *origin) allowance(snapshot int) int64 {
	return min(memoryPerByte*int64(snapshot)+spareMemory+2*o.memory, math.MaxInt/2)
}

// noteRoom is told of each slice of the first state that may grow.
func (o *origin) noteRoom(n *node, header *sliceHeader, _ *extent) {
	o.rooms[n.id] = append(o.rooms[n.id], header.cap)
}

// grantRoom returns what gives the slices of a restored state their capacities, for the copy to allocate. A snapshot
// cannot hold those, since append chooses them differently on each build, so each gets what it had in the first state.
func (o *origin) grantRoom(t *tracer) func(*node, *sliceHeader, *extent) {
	rooms := slices.Clone(o.rooms)
	return func(n *node, header *sliceHeader, x *extent) {
		if x == nil {
			return
		}
		block := t.blockOf(x)
		if block.count == 0 {
			block.room = 0
		}
		if len(rooms[n.id]) > 0 && block != t.blockOf(&t.extents[0]) {
			header.cap, rooms[n.id] = max(header.cap, rooms[n.id][0]), rooms[n.id][1:]
			block.room = max(block.room, x.offsetIn(block)/block.node.size+header.cap*n.elem.units)
			// The trace may have seen only single values of the type, for which a copy sets aside no room.
			t.pools[block.node.id].tangled = true
		}
	}
}

// First makes the value at memory a copy of a match's first state, whose constant data is given.
func (s *Schema) First(memory, first unsafe.Pointer, data any) (Value, error) {
	from := &origin{}
	v, original := Value{schema: s, memory: memory, origin: from}, &Value{schema: s, memory: first, origin: from}
	if s.graph == nil {
		err := v.CopyFrom(original)
		for _, a := range v.arenas {
			from.memory += a.bytes
		}
		return v, err
	}
	from.constants, from.rooms = s.graph.findConstants(data), make([][]int, len(s.graph.nodes))
	if err := v.CopyFrom(original); err != nil {
		return v, err
	}
	t := v.tracer
	t.encoder.onOpen = from.noteRoom
	_, err := v.Checksum()
	t.encoder.onOpen = nil
	for _, it := range t.encoder.items {
		if from.memory += int64(it.count * it.node.size); it.section == entriesSection {
			from.memory += int64(it.count * (it.node.key.size + it.node.elem.size))
		}
	}
	return v, err
}

// Blank returns a value for the same match at other memory, which must be zero.
func (v *Value) Blank(memory unsafe.Pointer) Value {
	return Value{schema: v.schema, memory: memory, origin: v.origin}
}

// traceOf traces another value, or this one, with this one's tracer. The other is only read.
func (v *Value) traceOf(other *Value) *tracer {
	if v.tracer == nil {
		v.tracer = v.schema.graph.newTracer()
	}
	v.tracer.trace(other.memory, other.origin.constants, unlimited)
	return v.tracer
}

// CopyFrom makes v equal to another value. After an error v may share memory with it.
func (v *Value) CopyFrom(from *Value) error {
	if s := v.schema; s.graph == nil {
		if s.slices > 0 {
			v.resetArenas()
		}
		s.root.copy(v.memory, from.memory, 1, v)
		return nil
	}
	t := v.traceOf(from)
	t.copyTo(v.memory, v.origin.constants)
	if t.fault != nil {
		return from.explain(t.fault)
	}
	return nil
}

// Append appends the snapshot. After an error it appends nothing.
func (v *Value) Append(dst []byte) ([]byte, error) {
	if v.schema.graph == nil {
		return v.schema.root.append(dst, v.memory, 1), nil
	}
	t := v.traceOf(v)
	if snapshot := t.encoder.encode(dst); t.fault == nil {
		return snapshot, nil
	}
	return dst, v.explain(t.fault)
}

// Checksum hashes the snapshot.
func (v *Value) Checksum() (sum uint64, err error) {
	if root := v.schema.root; root.dense {
		return xxhash.Sum64(bytesAt(v.memory, root.size)), nil
	}
	v.scratch, err = v.Append(v.scratch[:0])
	return xxhash.Sum64(v.scratch), err
}

// Restore adopts a snapshot. It checks all of it before it writes anything.
func (v *Value) Restore(snapshot []byte) error {
	if v.schema.graph != nil {
		return v.restoreGraph(snapshot)
	}
	root, memory := v.schema.root, v.origin.allowance(len(snapshot))
	rest, err := root.check(snapshot, 1, &memory)
	if err != nil {
		return err
	}
	if len(rest) > 0 {
		return fmt.Errorf("%d bytes are left over", len(rest))
	}
	v.resetArenas()
	root.restore(v.memory, snapshot, 1, v)
	return nil
}

// overlapFactor bounds how often, on average, a snapshot's slices may cover the same references.
const overlapFactor = 4

func (v *Value) restoreGraph(snapshot []byte) error {
	if v.tracer == nil {
		v.tracer = v.schema.graph.newTracer()
	}
	t := v.tracer
	root, err := t.decode(snapshot, v.origin)
	if err != nil {
		return err
	}
	if t.trace(root, v.origin.constants, overlapFactor*v.origin.allowance(len(snapshot))); t.work < 0 {
		return errors.New("too many of its slices overlap")
	}
	// Only the one snapshot that a state has is taken, so whatever is restored can be saved again.
	if cap(v.scratch) < len(snapshot) {
		v.scratch = make([]byte, 0, len(snapshot))
	}
	t.encoder.onOpen = v.origin.grantRoom(t)
	v.scratch = t.encoder.encode(v.scratch[:0])
	if t.encoder.onOpen = nil; t.fault != nil {
		return errors.New(t.fault.reason)
	}
	if !bytes.Equal(v.scratch, snapshot) {
		return errors.New("it is not what its own state saves as")
	}
	// Scratch memory starts afresh, which lets the sync test see a result that depends on it.
	v.schema.root.zero(v.memory)
	for id, n := range t.nodes {
		if n.hasScratch {
			t.pools[id].values = arena{}
		}
	}
	t.copyTo(v.memory, v.origin.constants)
	return nil
}
