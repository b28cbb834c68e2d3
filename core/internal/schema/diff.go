package schema

import (
	"bytes"
	"cmp"
	"reflect"
	"strconv"
	"unsafe"
)

// Diff yields each field in which two values differ, until yield returns false.
func (v *Value) Diff(other *Value, yield func(path, a, b string) bool) {
	if root := v.schema.root; v.schema.graph != nil {
		v.diffGraph(other, yield)
	} else if !root.same(v.memory, other.memory) {
		walker{yield: yield}.walk(root, "", v.memory, other.memory)
	}
}

// Fields yields every field, until yield returns false.
func (v *Value) Fields(yield func(path, value string) bool) {
	w := walker{all: true, yield: func(path, value, _ string) bool { return yield(path, value) }}
	if v.schema.graph == nil {
		w.walk(v.schema.root, "", v.memory, v.memory)
		return
	}
	for _, l := range v.describe(v) {
		if !w.walkLeaves(l, l) {
			return
		}
	}
}

// walker goes through two values side by side.
type walker struct {
	all   bool
	yield func(path, a, b string) bool
}

func (w walker) skips(n *node, a, b unsafe.Pointer) bool {
	return !w.all && n.same(a, b)
}

// same compares memory in bulk, and spells no path. It sees padding too, so only true is certain.
func (n *node) same(a, b unsafe.Pointer) bool {
	switch {
	case n.flat:
		return bytes.Equal(bytesAt(a, n.size), bytesAt(b, n.size))
	case n.kind == reflect.String:
		return *(*string)(a) == *(*string)(b)
	case n.kind == reflect.Array:
		return n.elem.sameElements(a, b, n.length)
	case n.kind == reflect.Slice:
		inA, inB := (*sliceHeader)(a), (*sliceHeader)(b)
		return inA.length == inB.length && n.elem.sameElements(inA.data, inB.data, inA.length)
	}
	for _, f := range n.fields {
		if !f.absent && !f.same(unsafe.Add(a, f.offset), unsafe.Add(b, f.offset)) {
			return false
		}
	}
	return true
}

func (n *node) sameElements(a, b unsafe.Pointer, count int) bool {
	if n.flat {
		return bytes.Equal(bytesAt(a, count*n.size), bytesAt(b, count*n.size))
	}
	for i := range count {
		if !n.same(unsafe.Add(a, i*n.size), unsafe.Add(b, i*n.size)) {
			return false
		}
	}
	return true
}

func (w walker) report(path, a, b string) bool {
	return !w.all && a == b || w.yield(path, a, b)
}

func (w walker) walk(n *node, path string, a, b unsafe.Pointer) bool {
	switch n.kind {
	case reflect.Struct:
		for _, f := range n.fields {
			inA, inB := unsafe.Add(a, f.offset), unsafe.Add(b, f.offset)
			if !f.absent && !w.skips(f.node, inA, inB) && !w.walk(f.node, fieldPath(path, f.name), inA, inB) {
				return false
			}
		}
		return true
	case reflect.Array:
		return w.walkElements(n.elem, path, a, b, n.length)
	case reflect.Slice:
		inA, inB := (*sliceHeader)(a), (*sliceHeader)(b)
		return w.report("len("+cmp.Or(path, "State")+")", strconv.Itoa(inA.length), strconv.Itoa(inB.length)) &&
			w.walkElements(n.elem, path, inA.data, inB.data, min(inA.length, inB.length))
	default:
		return w.report(cmp.Or(path, "State"), n.literal(a), n.literal(b))
	}
}

func (w walker) walkElements(elem *node, path string, a, b unsafe.Pointer, count int) bool {
	for i := range count {
		inA, inB := unsafe.Add(a, i*elem.size), unsafe.Add(b, i*elem.size)
		if !w.skips(elem, inA, inB) && !w.walk(elem, elementPath(path, i), inA, inB) {
			return false
		}
	}
	return true
}

func (n *node) literal(memory unsafe.Pointer) string {
	value := reflect.NewAt(n.typ, memory).Elem()
	switch {
	case n.kind == reflect.Bool:
		return strconv.FormatBool(value.Bool())
	case n.kind == reflect.String:
		return strconv.Quote(value.String())
	case value.CanFloat():
		return strconv.FormatFloat(value.Float(), 'g', -1, 8*n.size)
	case value.CanComplex():
		return strconv.FormatComplex(value.Complex(), 'g', -1, 8*n.size)
	case value.CanInt():
		return strconv.FormatInt(value.Int(), 10)
	default:
		return strconv.FormatUint(value.Uint(), 10)
	}
}

func fieldPath(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

func elementPath(parent string, index int) string { return parent + "[" + strconv.Itoa(index) + "]" }
