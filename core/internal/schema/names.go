package schema

import (
	"cmp"
	"encoding/hex"
	"reflect"
	"strconv"
	"strings"
	"unsafe"
)

// A leaf is one line of a graph's description: a value that is spelt out, or flat values.
type leaf struct {
	path string
	// node is nil if there is only text. A row's elements have an index after the path.
	node  *node
	at    unsafe.Pointer
	count int
	isRow bool
	text  string

	// target is what a reference leads to, whose name is known only at the end.
	target *extent
	// below has the leaves of the block that takes its name from this reference.
	below *[]*leaf
}

// naming is a block's name, and the type as which it is described.
type naming struct {
	path  string
	node  *node
	isRow bool
}

// longPath is the length after which a block gets a label, such as (box2d.B2Body#7), in place of a path. The paths
// in a linked list would otherwise grow with it.
const longPath = 80

// namer names each block of a graph by the shortest path to it.
type namer struct {
	*tracer
	names  map[*extent]naming
	labels map[string]int
	// queues has the references that are still to follow, by the length of their paths. level is the one in hand.
	queues [longPath + 1][]func()
	level  int
	leaves *[]*leaf
}

// describe lists the fields of a value, using v's tracer. What only one reference leads to comes right after it.
func (v *Value) describe(value *Value) []*leaf {
	t := v.traceOf(value)
	v.scratch = t.encoder.encode(v.scratch[:0])
	return t.describe()
}

func (t *tracer) describe() []*leaf {
	n := namer{tracer: t, names: map[*extent]naming{}, labels: map[string]int{}}
	root := &t.extents[0]
	tops := []*leaf{{below: n.name(t.blockOf(root), naming{node: t.nodes[0]}, 1)}}
	n.drain()
	// What is left is reached only in parts.
	for _, it := range t.encoder.items {
		if it.section == rowSection && it.count > 0 && n.names[&t.extents[it.extent]].node == nil {
			tops = append(tops, &leaf{below: n.name(&t.extents[it.extent], naming{n.label(it.node), it.node, it.count > 1}, it.count)})
			n.drain()
		}
	}
	var all []*leaf
	for stack := [][]*leaf{tops}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(*top) == 0 {
			stack = stack[:len(stack)-1]
			continue
		}
		l := (*top)[0]
		if *top = (*top)[1:]; l.target != nil {
			l.text = n.nameOf(l.target)
		}
		if all = append(all, l); l.below != nil {
			stack = append(stack, *l.below)
		}
	}
	return all
}

func (n *namer) drain() {
	for n.level = 0; n.level < len(n.queues); n.level++ {
		for i := 0; i < len(n.queues[n.level]); i++ {
			n.queues[n.level][i]()
		}
		n.queues[n.level] = nil
	}
	n.level = 0
}

// later queues a reference to follow after those with shorter paths.
func (n *namer) later(path string, follow func()) {
	level := min(max(len(path), n.level), longPath)
	n.queues[level] = append(n.queues[level], follow)
}

func (n *namer) label(of *node) string {
	name := of.typ.String()
	n.labels[name]++
	return "(" + name + "#" + strconv.Itoa(n.labels[name]) + ")"
}

// begin starts a new list of leaves.
func (n *namer) begin() *[]*leaf {
	n.leaves = new([]*leaf)
	return n.leaves
}

// name describes a block, and returns its leaves.
func (n *namer) name(block *extent, name naming, count int) *[]*leaf {
	n.names[block] = name
	leaves := n.begin()
	switch {
	case block.kind == table:
		n.entriesOf(block, name.path)
	case name.isRow:
		n.row(name.node, block.at, count, name.path)
	default:
		n.value(name.node, block.at, name.path)
	}
	return leaves
}

func (n *namer) add(l *leaf) *leaf {
	*n.leaves = append(*n.leaves, l)
	return l
}

func (n *namer) note(function, path, text string) {
	n.add(&leaf{path: function + "(" + cmp.Or(path, "State") + ")", text: text})
}

func (n *namer) row(elem *node, at unsafe.Pointer, count int, path string) {
	if elem.flat {
		n.add(&leaf{path: path, node: elem, at: at, count: count, isRow: true})
		return
	}
	for i := range count {
		n.value(elem, unsafe.Add(at, i*elem.size), elementPath(path, i))
	}
}

func (n *namer) value(of *node, at unsafe.Pointer, path string) {
	switch {
	case of.size == 0:
	case of.flat || of.role == text:
		n.add(&leaf{path: path, node: of, at: at})
	case of.role == hooked:
		n.add(&leaf{path: path, at: at, text: strconv.Quote(hex.EncodeToString(n.save(of, at)))})
	case of.role == inline && of.kind == reflect.Array:
		n.row(of.elem, at, of.length, path)
	case of.role == inline:
		for _, f := range of.fields {
			if !f.absent {
				n.value(f.node, unsafe.Add(at, f.offset), fieldPath(path, f.name))
			}
		}
	case *(*unsafe.Pointer)(at) == nil:
		n.add(&leaf{path: path, text: "nil"})
	case of.role == dynamic:
		n.held(of, at, path)
	case of.role == pointer && of.elem.size == 0:
		n.add(&leaf{path: path, text: "&{}"})
	case of.role == slice && (*sliceHeader)(at).cap == 0:
		n.note("len", path, "0")
	default:
		n.reference(of, at, path)
	}
}

