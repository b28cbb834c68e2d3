package schema

import (
	"math/bits"
	"reflect"
	"unsafe"
)

// face is the memory of any interface. Its word is the type, or for an interface with methods their table.
type face struct{ word, data unsafe.Pointer }

// typeCase is one type that interfaces may hold.
type typeCase struct {
	*node
	// number is twice the id of its node, or one more than that for a pointer to it.
	number int
	// direct means that the interface's data is the value itself. Otherwise it points at a box that never changes.
	direct bool
	// single is, for a pointer to a single value, that value's class.
	single *node
}

// caseTable finds a case by an interface's word, and back.
type caseTable struct {
	byNumber []*typeCase
	byWord   []wordCase // open addressing
	shift    uint
	words    map[[2]int]unsafe.Pointer // by the ids of an interface and a case
}

type wordCase struct {
	word unsafe.Pointer
	// tag is that of the case's single value in the tracer's keys, or else one that no key has.
	tag uint64
	*typeCase
}

// find returns nil for a type that is not listed.
func (c *caseTable) find(word unsafe.Pointer) *typeCase { return c.entry(word).typeCase }

func (c *caseTable) entry(word unsafe.Pointer) *wordCase {
	for i := scatter(word, c.shift); ; i = (i + 1) & (len(c.byWord) - 1) {
		if entry := &c.byWord[i]; entry.word == word || entry.word == nil {
			return entry
		}
	}
}

// planCases lets each interface hold the state's types that implement it, and the pointers to them that do.
func (g *graph) planCases() {
	c := &g.cases
	c.byNumber, c.words = make([]*typeCase, 2*g.stateNodes), map[[2]int]unsafe.Pointer{}
	for _, holder := range g.nodes {
		if holder.role == dynamic {
			g.addCases(holder)
		}
	}
	c.shift = uint(64 - bits.Len(uint(8*len(c.words)+1)))
	c.byWord = make([]wordCase, 1<<(64-c.shift))
	for ids, word := range c.words {
		held, tag := c.byNumber[ids[1]], ^uint64(0)
		if held.single != nil {
			tag = singleTag(held.single)
		}
		*c.entry(word) = wordCase{word, tag, held}
	}
}

func (g *graph) addCases(holder *node) {
	c, seen := &g.cases, map[reflect.Type]bool{}
	value := reflect.New(holder.typ)
	add := func(n *node, number int) {
		if seen[n.typ] || !n.typ.Implements(holder.typ) {
			return
		}
		seen[n.typ] = true
		value.Elem().Set(reflect.Zero(n.typ))
		held := (*face)(value.UnsafePointer())
		if c.byNumber[number] == nil {
			n.planSlots()
			c.byNumber[number] = &typeCase{node: n, number: number, direct: held.data == nil}
			if n.role == pointer && n.elem.isSingle() {
				c.byNumber[number].single = n.elem.class
			}
		}
		c.words[[2]int{holder.id, number}] = held.word
	}
	for _, n := range g.nodes[:g.stateNodes] {
		if n.kind != reflect.Interface && !n.hasScratch && (n.role != pointer || n.typ.Name() != "") {
			add(n, 2*n.id)
		}
		if typ := reflect.PointerTo(n.typ); g.options.Hooks[typ].Save == nil {
			add(&node{typ: typ, kind: reflect.Pointer, role: pointer, size: int(typ.Size()), elem: n}, 2*n.id+1)
		}
	}
}
