package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

const (
	wasmHeader  = "\x00asm\x01\x00\x00\x00"
	dataSection = 11
	// A segment of the first memory begins with 0 and i32.const, and its address is followed by end.
	beforeAddress, afterAddress = "\x00\x41", "\x0b"
	// maxData is far above any program's, and keeps a damaged address from taking gigabytes.
	maxData = 64 << 20
)

var errNotFromGo = errors.New("this is not WebAssembly as Go's linker writes it")

// joinSegments returns a program with its data in one piece. Go's linker leaves out each run of zeros, and the
// addresses of its 100,000 pieces compress far worse than the zeros do.
func joinSegments(program []byte) ([]byte, error) {
	rest, ok := bytes.CutPrefix(program, []byte(wasmHeader))
	for ok && len(rest) > 0 {
		before, id := program[:len(program)-len(rest)+1], rest[0]
		var section []byte
		if section, rest, ok = cutSized(rest[1:]); ok && id == dataSection {
			data, err := readSegments(section)
			joined := appendSized([]byte("\x01"+beforeAddress+"\x00"+afterAddress), data)
			return append(appendSized(slices.Clip(before), joined), rest...), err
		}
	}
	return nil, errNotFromGo
}

// readSegments returns the memory that a data section fills.
func readSegments(section []byte) (memory []byte, err error) {
	count, rest, ok := cutNumber(section)
	if !ok {
		return nil, errNotFromGo
	}
	for range count {
		var begun, addressed, ended, whole bool
		var address int
		var data []byte
		rest, begun = bytes.CutPrefix(rest, []byte(beforeAddress))
		address, rest, addressed = cutNumber(rest)
		rest, ended = bytes.CutPrefix(rest, []byte(afterAddress))
		data, rest, whole = cutSized(rest)
		if !begun || !addressed || !ended || !whole {
			return nil, errNotFromGo
		}
		memory = append(memory, make([]byte, max(address+len(data)-len(memory), 0))...)
		copy(memory[address:], data)
	}
	return memory, nil
}

func cutNumber(data []byte) (number int, rest []byte, ok bool) {
	value, size := binary.Uvarint(data)
	if size <= 0 || value > maxData {
		return 0, nil, false
	}
	return int(value), data[size:], true
}

func cutSized(data []byte) (content, rest []byte, ok bool) {
	size, rest, ok := cutNumber(data)
	if !ok || size > len(rest) {
		return nil, nil, false
	}
	return rest[:size], rest[size:], true
}

func appendSized(dst, content []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(content))), content...)
}
