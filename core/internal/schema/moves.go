package schema

import (
	"encoding/binary"
	"reflect"
	"unsafe"
)

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

type moveKind uint8

const (
	moveBytes    moveKind = iota // the same in memory and in a snapshot
	moveReversed                 // one number, on a big-endian machine
	moveFloat32s                 // with every NaN made the same
	moveFloat64s
	moveInt // one int on a 32-bit machine, which a snapshot holds in 64 bits
	moveUint
	moveArray  // count elements that are not dense
	moveAbsent // memory with no place in the snapshot
)

// move carries one stretch of a flat value between memory and a snapshot.
type move struct {
	kind                 moveKind
	memory, packed, size int
	elem                 *node
	count                int
}

// planMoves lists a flat node's moves, joining neighbours that no padding parts.
func (n *node) planMoves() {
	switch {
	case n.size == 0:
	case n.kind == reflect.Struct:
		packed := 0
		for _, f := range n.fields {
			if f.absent {
				n.addMove(move{kind: moveAbsent, memory: f.offset, size: f.size})
				continue
			}
			for _, m := range f.moves {
				m.memory, m.packed = m.memory+f.offset, m.packed+packed
				n.addMove(m)
			}
			packed += f.packed
		}
	case n.kind == reflect.Array && n.elem.isOneRun():
		n.addMove(move{kind: n.elem.moves[0].kind, size: n.size})
	case n.kind == reflect.Array:
		n.addMove(move{kind: moveArray, size: n.size, elem: n.elem, count: n.length})
	case n.floatSize() == 4:
		n.addMove(move{kind: moveFloat32s, size: n.size})
	case n.floatSize() == 8:
		n.addMove(move{kind: moveFloat64s, size: n.size})
	case n.size < n.packed && n.kind == reflect.Int:
		n.addMove(move{kind: moveInt, size: n.size})
	case n.size < n.packed:
		n.addMove(move{kind: moveUint, size: n.size})
	case n.size > 1 && !littleEndian:
		n.addMove(move{kind: moveReversed, size: n.size})
	default:
		n.addMove(move{kind: moveBytes, size: n.size})
	}
	n.dense = n.size == 0 || n.isOneRun() && n.moves[0].kind == moveBytes
}

// joins reports whether two neighbouring moves of this kind are one longer move.
func (k moveKind) joins() bool { return k == moveBytes || k == moveFloat32s || k == moveFloat64s }

// isOneRun reports whether a row of such values takes a single move.
func (n *node) isOneRun() bool {
	return len(n.moves) == 1 && n.moves[0].kind.joins() && n.moves[0].size == n.size
}

func (n *node) addMove(m move) {
	if m.size == 0 {
		return
	}
	if len(n.moves) > 0 {
		last := &n.moves[len(n.moves)-1]
		if last.kind == m.kind && m.kind.joins() && last.memory+last.size == m.memory {
			last.size += m.size
			return
		}
	}
	n.moves = append(n.moves, m)
}

type direction bool

const (
	toSnapshot direction = true
	toMemory   direction = false
)

// blockElements is how many elements get all their moves before the next do, so that they stay in the cache.
const blockElements = 128

// transfer carries count flat values between memory and a snapshot. Each move runs down many elements at once,
// which keeps the choice of how to copy out of the inner loop.
func (n *node) transfer(memory, packed unsafe.Pointer, count int, way direction) {
	if n.dense {
		if way == toSnapshot {
			copy(bytesAt(packed, count*n.size), bytesAt(memory, count*n.size))
		} else {
			copy(bytesAt(memory, count*n.size), bytesAt(packed, count*n.size))
		}
		return
	}
	for first := 0; first < count; first += blockElements {
		block := min(blockElements, count-first)
		for i := range n.moves {
			m := &n.moves[i]
			inMemory := column{unsafe.Add(memory, first*n.size+m.memory), n.size}
			if m.kind == moveAbsent {
				for e := 0; e < block && way == toMemory; e++ {
					clear(bytesAt(inMemory.at(e), m.size))
				}
				continue
			}
			inSnapshot := column{unsafe.Add(packed, first*n.packed+m.packed), n.packed}
			switch {
			case m.kind == moveArray:
				for e := range block {
					m.elem.transfer(inMemory.at(e), inSnapshot.at(e), m.count, way)
				}
			case m.kind >= moveFloat32s:
				m.convert(inMemory, inSnapshot, block, way)
			case way == toSnapshot:
				m.run(inSnapshot, inMemory, block)
			default:
				m.run(inMemory, inSnapshot, block)
			}
		}
	}
}

// column is the same place in each of a row of elements.
type column struct {
	first  unsafe.Pointer
	stride int
}

func (c column) at(element int) unsafe.Pointer { return unsafe.Add(c.first, element*c.stride) }

func (m *move) run(to, from column, count int) {
	switch {
	case m.kind == moveReversed:
		for e := range count {
			target := bytesAt(to.at(e), m.size)
			for i, b := range bytesAt(from.at(e), m.size) {
				target[m.size-1-i] = b
			}
		}
	case m.size > 64:
		for e := range count {
			copy(bytesAt(to.at(e), m.size), bytesAt(from.at(e), m.size))
		}
	case m.size >= 32:
		copyEnds[[32]byte](to, from, count, m.size)
	case m.size >= 16:
		copyEnds[[16]byte](to, from, count, m.size)
	case m.size >= 8:
		copyEnds[[8]byte](to, from, count, m.size)
	case m.size >= 4:
		copyEnds[[4]byte](to, from, count, m.size)
	case m.size >= 2:
		copyEnds[[2]byte](to, from, count, m.size)
	default:
		copyEnds[[1]byte](to, from, count, m.size)
	}
}

// copyEnds copies size bytes of each element as a first and a last word, which may overlap. For short stretches
// that is several times faster than calling memmove.
func copyEnds[Word [1]byte | [2]byte | [4]byte | [8]byte | [16]byte | [32]byte](to, from column, count, size int) {
	var word Word
	last := size - len(word)
	for e := range count {
		target, source := to.at(e), from.at(e)
		head, tail := *(*Word)(source), *(*Word)(unsafe.Add(source, last))
		*(*Word)(target), *(*Word)(unsafe.Add(target, last)) = head, tail
	}
}

func bytesAt(p unsafe.Pointer, size int) []byte { return unsafe.Slice((*byte)(p), size) }

func wordAt[Word any](p unsafe.Pointer, offset int) *Word { return (*Word)(unsafe.Add(p, offset)) }
