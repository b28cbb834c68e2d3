// Package schema derives, once, from a Go type, everything that the framework does with its values: copying,
// snapshots, checksums and diffs. Reflection is spent here; the operations then work on raw memory.
//
// There are two ways to do each. A tree is numbers, arrays, structs, slices and strings, and is walked straight
// down. Anything else is a graph: trace.go first finds its blocks of memory, and the rest works from that list.
package schema

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// lengthSize is the size in a snapshot of the length before a slice or a string.
const lengthSize = 4

// Schema is the derived form of one type at one revision.
type Schema struct {
	root   *node
	slices int
	// graph is nil for a tree.
	graph *graph
	// boolOffsets places the bools of an input in its memory.
	boolOffsets []int
}

// Options say how to read a type.
type Options struct {
	// Root starts the path in error messages.
	Root string
	// Revision leaves out fields that came later. Newest is the latest that a tag may name.
	Revision, Newest int
	// Input refuses values of varying size.
	Input bool

	// Held are the types that interfaces may hold, beside those that the root's type names.
	Held []reflect.Type
	// LeftOut names fields as package.Type.field.
	LeftOut []string
	Hooks   map[reflect.Type]Hook
	// Data is the type of a pointer to a match's constant data. Constants are more such data, and funcs.
	Data      reflect.Type
	Constants []any
}

// role says how a node's memory is handled.
type role uint8

const (
	inline role = iota // a number, an array or a struct
	text
	slice
	pointer
	mapped
	dynamic // an interface
	function
	hooked
	cleared // left out, and zero in a copy
	scratch // left out, and as it was in a copy
)

// node describes one type.
type node struct {
	typ  reflect.Type
	kind reflect.Kind
	role role
	// size is in memory. packed is in a tree's snapshot, not counting what slices and strings hold.
	size, packed int
	// flat means that it is only numbers, so its memory may be copied as bytes.
	flat    bool
	hasBool bool
	// checked means that not all bytes are a value of it: it has a bool, a lock, or an int on a 32-bit build.
	checked, isLock         bool
	hasScratch, hasPointers bool
	// leftOut is how much of its memory is in fields that are cleared.
	leftOut int

	fields []field // of a struct
	elem   *node   // of an array, a slice, a pointer or a map
	key    *node   // of a map
	length int     // of an array
	arena  int     // of a slice in a tree: which of a Value's arenas holds it
	hook   Hook

	pieces []field // of a struct: its fields, with flat neighbours joined for copying
	moves  []move  // of a flat node
	dense  bool    // its memory is its snapshot

	plan
}

type field struct {
	name   string
	offset int
	*node
	// absent fields are not in this revision's snapshots.
	absent bool
	press  uint64
	delta  bool
}

// site is where in the root's type the deriver is.
type site struct {
	path string
	// field is the name by which the innermost field could be left out.
	field string
}

func (s site) below(step string) site { return site{s.path + step, s.field} }

type deriver struct {
	Options
	slices int
	nodes  []*node
	known  map[reflect.Type]*node
	// later derives what references lead to. Putting that off lets a type refer to itself.
	later  []func()
	faults []error
	// funcs are refused unless the constants turn out to hold their like.
	funcs []funcSite
	// lenient is set for constant data, in which whatever cannot be read is passed over.
	lenient bool
	// named has the entries of LeftOut that have matched a field.
	named map[string]bool
}

type funcSite struct {
	*node
	site
}

func newDeriver(options Options) *deriver {
	return &deriver{Options: options, known: map[reflect.Type]*node{}, named: map[string]bool{}}
}

// Derive reads a type, or says, a line for each, which fields of it cannot be made deterministic.
func Derive(typ reflect.Type, options Options) (*Schema, error) {
	d := newDeriver(options)
	schema := &Schema{root: d.deriveAll(typ, options.Root)}
	if !options.Input && !schema.root.isTree(nil) {
		schema.graph = d.planGraph()
	}
	if options.Input && !schema.root.flat && len(d.faults) == 0 && options.Revision == options.Newest {
		d.fail("%s has a blank field that is not a sized integer", options.Root)
	}
	d.checkNames()
	if len(d.faults) > 0 {
		return nil, errors.Join(d.faults...)
	}
	schema.slices = d.slices
	if options.Input && schema.root.hasBool {
		for _, leaf := range schema.Leaves() {
			if leaf.Bool {
				schema.boolOffsets = append(schema.boolOffsets, leaf.offset)
			}
		}
	}
	return schema, nil
}

func (n *node) isTree(parents []*node) bool {
	switch {
	case n.flat || n.role == text || n.role == cleared || n.role == scratch:
		return true
	case n.role != inline && n.role != slice, slices.Contains(parents, n):
		return false
	case n.elem != nil:
		return n.elem.isTree(append(parents, n))
	}
	return !slices.ContainsFunc(n.fields, func(f field) bool { return !f.isTree(append(parents, n)) })
}

func (d *deriver) deriveAll(typ reflect.Type, path string) *node {
	n := d.derive(typ, site{path: path})
	for i := 0; i < len(d.later); i++ {
		d.later[i]()
	}
	d.later = nil
	return n
}

