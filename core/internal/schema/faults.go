package schema

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// A fault is something in a graph that cannot be saved, and that its type alone did not show.
type fault struct {
	// at is the memory of the field, if that is known.
	at     unsafe.Pointer
	reason string
}

// fail notes the first fault. The work goes on, so that the rest of the graph can be named.
func (t *tracer) fail(at unsafe.Pointer, reason string) {
	if t.fault == nil {
		t.fault = &fault{at, reason}
	}
}

func (t *tracer) noteUnlisted(holder *node, at unsafe.Pointer) {
	if typ := dynamicType(holder, at); !slices.Contains(t.unlisted, typ) {
		t.unlisted = append(t.unlisted, typ)
		t.fail(at, "it holds a "+typ.String()+", which the game does not list")
	}
}

// explain traces a value afresh to find the path of a fault in it.
func (v *Value) explain(first *fault) error {
	t := v.schema.graph.newTracer()
	t.trace(v.memory, v.origin.constants, unlimited)
	t.encoder.encode(nil)
	found, path := cmp.Or(t.fault, first), "State"
	for _, l := range t.describe() {
		if found.at != nil && l.at == found.at && l.node == nil && l.path != "" {
			path = "State." + l.path
			if inner, isType := strings.CutPrefix(l.path, "type("); isType {
				path = "State." + strings.TrimSuffix(inner, ")")
			}
			break
		}
	}
	err := fmt.Errorf("%s: %s", path, found.reason)
	if len(t.unlisted) > 0 {
		return errors.Join(err, v.linesToAdd(t.unlisted))
	}
	return err
}

// linesToAdd spells the option that lists some types, and those that their own interfaces turn out to hold.
func (v *Value) linesToAdd(unlisted []reflect.Type) error {
	g := v.schema.graph
	options, refusals := g.options, error(nil)
	for len(unlisted) > 0 {
		options.Held, unlisted = slices.Concat(options.Held, unlisted), nil
		wider, err := Derive(v.schema.root.typ, options)
		if refusals = err; err == nil {
			t := wider.graph.newTracer()
			t.trace(v.memory, wider.graph.findConstants(v.origin.constants.data), unlimited)
			unlisted = slices.DeleteFunc(t.unlisted, func(typ reflect.Type) bool { return slices.Contains(options.Held, typ) })
		}
	}
	var lines []string
	for _, typ := range options.Held[len(g.options.Held):] {
		lines = append(lines, "\t\t"+sample(typ)+",\n")
	}
	slices.Sort(lines)
	return errors.Join(errors.New("Add this after the game's other options:\n\tcore.Holds(\n"+strings.Join(lines, "")+"\t),"), refusals)
}

// sample spells a value of a type.
func sample(typ reflect.Type) string {
	switch kind := typ.Kind(); {
	case kind == reflect.Pointer && typ.Name() == "":
		return "new(" + typ.Elem().String() + ")"
	case kind == reflect.Struct || kind == reflect.Array || kind == reflect.Slice || kind == reflect.Map:
		return typ.String() + "{}"
	}
	return "*new(" + typ.String() + ")"
}
