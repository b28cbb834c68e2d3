// Package standin assembles tiny WebAssembly programs that stand in for kept rules, so that a test needs no compiler.
package standin

import (
	"encoding/binary"
	"slices"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay/builds/work"
)

// Answering gives one outcome to every job.
func Answering(out work.Outcome) []byte {
	encoded, _ := wire.Marshal(out)
	answer := append([]byte(work.Mark), encoded...)
	vector := binary.LittleEndian.AppendUint32([]byte{16, 0, 0, 0}, uint32(len(answer)))
	// fd_write(1, vector at 0, 1, count at 8)
	return module([]byte{0x41, 1, 0x41, 0, 0x41, 1, 0x41, 8, 0x10, 0, 0x1a}, slices.Concat(vector, make([]byte, 8), answer))
}

// Endless never returns.
func Endless() []byte { return module([]byte{0x03, 0x40, 0x0c, 0, 0x0b}, nil) }

// Greedy asks for 2 GiB, and traps if it is refused. Otherwise it never returns.
func Greedy() []byte {
	return module([]byte{0x41, 0x80, 0x80, 0x02, 0x40, 0, 0x41, 0x7f, 0x46, 0x04, 0x40, 0x00, 0x0b, 0x03, 0x40, 0x0c, 0, 0x0b}, nil)
}

func sized(parts ...[]byte) []byte {
	whole := slices.Concat(parts...)
	return append(binary.AppendUvarint(nil, uint64(len(whole))), whole...)
}

func module(start, data []byte) []byte {
	type b = []byte
	return slices.Concat(b("\x00asm\x01\x00\x00\x00"),
		b{1}, sized(b{2, 0x60, 4, 0x7f, 0x7f, 0x7f, 0x7f, 1, 0x7f, 0x60, 0, 0}),
		b{2}, sized(b{1}, sized(b("wasi_snapshot_preview1")), sized(b("fd_write")), b{0, 0}),
		b{3}, sized(b{1, 1}),
		b{5}, sized(b{1, 0, 1}),
		b{7}, sized(b{2}, sized(b("memory")), b{2, 0}, sized(b("_start")), b{0, 1}),
		b{10}, sized(b{1}, sized(b{0}, start, b{0x0b})),
		b{11}, sized(b{1, 0, 0x41, 0, 0x0b}, sized(data)))
}
