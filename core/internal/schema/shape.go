package schema

import (
	"reflect"
	"strconv"
	"strings"
)

// Shape spells the type's snapshot layout, without names.
func (s *Schema) Shape() string {
	if s.graph == nil {
		return s.root.shape(nil)
	}
	var shape strings.Builder
	for _, n := range s.graph.nodes[:s.graph.stateNodes] {
		shape.WriteString(n.shape(func(of *node) string { return strconv.Itoa(of.id) }) + ";")
	}
	return shape.String()
}

// shape spells a node's parts by name, or in full if that is nil.
func (n *node) shape(name func(*node) string) string {
	if name == nil {
		name = func(of *node) string { return of.shape(nil) }
	}
	switch {
	case n.role == hooked:
		return "saved"
	case n.kind == reflect.Struct:
		var fields []string
		for _, f := range n.fields {
			if !f.absent {
				fields = append(fields, name(f.node))
			}
		}
		return "{" + strings.Join(fields, ",") + "}"
	case n.kind == reflect.Array && n.elem != nil:
		return "[" + strconv.Itoa(n.length) + "]" + name(n.elem)
	case n.role == slice:
		return "[]" + name(n.elem)
	case n.role == pointer:
		return "*" + name(n.elem)
	case n.role == mapped:
		return "map[" + name(n.key) + "]" + name(n.elem)
	}
	return n.kind.String()
}
