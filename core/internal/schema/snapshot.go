package schema

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
)

// Append appends the snapshot of the value at memory.
func (s *Schema) Append(dst []byte, memory unsafe.Pointer) []byte {
	return s.root.append(dst, memory, 1)
}

// Checksum hashes the snapshot of the value at memory.
func (s *Schema) Checksum(memory unsafe.Pointer, store *Store) uint64 {
	if s.root.dense {
		return xxhash.Sum64(bytesAt(memory, s.root.size))
	}
	store.scratch = s.Append(store.scratch[:0], memory)
	return xxhash.Sum64(store.scratch)
}

func (n *node) append(dst []byte, memory unsafe.Pointer, count int) []byte {
	if n.flat {
		start, size := len(dst), count*n.packed
		if size > 0 {
			dst = slices.Grow(dst, size)[:start+size]
			n.transfer(memory, unsafe.Pointer(&dst[start]), count, toSnapshot)
		}
		return dst
	}
	for e := range count {
		value := unsafe.Add(memory, e*n.size)
		switch n.kind {
		case reflect.Struct:
			for i := range n.fields {
				if f := &n.fields[i]; !f.absent {
					dst = f.append(dst, unsafe.Add(value, f.offset), 1)
				}
			}
		case reflect.Array:
			dst = n.elem.append(dst, value, n.length)
		case reflect.Slice:
			slice := (*sliceHeader)(value)
			dst = n.elem.append(binary.LittleEndian.AppendUint32(dst, uint32(slice.length)), slice.data, slice.length)
		default:
			text := *(*string)(value)
			dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(text))), text...)
		}
	}
	return dst
}

// Restore sets the value at memory from a snapshot. It checks all of the snapshot before it writes anything.
func (s *Schema) Restore(memory unsafe.Pointer, snapshot []byte, store *Store) error {
	rest, err := s.root.check(snapshot, 1)
	if err != nil {
		return err
	}
	if len(rest) > 0 {
		return fmt.Errorf("%d bytes are left over", len(rest))
	}
	store.reset(s.slices)
	s.root.restore(memory, snapshot, 1, store)
	return nil
}

var errShort = errors.New("it ends too soon")

// check reads past count values and returns what follows them.
func (n *node) check(data []byte, count uint64) (rest []byte, err error) {
	if count*uint64(n.packed) > uint64(len(data)) {
		return nil, errShort
	}
	if n.flat && !n.checked {
		return data[int(count)*n.packed:], nil
	}
	for ; count > 0 && err == nil; count-- {
		data, err = n.checkOne(data)
	}
	return data, err
}

func (n *node) checkOne(data []byte) (rest []byte, err error) {
	if len(data) < n.packed {
		return nil, errShort
	}
	switch n.kind {
	case reflect.Struct:
		for i := 0; i < len(n.fields) && err == nil; i++ {
			if f := &n.fields[i]; !f.absent {
				data, err = f.check(data, 1)
			}
		}
		return data, err
	case reflect.Array:
		return n.elem.check(data, uint64(n.length))
	case reflect.Bool:
		if data[0] > 1 {
			return nil, fmt.Errorf("a bool holds %d", data[0])
		}
		return data[1:], nil
	case reflect.Int, reflect.Uint:
		return data[intSize:], n.checkFits(binary.LittleEndian.Uint64(data))
	}
	length, data := uint64(binary.LittleEndian.Uint32(data)), data[lengthSize:]
	if n.kind == reflect.Slice {
		return n.elem.check(data, length)
	}
	if length > uint64(len(data)) {
		return nil, errShort
	}
	return data[length:], nil
}

func (n *node) restore(memory unsafe.Pointer, data []byte, count int, store *Store) (rest []byte) {
	if n.flat {
		n.transfer(memory, unsafe.Pointer(unsafe.SliceData(data)), count, toMemory)
		return data[count*n.packed:]
	}
	for e := range count {
		value := unsafe.Add(memory, e*n.size)
		switch n.kind {
		case reflect.Struct:
			for i := range n.fields {
				if f := &n.fields[i]; f.absent {
					reflect.NewAt(f.typ, unsafe.Add(value, f.offset)).Elem().SetZero()
				} else {
					data = f.restore(unsafe.Add(value, f.offset), data, 1, store)
				}
			}
		case reflect.Array:
			data = n.elem.restore(value, data, n.length, store)
		case reflect.Slice:
			length := int(binary.LittleEndian.Uint32(data))
			taken := store.take(n, length, length)
			data = n.elem.restore(taken.data, data[lengthSize:], length, store)
			*(*sliceHeader)(value) = taken
		default:
			end := lengthSize + int(binary.LittleEndian.Uint32(data))
			*(*string)(value), data = string(data[lengthSize:end]), data[end:]
		}
	}
	return data
}
