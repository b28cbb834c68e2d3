package schema

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// missing is the value of a field that only the other state has.
const missing = "absent"

// diffGraph compares the fields that have the same path, and then yields those that only one side has.
func (v *Value) diffGraph(other *Value, yield func(path, a, b string) bool) {
	ours := v.traceOf(v).encoder.encode(v.scratch[:0])
	v.scratch = v.traceOf(other).encoder.encode(ours)
	if bytes.Equal(v.scratch[:len(ours)], v.scratch[len(ours):]) {
		return
	}
	// Leaves point into their tracer's memory, so each side has its own.
	second := v.Blank(nil)
	inA, inB := nearestFirst(v.describe(v)), nearestFirst(second.describe(other))
	unmatched := make(map[string]*leaf, len(inB))
	for _, b := range inB {
		unmatched[b.path] = b
	}
	var onlyInA []*leaf
	for _, a := range inA {
		b := unmatched[a.path]
		if b == nil || a.node != b.node || a.isRow != b.isRow {
			onlyInA = append(onlyInA, a)
			continue
		}
		if delete(unmatched, a.path); !(walker{yield: yield}).walkLeaves(a, b) {
			return
		}
	}
	w := walker{all: true, yield: func(path, value, _ string) bool { return yield(path, value, missing) }}
	for _, a := range onlyInA {
		if !w.walkLeaves(a, a) {
			return
		}
	}
	w.yield = func(path, value, _ string) bool { return yield(path, missing, value) }
	for _, b := range inB {
		if unmatched[b.path] == b && !w.walkLeaves(b, b) {
			return
		}
	}
}

// nearestFirst puts a game's own fields before the depths of a library, which would otherwise fill the report.
func nearestFirst(leaves []*leaf) []*leaf {
	var byDepth [longPath / 2][]*leaf
	for _, l := range leaves {
		depth := strings.Count(l.path, ".")
		if strings.Contains(l.path, "#") {
			depth = len(byDepth)
		}
		if depth = min(depth, len(byDepth)-1); !isSilent(l) {
			byDepth[depth] = append(byDepth[depth], l)
		}
	}
	return slices.Concat(byDepth[:]...)
}

func isSilent(l *leaf) bool { return l.node == nil && l.text == "" }

func (w walker) walkLeaves(a, b *leaf) bool {
	switch {
	case isSilent(a):
		return true
	case a.node == nil:
		return w.report(cmp.Or(a.path, "State"), a.text, b.text)
	case a.isRow:
		return w.walkElements(a.node, a.path, a.at, b.at, min(a.count, b.count))
	}
	return w.skips(a.node, a.at, b.at) || w.walk(a.node, a.path, a.at, b.at)
}
