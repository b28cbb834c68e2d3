package schema

import (
	"reflect"
	"unsafe"
)

// pool is the memory that a store keeps for one type of a graph. Each copy fills it again from the start.
type pool struct {
	// values holds what the state points at, and entries what was read out of maps.
	values, entries arena
	maps            []pooledMap
	mapsUsed        int

	// reached has the rows and boxes of the type that the trace has found. It has scanned the first of them.
	reached []span
	scanned int
	// short says that one of them has room for only one value, and so might be any field. tangled says that one may
	// overlap other memory that was reached.
	short, tangled bool
	// constant says that the constants have a value of the type.
	constant bool

	// window is a slice with this header, through which reflection sees raw memory without allocating.
	window reflect.Value
	header *sliceHeader
}

// span repeats what a scan and a copy need of an extent, so that they read in order.
type span struct {
	at            unsafe.Pointer
	count, extent int32
}

type pooledMap struct {
	table unsafe.Pointer
	// held is the most entries that it is known to have had.
	held int
}

// nowhere is what a pointer to a value of no size, and an empty slice, point at.
var nowhere = unsafe.Pointer(new(uint64))

func (n *node) allocate(count int) unsafe.Pointer {
	if count*n.size == 0 {
		return nowhere
	}
	return reflect.MakeSlice(reflect.SliceOf(n.typ), count, count).UnsafePointer()
}

// take returns room for count values, growing by at least extra if it must.
func (a *arena) take(n *node, count, extra int) unsafe.Pointer {
	if count*n.size == 0 {
		return nowhere
	}
	if a.size-a.used < count {
		a.size, a.used = count+extra, 0
		a.block = n.allocate(a.size)
	}
	a.used += count
	return unsafe.Add(a.block, (a.used-count)*n.size)
}

// view returns count values at memory as a slice, which lasts until the next view of that type.
func (t *tracer) view(n *node, memory unsafe.Pointer, count int) reflect.Value {
	p := &t.pools[n.id]
	if p.header == nil {
		window := reflect.New(reflect.SliceOf(n.typ))
		p.window, p.header = window.Elem(), (*sliceHeader)(window.UnsafePointer())
	}
	*p.header = sliceHeader{memory, count, count}
	return p.window
}

// mapAt returns a map as a value, which lasts until the next one.
func (t *tracer) mapAt(n *node, table unsafe.Pointer) reflect.Value {
	t.viewed = table
	return t.view(n, unsafe.Pointer(&t.viewed), 1).Index(0)
}

// takeMap returns an empty map. One that has been far larger is dropped, or every map would grow to the largest's size.
func (t *tracer) takeMap(n *node, count int) unsafe.Pointer {
	p := &t.pools[n.id]
	if p.mapsUsed == len(p.maps) {
		p.maps = append(doubled(p.maps, 1), pooledMap{})
	}
	m := &p.maps[p.mapsUsed]
	p.mapsUsed++
	if old := t.mapAt(n, m.table); m.table != nil && max(m.held, old.Len()) <= 4*count+32 {
		m.held = max(m.held, old.Len())
		old.Clear()
	} else {
		*m = pooledMap{reflect.MakeMapWithSize(n.typ, count).UnsafePointer(), count}
	}
	return m.table
}

// fillMap puts the entries in an empty map, and reports whether their keys all differed.
func (t *tracer) fillMap(n *node, table unsafe.Pointer, from entries, count int) bool {
	filled := t.mapAt(n, table)
	for i := range count {
		key := t.view(n.key, unsafe.Add(from.keys, i*n.key.size), 1).Index(0)
		filled.SetMapIndex(key, t.view(n.elem, unsafe.Add(from.values, i*n.elem.size), 1).Index(0))
	}
	return filled.Len() == count
}
