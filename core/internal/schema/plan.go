package schema

import (
	"reflect"
	"slices"
	"unsafe"
)

// graph is what a schema knows about a type that is no tree.
type graph struct {
	// nodes are numbered in the order in which they were met: the root's, the basic types, those that were listed, and
	// after stateNodes those that only constants have. Snapshots hold these numbers.
	nodes      []*node
	stateNodes int
	cases      caseTable
	// constants has the nodes of the data and of each constant.
	constants []*node
	options   Options
}

// plan is what a node of a graph knows beside its type.
type plan struct {
	id int
	// class is the first node with the same underlying type. A pointer to one may be converted into a pointer to the other.
	class *node
	// Its memory is a row of units values of base, which is no array.
	base  *node
	units int
	// inner has the bases that lie within it, and height is how deep they nest.
	inner  []part
	height int
	// places counts its numbers and references. Unlike an offset, that is the same on every build.
	places int

	// numbers is all that is flat in it, and runs are the stretches of its memory that those lie in.
	numbers *node
	runs    []run
	// slots are the rest of it, in order. refers says that some lead to other memory.
	slots  []slot
	refers bool
	// The trace and the copy take the slots by kind: pointers to single values, interfaces, and the others.
	pointers []link
	faces    []slot
	others   []slot
	// inert means that a copy may share the value while nothing writes to it.
	inert bool
}

// part is a base within a struct. inRow says that an array of them is.
type part struct {
	*node
	inRow bool
}

type run struct{ offset, size int }

type link struct {
	offset int
	elem   *node
}

type slot struct {
	offset int
	role   role
	*node
}

// basicTypes may be in an interface without being listed.
var basicTypes = []any{
	false, "", 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), float32(0), float64(0),
}

func (d *deriver) planGraph() *graph {
	g := &graph{options: d.Options}
	for _, value := range basicTypes {
		d.deriveAll(reflect.TypeOf(value), "")
	}
	for _, typ := range d.Held {
		d.deriveAll(typ, "("+typ.String()+")")
	}
	g.stateNodes, d.lenient = len(d.nodes), true
	g.constants = []*node{d.deriveAll(d.Data, "")}
	for _, constant := range d.Constants {
		g.constants = append(g.constants, d.deriveAll(reflect.TypeOf(constant), ""))
	}
	g.nodes, d.lenient = d.nodes, false
	for i, n := range g.nodes {
		n.class = g.nodes[slices.IndexFunc(g.nodes[:i+1], n.sameClass)]
	}
	d.checkFuncs(g)
	if len(d.faults) > 0 {
		return nil
	}
	for _, n := range g.nodes {
		n.planSlots()
	}
	g.planCases()
	return g
}

func (n *node) sameClass(other *node) bool {
	switch {
	case n.typ == other.typ:
		return true
	case n.kind != other.kind || n.size != other.size || n.role == hooked || other.role == hooked:
		return false
	}
	return slices.EqualFunc(n.fields, other.fields, func(a, b field) bool { return a.typ == b.typ && a.absent == b.absent && a.role == b.role }) &&
		reflect.PointerTo(n.typ).ConvertibleTo(reflect.PointerTo(other.typ))
}

// checkFuncs refuses the funcs of a type that no constant has.
func (d *deriver) checkFuncs(g *graph) {
	reached := make([]bool, len(g.nodes))
	var reach func(*node)
	reach = func(n *node) {
		if n == nil || n.class == nil || reached[n.class.id] {
			return
		}
		reached[n.class.id] = true
		reach(n.key)
		reach(n.elem)
		for _, f := range n.fields {
			reach(f.node)
		}
	}
	for _, n := range g.constants {
		reach(n)
	}
	for _, f := range d.funcs {
		if !reached[f.class.id] {
			d.refuse(f.site, f.typ, "a closure cannot be saved; list the plain funcs that it may be in core.Constant, or use a number and switch on it")
		}
	}
}

func (n *node) planSlots() {
	if n.numbers != nil {
		return
	}
	n.numbers = &node{kind: reflect.Struct, flat: true, size: n.size}
	n.base, n.units, n.places = n.class, 1, min(n.size, 1)
	switch {
	case n.role != inline || n.size == 0:
	case n.kind == reflect.Array:
		n.elem.planSlots()
		n.base, n.units, n.places = n.elem.base, n.length*n.elem.units, n.length*n.elem.places
	case n.kind == reflect.Struct:
		n.planFields()
	}
	n.addSlots(n, 0)
	n.numbers.planMoves()
	n.inert = !slices.ContainsFunc(n.slots, func(s slot) bool { return s.role != text && (s.role != inline || !s.elem.inert) })
}

func (n *node) planFields() {
	places := 0
	for _, f := range n.fields {
		if f.absent || f.size == 0 {
			continue
		}
		f.planSlots()
		f.base.planSlots()
		places += f.places
		n.height = max(n.height, f.base.height+1)
		for _, inner := range append([]part{{f.base, f.units > 1}}, f.base.inner...) {
			if !slices.Contains(n.inner, inner) {
				n.inner = append(n.inner, inner)
			}
		}
	}
	n.places = max(places, 1)
}

// addSlots lays out a part of n, going through structs. An array that is not flat is one slot.
func (n *node) addSlots(piece *node, offset int) {
	switch {
	case piece.size == 0:
	case piece.flat:
		n.numbers.addField(field{offset: offset, node: piece})
		n.addRun(offset, piece.size)
	case piece.role == inline && piece.kind == reflect.Struct:
		for _, f := range piece.fields {
			switch {
			case !f.absent || f.role == cleared || f.role == scratch:
				n.addSlots(f.node, offset+f.offset)
			default:
				n.addSlots(leftOutNode(f.typ, cleared), offset+f.offset)
			}
		}
	default:
		s := slot{offset, piece.role, piece}
		n.slots = append(n.slots, s)
		n.refers = n.refers || s.role == inline && s.elem.refers || s.role >= slice && s.role <= function
		switch {
		case s.role == pointer && s.elem.isSingle():
			n.pointers = append(n.pointers, link{offset, s.elem.class})
		case s.role == dynamic:
			n.faces = append(n.faces, s)
		default:
			n.others = append(n.others, s)
		}
	}
}

// isSingle reports whether a pointer to n leads to one value of its class.
func (n *node) isSingle() bool { return n.size > 0 && n.kind != reflect.Array }

// addRun joins a stretch to the one before it, padding and all, if no slot lies between them.
func (n *node) addRun(offset, size int) {
	last := len(n.runs) - 1
	if last >= 0 && (len(n.slots) == 0 || n.slots[len(n.slots)-1].offset < n.runs[last].offset) {
		n.runs[last].size = offset + size - n.runs[last].offset
		return
	}
	n.runs = append(n.runs, run{offset, size})
}

// zero clears one value.
func (n *node) zero(value unsafe.Pointer) {
	if n.hasPointers {
		reflect.NewAt(n.typ, value).Elem().SetZero()
	} else {
		clear(bytesAt(value, n.size))
	}
}