func (n *namer) held(of *node, at unsafe.Pointer, path string) {
	value := (*face)(at)
	n.note("type", path, strconv.Quote(dynamicType(of, at).String()))
	(*n.leaves)[len(*n.leaves)-1].at = at
	switch c := n.cases.find(value.word); {
	case c == nil:
	case c.direct:
		n.value(c.node, unsafe.Pointer(&value.data), path)
	default:
		l := n.add(&leaf{path: path})
		if len(path) > longPath {
			path = n.label(c.node)
			l.text = path
		}
		n.later(path, func() {
			l.below = n.begin()
			n.value(c.node, value.data, path)
		})
	}
}

func dynamicType(of *node, at unsafe.Pointer) reflect.Type {
	return reflect.NewAt(of.typ, at).Elem().Elem().Type()
}

func (n *namer) reference(of *node, at unsafe.Pointer, path string) {
	x, count := n.target(of, at), 1
	switch of.role {
	case slice:
		count = (*sliceHeader)(at).length
		n.note("len", path, strconv.Itoa(count))
	case mapped:
		n.note("len", path, strconv.Itoa(x.count))
	}
	l := n.add(&leaf{path: path, at: at})
	if x.kind == constant {
		l.target = x
		return
	}
	n.later(path, func() {
		switch block := n.blockOf(x); {
		case block.kind != table && block.count == 0:
		case n.names[block].node != nil || block.node != x.node || block.count != x.count:
			if l.target, l.below = x, n.begin(); of.role == slice {
				n.note("cap", path, strconv.Itoa(min((*sliceHeader)(at).cap, n.positionOf(x, at).left/of.elem.units)))
			}
		default:
			if len(path) > longPath {
				l.target, path = x, n.label(x.node)
			}
			l.below = n.name(block, naming{path, of.elem, of.role == slice}, count)
		}
	})
}

func (n *namer) entriesOf(block *extent, path string) {
	read, key, elem := n.entries[block.entries], block.node.key, block.node.elem
	n.add(&leaf{path: path, at: block.at})
	n.add(&leaf{path: path, at: read.keys})
	if !n.encoder.spellKeys(block.node, read, block.count) {
		return
	}
	n.encoder.orderKeys(block.node, read, block.count)
	for rank, entry := range n.encoder.sorter.items {
		keyAt := unsafe.Add(read.keys, int(entry.index)*key.size)
		literal, spelt := keyLiteral(key, keyAt)
		if !spelt {
			literal = "#" + strconv.Itoa(rank)
		}
		entryPath := path + "[" + literal + "]"
		if !spelt {
			n.value(key, keyAt, "key("+entryPath+")")
		}
		if elem.size == 0 {
			n.add(&leaf{path: entryPath, text: "{}"})
		}
		n.value(elem, unsafe.Add(read.values, int(entry.index)*elem.size), entryPath)
	}
}

// keyLiteral spells a key that is short, and only numbers and strings.
func keyLiteral(key *node, at unsafe.Pointer) (string, bool) {
	if !key.inert || key.size > longPath {
		return "", false
	}
	var parts []string
	walker{all: true, yield: func(_, value, _ string) bool {
		parts = append(parts, value)
		return true
	}}.walk(key, "", at, at)
	literal := strings.Join(parts, ",")
	return literal, len(literal) <= longPath
}

// nameOf spells a reference to an extent, such as &Units[2].Place.
func (n *namer) nameOf(x *extent) string {
	if x.block < 0 {
		return "func"
	}
	block := n.blockOf(x)
	name, offset := n.names[block], x.offsetIn(block)
	if x.kind == constant {
		name = naming{"(constant#" + strconv.Itoa(int(x.block)) + ")", block.node, block.count > 1}
	}
	if x.node.role == function && x.count == 0 || block.kind == table || name.node == nil {
		return "&" + cmp.Or(name.path, "State")
	}
	path, within := name.path, name.node
	if name.isRow {
		path, offset = elementPath(path, offset/within.size), offset%within.size
	}
	for offset != 0 || within.base != x.node || within.units > max(x.count, 1) {
		if within.role == inline && within.kind == reflect.Array {
			path, offset, within = elementPath(path, offset/within.elem.size), offset%within.elem.size, within.elem
		} else if f, _ := within.fieldAt(offset, false); f != nil {
			path, offset, within = fieldPath(path, f.name), offset-f.offset, f.node
		} else {
			break
		}
	}
	return "&" + cmp.Or(path, "State")
}
