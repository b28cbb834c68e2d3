package shrink

import (
	"bytes"
	"encoding/binary"
	"slices"
)

const (
	wasmHeader               = "\x00asm\x01\x00\x00\x00"
	codeSection, dataSection = 10, 11
	// A segment of the first memory begins with 0 and i32.const, and its address is followed by end.
	beforeAddress, afterAddress = "\x00\x41", "\x0b"
	// maxData is far above a usual program's, and keeps a damaged address from taking gigabytes.
	maxData = 64 << 20
)

// module is a WebAssembly program, cut round its data section.
type module struct {
	before, after []byte
	// memory is what the data section fills.
	memory    []byte
	functions int
}

func readModule(program []byte) (m module, ok bool) {
	rest, ok := bytes.CutPrefix(program, []byte(wasmHeader))
	for ok && len(rest) > 0 {
		id := rest[0]
		m.before = program[:len(program)-len(rest)+1]
		var section []byte
		switch section, rest, ok = cutSized(rest[1:]); id {
		case codeSection:
			m.functions, _, _ = cutNumber(section)
		case dataSection:
			m.after = rest
			m.memory, ok = readSegments(section)
			return m, ok
		}
	}
	return module{}, false
}

// bytes writes the data in one piece. Go's linker leaves out each run of zeros, and the addresses of its 100,000
// pieces compress far worse than the zeros do.
func (m module) bytes() []byte {
	section := appendSized([]byte("\x01"+beforeAddress+"\x00"+afterAddress), m.memory)
	return append(appendSized(slices.Clip(m.before), section), m.after...)
}

func readSegments(section []byte) (memory []byte, ok bool) {
	count, rest, ok := cutNumber(section)
	for range count {
		var begun, addressed, ended, whole bool
		var address int
		var data []byte
		rest, begun = bytes.CutPrefix(rest, []byte(beforeAddress))
		address, rest, addressed = cutNumber(rest)
		rest, ended = bytes.CutPrefix(rest, []byte(afterAddress))
		data, rest, whole = cutSized(rest)
		if !begun || !addressed || !ended || !whole {
			return nil, false
		}
		memory = append(memory, make([]byte, max(address+len(data)-len(memory), 0))...)
		copy(memory[address:], data)
	}
	return memory, ok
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
