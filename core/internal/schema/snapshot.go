package schema

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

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

var errShort = errors.New("it ends too soon")

// check reads past count values and returns what follows them. It takes from memory what slices need for the fields
// that are left out, since nothing in the snapshot pays for those.
func (n *node) check(data []byte, count uint64, memory *int64) (rest []byte, err error) {
	if count*uint64(n.packed) > uint64(len(data)) {
		return nil, errShort
	}
	if n.flat && !n.checked {
		return data[int(count)*n.packed:], nil
	}
	for ; count > 0 && err == nil; count-- {
		data, err = n.checkOne(data, memory)
	}
	return data, err
}

func (n *node) checkOne(data []byte, memory *int64) (rest []byte, err error) {
	if len(data) < n.packed {
		return nil, errShort
	}
	// Taking such a lock would wait for ever, or end the process with an error that cannot be recovered.
	if n.isLock && slices.Max(data[:n.packed]) != 0 {
		return nil, errors.New("a lock is held")
	}
	switch n.kind {
	case reflect.Struct:
		for i := 0; i < len(n.fields) && err == nil; i++ {
			if f := &n.fields[i]; !f.absent {
				data, err = f.check(data, 1, memory)
			}
		}
		return data, err
	case reflect.Array:
		return n.elem.check(data, uint64(n.length), memory)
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
		if *memory -= int64(min(length, uint64(len(data)))) * int64(n.elem.leftOut); *memory < 0 {
			return nil, errMemory
		}
		return n.elem.check(data, length, memory)
	}
	if length > uint64(len(data)) {
		return nil, errShort
	}
	return data[length:], nil
}

func (n *node) restore(memory unsafe.Pointer, data []byte, count int, store *Value) (rest []byte) {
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