func (d *deriver) derive(typ reflect.Type, at site) *node {
	if n := d.known[typ]; n != nil {
		return n
	}
	n := &node{typ: typ, kind: typ.Kind(), size: int(typ.Size())}
	n.id, d.nodes = len(d.nodes), append(d.nodes, n)
	hook, isHooked := d.Hooks[typ]
	reason := d.refusal(typ)
	// Each field that is a slice has a node of its own, by which its capacity is remembered. So has each field that may
	// be refused, so that all are named.
	if (n.kind != reflect.Slice || typ.Name() != "") && n.kind != reflect.Func && reason == "" {
		d.known[typ] = n
	}
	switch {
	case isHooked:
		n.role, n.hook, n.packed = hooked, hook, lengthSize
	case reason != "":
		d.refuse(at, typ, reason)
		n.role, n.kind, n.packed = cleared, reflect.Invalid, lengthSize
	case n.kind == reflect.Struct:
		d.deriveFields(n, at)
		n.isLock = typ == reflect.TypeFor[sync.Mutex]() || typ == reflect.TypeFor[sync.RWMutex]()
		n.checked = n.checked || n.isLock
	case n.kind == reflect.Array:
		n.elem, n.length = d.derive(typ.Elem(), at.below("[]")), typ.Len()
		n.packed, n.leftOut = n.length*n.elem.packed, n.length*n.elem.leftOut
		n.flat, n.hasBool, n.checked, n.hasScratch = n.elem.flat, n.elem.hasBool, n.elem.checked, n.elem.hasScratch
	case n.kind >= reflect.Chan:
		d.deriveReference(n, at)
	default:
		n.describeNumber()
	}
	if n.hasPointers = !n.flat; n.size == 0 {
		n.role, n.flat, n.packed = inline, true, 0
	}
	if n.flat {
		n.planMoves()
	}
	return n
}

func (d *deriver) deriveReference(n *node, at site) {
	n.packed = lengthSize
	switch n.kind {
	case reflect.String:
		n.role = text
	case reflect.Interface:
		n.role = dynamic
	case reflect.Func:
		n.role = function
		if !d.lenient {
			d.funcs = append(d.funcs, funcSite{n, at})
		}
	case reflect.Pointer:
		n.role = pointer
		d.later = append(d.later, func() { n.elem = d.derive(n.typ.Elem(), at) })
	case reflect.Map:
		n.role = mapped
		d.later = append(d.later, func() {
			n.key, n.elem = d.deriveElement(n.typ.Key(), at.below("[key]")), d.deriveElement(n.typ.Elem(), at.below("[]"))
		})
	default:
		n.role, n.arena = slice, d.slices
		d.slices++
		d.later = append(d.later, func() {
			if n.elem = d.deriveElement(n.typ.Elem(), at.below("[]")); n.elem.packed == 0 {
				d.fail("%s is a slice of elements that hold nothing; use a count", at.path)
			}
		})
	}
}

func (d *deriver) deriveElement(typ reflect.Type, at site) *node {
	n := d.derive(typ, at)
	if n.hasScratch {
		d.fail("%s has scratch memory, which the elements of a slice or a map cannot keep; move it up into the state", at.path)
	}
	return n
}

func (d *deriver) deriveFields(n *node, at site) {
	n.flat = true
	// What is behind a lock may change, and so is no constant.
	locked := d.lenient && hasLock(n.typ)
	for i := range n.typ.NumField() {
		member := n.typ.Field(i)
		at := site{at.path + "." + member.Name, n.typ.String() + "." + member.Name}
		f := field{name: member.Name, offset: int(member.Offset), absent: member.Name == "_"}
		handling, err := d.readTag(&f, member)
		if err != nil {
			d.fail("%s: %w", at.path, err)
		}
		if slices.Contains(d.LeftOut, at.field) {
			d.named[at.field], handling = true, cleared
		}
		switch {
		case handling != inline:
			f.node, f.absent = leftOutNode(member.Type, handling), true
		case locked || member.Name == "_" && hasPointers(member.Type):
			f.node, f.absent = leftOutNode(member.Type, cleared), true
		case f.absent:
			f.node = d.deriveAbsent(member.Type)
		default:
			f.node = d.derive(member.Type, at)
		}
		n.addField(f)
	}
}

func (n *node) addField(f field) {
	n.fields = append(n.fields, f)
	n.addPiece(f)
	n.flat, n.hasScratch = n.flat && f.flat, n.hasScratch || f.hasScratch
	n.leftOut += f.leftOut
	if !f.absent {
		n.packed += f.packed
		n.hasBool, n.checked = n.hasBool || f.hasBool, n.checked || f.checked
	}
}

// deriveAbsent reads a field of a later revision, which only the copy of a tree looks inside. It stays out of the
// list of nodes, whose numbers are in the snapshots of graphs.
func (d *deriver) deriveAbsent(typ reflect.Type) *node {
	newest := newDeriver(d.Options)
	newest.Revision, newest.slices = d.Newest, d.slices
	n := newest.deriveAll(typ, "")
	if len(newest.faults) > 0 || !n.isTree(nil) {
		return leftOutNode(typ, cleared)
	}
	d.slices = newest.slices
	return n
}

func leftOutNode(typ reflect.Type, handling role) *node {
	n := &node{typ: typ, role: handling, size: int(typ.Size()), leftOut: int(typ.Size()), hasScratch: handling == scratch}
	n.flat, n.hasPointers = n.size == 0, hasPointers(typ)
	return n
}

func hasPointers(typ reflect.Type) bool {
	switch typ.Kind() {
	case reflect.Array:
		return hasPointers(typ.Elem())
	case reflect.Struct:
		return hasField(typ, hasPointers)
	}
	return typ.Kind() >= reflect.Chan
}

func hasLock(typ reflect.Type) bool {
	return hasField(typ, func(t reflect.Type) bool { return strings.HasPrefix(strings.TrimPrefix(t.String(), "*"), "sync.") })
}

func hasField(typ reflect.Type, matches func(reflect.Type) bool) bool {
	for i := range typ.NumField() {
		if matches(typ.Field(i).Type) {
			return true
		}
	}
	return false
}

func (d *deriver) fail(format string, args ...any) {
	if !d.lenient {
		d.faults = append(d.faults, fmt.Errorf(format, args...))
	}
}
