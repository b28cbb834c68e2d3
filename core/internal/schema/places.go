package schema

import "reflect"

// A position is a spot in a block of memory.
type position struct {
	// offset is in bytes. place counts numbers and references, and so is the same on every build.
	offset, place int
	// left is how many values of the wanted type lie in a row from there.
	left int
}

// locate finds where in count values of n there is a value of the base target, given its offset or its place. That is
// all that a pointer or a slice may point at, which is what keeps a hostile snapshot type-safe.
func (n *node) locate(count int, target *node, where int, byPlace bool) (at position, found bool) {
	for {
		stride := n.size
		if byPlace {
			stride = n.places
		}
		index := 0
		if where >= stride {
			index = where / stride
		}
		where -= index * stride
		at.offset, at.place, at.left = at.offset+index*n.size, at.place+index*n.places, count-index
		switch {
		case n == target:
			return at, where == 0 && (at.left > 0 || index == 0)
		case at.left <= 0:
			return at, false
		}
		f, place := n.fieldAt(where, byPlace)
		if f == nil {
			return at, false
		}
		at.offset, at.place = at.offset+f.offset, at.place+place
		if n, count = f.base, f.units; byPlace {
			where -= place
		} else {
			where -= f.offset
		}
	}
}

// fieldAt returns the field that holds an offset or a place, and the field's own place.
func (n *node) fieldAt(where int, byPlace bool) (_ *field, place int) {
	if n.role != inline || n.kind != reflect.Struct {
		return nil, 0
	}
	for i := range n.fields {
		f := &n.fields[i]
		if f.absent {
			continue
		}
		if byPlace && where < place+f.places || !byPlace && where >= f.offset && where < f.offset+f.size {
			return f, place
		}
		place += f.places
	}
	return nil, 0
}
