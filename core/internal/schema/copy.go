package schema

import (
	"reflect"
	"unsafe"
)

// sliceHeader is the memory of any slice.
type sliceHeader struct {
	data        unsafe.Pointer
	length, cap int
}

// Store is the memory behind one value's slices. A copy or a restore writes only here, never through the slices
// that the value had before: the rules may have pointed those at constant data, or at each other.
type Store struct {
	arenas  []arena
	scratch []byte
}

// arena holds all the slices that one field of the type gives rise to.
type arena struct {
	block      unsafe.Pointer
	used, size int
	longest    int
}

// spareElements is room to grow that even a short slice may keep across a copy.
const spareElements = 64

func (s *Store) reset(arenas int) {
	if s.arenas == nil {
		s.arenas = make([]arena, arenas)
	}
	for i := range s.arenas {
		s.arenas[i].used = 0
	}
}

// take returns a slice for n. It keeps the room that the original had, so that appends after a rewind do not
// allocate, but not the vast capacity of a window onto some large array.
func (s *Store) take(n *node, length, capacity int) sliceHeader {
	a := &s.arenas[n.arena]
	a.longest = max(a.longest, length)
	capacity = min(capacity, 2*a.longest+spareElements)
	if capacity == 0 {
		return sliceHeader{}
	}
	if a.size-a.used < capacity {
		a.size, a.used = max(2*a.size, capacity), 0
		a.block = reflect.MakeSlice(n.typ, a.size, a.size).UnsafePointer()
	}
	taken := sliceHeader{unsafe.Add(a.block, a.used*n.elem.size), length, capacity}
	a.used += capacity
	return taken
}

func (n *node) addPiece(f field) {
	if last := len(n.pieces) - 1; last >= 0 && f.flat && n.pieces[last].flat {
		n.pieces[last].node = &node{flat: true, size: f.offset + f.size - n.pieces[last].offset}
		return
	}
	n.pieces = append(n.pieces, f)
}

// Copy makes the value at to equal the one at from, with its slices in store.
func (s *Schema) Copy(to, from unsafe.Pointer, store *Store) {
	if s.slices > 0 {
		store.reset(s.slices)
	}
	s.root.copy(to, from, 1, store)
}

func (n *node) copy(to, from unsafe.Pointer, count int, store *Store) {
	if n.flat {
		copy(bytesAt(to, count*n.size), bytesAt(from, count*n.size))
		return
	}
	for e := range count {
		target, source := unsafe.Add(to, e*n.size), unsafe.Add(from, e*n.size)
		switch n.kind {
		case reflect.Struct:
			for i := range n.pieces {
				piece := &n.pieces[i]
				piece.copy(unsafe.Add(target, piece.offset), unsafe.Add(source, piece.offset), 1, store)
			}
		case reflect.Array:
			n.elem.copy(target, source, n.length, store)
		case reflect.Slice:
			original := *(*sliceHeader)(source)
			taken := store.take(n, original.length, original.cap)
			n.elem.copy(taken.data, original.data, original.length, store)
			*(*sliceHeader)(target) = taken
		default:
			*(*string)(target) = *(*string)(source)
		}
	}
}
