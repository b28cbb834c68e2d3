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

// arena holds all the slices that one field of a tree gives rise to, or all the values of one type in a graph.
type arena struct {
	block      unsafe.Pointer
	used, size int
	longest    int
	// bytes is how much memory it has ever been given.
	bytes int64
}

// spareElements is room to grow that even a short slice may keep across a copy.
const spareElements = 64

func (v *Value) resetArenas() {
	if v.arenas == nil {
		v.arenas = make([]arena, v.schema.slices)
	}
	for i := range v.arenas {
		v.arenas[i].used = 0
	}
}

// take returns a slice for n. It keeps the room that the original had, so that appends after a rewind do not
// allocate, but not the vast capacity of a window onto some large array.
func (v *Value) take(n *node, length, capacity int) sliceHeader {
	a := &v.arenas[n.arena]
	a.longest = max(a.longest, length)
	capacity = min(capacity, 2*a.longest+spareElements)
	if capacity == 0 {
		return sliceHeader{}
	}
	if a.size-a.used < capacity {
		a.size, a.used = max(2*a.size, capacity), 0
		a.block = reflect.MakeSlice(n.typ, a.size, a.size).UnsafePointer()
		a.bytes += int64(a.size * n.elem.size)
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

func (n *node) copy(to, from unsafe.Pointer, count int, store *Value) {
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
		case reflect.String:
			*(*string)(target) = *(*string)(source)
		default:
			if n.role == cleared {
				n.zero(target)
			}
		}
	}
}
