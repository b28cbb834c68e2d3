package vet

import (
	"maps"
	"slices"
)

// Kind is a class of finding.
type Kind string

// The kinds of finding.
const (
	MapOrder     Kind = "map-order"
	Clock        Kind = "clock"
	TimeZone     Kind = "time-zone"
	Randomness   Kind = "randomness"
	Concurrency  Kind = "concurrency"
	OutsideState Kind = "outside-state"
	DataWrite    Kind = "data-write"
	OverWrite    Kind = "over-write"
	Float        Kind = "float"
	Math         Kind = "math"
	IO           Kind = "io"
	UnstableSort Kind = "unstable-sort"
	WordSize     Kind = "word-size"
	MemoryLayout Kind = "memory-layout"
	Address      Kind = "address"
	BadWaiver    Kind = "bad-waiver"
)

var advice = map[Kind]string{
	MapOrder:     "map order is random; use a slice, or range over slices.Sorted(maps.Keys(m))",
	Clock:        "clocks differ between machines; count ticks with Frame.Tick",
	TimeZone:     "the result is in the machine's own zone; call UTC on it at once",
	Randomness:   "it does not follow from the match's seed; keep a core.Rand in the state, and for floats call rand.New(&s.Luck) from math/rand/v2",
	Concurrency:  "scheduling differs between runs; do the work in order, on the step's own goroutine",
	OutsideState: "a rewind does not undo that, and matches that step at once race on it; keep the value in the state",
	DataWrite:    "every copy of the match shares it and a rewind does not undo that; keep the value in the state",
	OverWrite:    "over also runs whenever a state is restored; change the state in step",
	Float:        "some builds fuse it with a sum; set Floats in core.Info so that those are refused, or use core/fixed",
	Math:         "its result differs between processors; use core/portable or core/fixed",
	IO:           "the world differs between machines and ticks are stepped again; pass it in as setup or assets, or out as an event",
	UnstableSort: "the order of equal elements may change with the Go version; use slices.SortStableFunc",
	WordSize:     "int has 32 bits on some builds; use int32 or int64, and limits such as math.MaxInt32",
	MemoryLayout: "byte order and padding differ between builds; use shifts or binary.LittleEndian",
	Address:      "addresses differ between runs, and after a rewind; give each object an id from the state, and use that",
	BadWaiver:    "say why it is safe, as in " + waiverPrefix + " the sum is the same in any order",
}

// A kindSet has a bit for each of kinds.
type kindSet uint32

const allKinds = ^kindSet(0)

var kinds = slices.Sorted(maps.Keys(advice))

// set is empty for an unknown kind.
func (k Kind) set() kindSet {
	if at, known := slices.BinarySearch(kinds, k); known {
		return 1 << at
	}
	return 0
}

func (s kindSet) has(k Kind) bool { return s != 0 && s&k.set() != 0 }

// harmlessBeforeMatch reports whether code that prepares data may do this. A
// cache behind a lock is a fine way to load a track.
func (k Kind) harmlessBeforeMatch() bool {
	return k == OutsideState || k == Concurrency
}
