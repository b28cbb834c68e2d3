// Package schema derives, once, from a Go type, everything that the framework does with its values: copying,
// snapshots, checksums and diffs. Reflection is spent here; the operations then work on raw memory.
package schema

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// lengthSize is the size in a snapshot of the length before a slice or a string.
const lengthSize = 4

// Schema is the derived form of one type at one revision.
type Schema struct {
	root   *node
	slices int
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
}

// node describes one type.
type node struct {
	typ  reflect.Type
	kind reflect.Kind
	// size is in memory. packed is in a snapshot, not counting what slices and strings hold.
	size, packed int
	// flat means that there is no slice or string in it, so its memory may be copied as bytes.
	flat    bool
	hasBool bool
	// checked means that not all bytes are a value of it: it has a bool, or an int on a 32-bit build.
	checked bool

	fields []field // of a struct
	elem   *node   // of an array or a slice
	length int     // of an array
	arena  int     // of a slice: which of a Store's arenas holds it

	pieces []field // of a struct: its fields, with flat neighbours joined for copying
	moves  []move  // of a flat node
	dense  bool    // its memory is its snapshot
}

type field struct {
	name   string
	offset int
	*node
	// absent fields are not in this revision's snapshots.
	absent bool
	press  uint64
}

type deriver struct {
	Options
	slices  int
	parents []reflect.Type
}

// Derive reads a type, or says, a line for each, which fields of it cannot be made deterministic.
func Derive(typ reflect.Type, options Options) (*Schema, error) {
	d := deriver{Options: options}
	root, err := d.derive(typ, options.Root)
	if err != nil {
		return nil, err
	}
	schema := &Schema{root: root, slices: d.slices}
	if options.Input && root.hasBool {
		for _, leaf := range schema.Leaves() {
			if leaf.Bool {
				schema.boolOffsets = append(schema.boolOffsets, leaf.offset)
			}
		}
	}
	return schema, nil
}

// refusal says what is wrong with a kind and what to use, or nothing if it is allowed.
func refusal(kind reflect.Kind, input bool) string {
	switch kind {
	case reflect.Int, reflect.Uint:
		if input {
			return "an input's numbers have the same size on every build; use a sized one, such as int16"
		}
	case reflect.Uintptr:
		return "an address differs between machines; use uint32 or uint64"
	case reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		if input {
			return "a float is rarely guessed right, and may be NaN; round it to an integer, such as an int16"
		}
	case reflect.Map:
		return "a map has no fixed order; use an array or a slice, sorted if you search it"
	case reflect.Pointer, reflect.UnsafePointer:
		return "a pointer cannot be saved; hold the value itself, or an index to it"
	case reflect.Interface:
		return "an interface cannot be saved; use a struct with a field that says its kind"
	case reflect.Func:
		return "a func cannot be saved; use a number and switch on it"
	case reflect.Chan:
		return "a channel cannot be saved; use a slice as a queue"
	case reflect.Slice, reflect.String:
		if input {
			return "an input has a fixed size; use an array, or send a command"
		}
	}
	return ""
}

func (d *deriver) derive(typ reflect.Type, path string) (*node, error) {
	if reason := refusal(typ.Kind(), d.Input); reason != "" {
		return nil, fmt.Errorf("%s has type %s: %s", path, typ, reason)
	}
	if slices.Contains(d.parents, typ) {
		return nil, fmt.Errorf("%s has type %s, which contains itself; use one slice of them, and indexes into it", path, typ)
	}
	d.parents = append(d.parents, typ)
	defer func() { d.parents = d.parents[:len(d.parents)-1] }()

	n := &node{typ: typ, kind: typ.Kind(), size: int(typ.Size())}
	var err error
	switch n.kind {
	case reflect.Struct:
		err = d.deriveFields(n, path)
	case reflect.Array, reflect.Slice:
		err = d.deriveElements(n, path)
	case reflect.String:
		n.packed = lengthSize
	default:
		n.describeNumber()
	}
	if err == nil && n.flat {
		n.planMoves()
	}
	return n, err
}

func (d *deriver) deriveElements(n *node, path string) (err error) {
	if n.elem, err = d.derive(n.typ.Elem(), path+"[]"); err != nil {
		return err
	}
	n.hasBool, n.checked = n.elem.hasBool, n.elem.checked
	if n.kind == reflect.Array {
		n.length = n.typ.Len()
		n.packed, n.flat = n.length*n.elem.packed, n.elem.flat
		return nil
	}
	if n.elem.packed == 0 {
		return fmt.Errorf("%s is a slice of elements that hold nothing; use a count", path)
	}
	n.packed, n.arena = lengthSize, d.slices
	d.slices++
	return nil
}

func (d *deriver) deriveFields(n *node, path string) error {
	n.flat = true
	var faults []error
	for i := range n.typ.NumField() {
		member := n.typ.Field(i)
		memberPath := path + "." + member.Name
		f := field{name: member.Name, offset: int(member.Offset), absent: member.Name == "_"}
		if err := d.readTag(&f, member); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", memberPath, err))
		}
		revision := d.Revision
		if f.absent {
			d.Revision = d.Newest // only copying looks inside it
		}
		var err error
		f.node, err = d.derive(member.Type, memberPath)
		if d.Revision = revision; err != nil {
			faults = append(faults, err)
			continue
		}
		n.fields = append(n.fields, f)
		n.addPiece(f)
		n.flat = n.flat && f.flat
		if !f.absent {
			n.packed += f.packed
			n.hasBool, n.checked = n.hasBool || f.hasBool, n.checked || f.checked
		}
	}
	return errors.Join(faults...)
}

func (d *deriver) readTag(f *field, member reflect.StructField) error {
	for option := range strings.SplitSeq(member.Tag.Get("retick"), ",") {
		name, value, hasValue := strings.Cut(strings.TrimSpace(option), "=")
		switch name {
		case "":
		case "since":
			since, err := strconv.Atoi(value)
			if err != nil || since < 1 || since > d.Newest {
				return fmt.Errorf("tag %q must name a revision from 1 to %d", option, d.Newest)
			}
			f.absent = f.absent || since > d.Revision
		case "press":
			f.press = ^uint64(0)
			if hasValue {
				mask, err := strconv.ParseUint(value, 0, 64)
				if err != nil {
					return fmt.Errorf("tag %q must give a mask of bits, such as press=0x03", option)
				}
				f.press = mask
			}
		default:
			return fmt.Errorf("unknown tag %q; there are since=N, press and press=MASK", option)
		}
	}
	return nil
}

// Shape spells the type's snapshot layout, without names.
func (s *Schema) Shape() string { return s.root.shape() }

func (n *node) shape() string {
	switch n.kind {
	case reflect.Struct:
		var fields []string
		for _, f := range n.fields {
			if !f.absent {
				fields = append(fields, f.shape())
			}
		}
		return "{" + strings.Join(fields, ",") + "}"
	case reflect.Array:
		return "[" + strconv.Itoa(n.length) + "]" + n.elem.shape()
	case reflect.Slice:
		return "[]" + n.elem.shape()
	default:
		return n.kind.String()
	}
}
