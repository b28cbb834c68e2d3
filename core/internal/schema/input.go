package schema

import (
	"cmp"
	"reflect"
	"unsafe"
)

// Leaf is one number or bool of an input.
type Leaf struct {
	Path         string
	Size         int
	Signed, Bool bool
	// Press has the bits that are tagged as presses.
	Press uint64
	Delta bool

	offset int
}

// PackedSize is the size of an input's snapshot.
func (s *Schema) PackedSize() int { return s.root.packed }

// Leaves lists an input's numbers and bools in order.
func (s *Schema) Leaves() []Leaf { return s.root.appendLeaves(nil, "", 0, Leaf{}) }

// appendLeaves passes the tags of the fields above down in a leaf.
func (n *node) appendLeaves(leaves []Leaf, path string, offset int, tags Leaf) []Leaf {
	switch n.kind {
	case reflect.Struct:
		for _, f := range n.fields {
			if !f.absent {
				leaves = f.appendLeaves(leaves, fieldPath(path, f.name), offset+f.offset, Leaf{Press: tags.Press | f.press, Delta: tags.Delta || f.delta})
			}
		}
	case reflect.Array:
		for i := range n.length {
			leaves = n.elem.appendLeaves(leaves, elementPath(path, i), offset+i*n.elem.size, tags)
		}
	default:
		if n.kind == reflect.Bool {
			tags.Press &= 1
		}
		leaves = append(leaves, Leaf{
			Path: cmp.Or(path, "Input"), Size: n.size, Signed: n.signed(), Bool: n.hasBool, Press: tags.Press, Delta: tags.Delta, offset: offset,
		})
	}
	return leaves
}

func (n *node) signed() bool { return n.kind >= reflect.Int8 && n.kind <= reflect.Int64 }

// Pack writes the input at memory to the start of packed.
func (s *Schema) Pack(packed []byte, memory unsafe.Pointer) {
	s.root.transfer(memory, unsafe.Pointer(unsafe.SliceData(packed[:s.root.packed])), 1, toSnapshot)
}

// Unpack fills count inputs at memory. Any bytes make valid inputs: a bool is its lowest bit.
func (s *Schema) Unpack(memory unsafe.Pointer, packed []byte, count int) {
	packed = packed[:count*s.root.packed]
	if s.root.dense {
		copy(bytesAt(memory, len(packed)), packed)
	} else {
		s.root.transfer(memory, unsafe.Pointer(unsafe.SliceData(packed)), count, toMemory)
	}
	for _, offset := range s.boolOffsets {
		for e := range count {
			*(*byte)(unsafe.Add(memory, e*s.root.size+offset)) &= 1
		}
	}
}
