// Package savefile is what the championship's and the career's saves share: the frame of the file, and its place in a
// browser's storage.
package savefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
)

// The causes for which a file is refused. One from a later build gives [core.ErrNeedsNewerVersion].
var (
	ErrNotSave = errors.New("not a Retick")
	ErrDamaged = errors.New("damaged or cut short")
)

// Format is a kind of save. A file is its magic, one byte of version, a value in msgpack, and the CRC-32 of all that,
// little-endian.
type Format struct {
	// Name is what a player calls such a save.
	Name, Magic string
	// Version is the one that this build writes, and the newest that it reads.
	Version byte
	// MaxValues bounds the msgpack values, and so the memory that a file can ask for.
	MaxBytes, MaxValues int
}

// Marshal encodes plain data.
func Marshal[T any](value T) []byte {
	data, err := wire.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

// Write returns the file of a value.
func Write[T any](f Format, value *T) []byte {
	file := slices.Concat([]byte(f.Magic), []byte{f.Version}, Marshal(value))
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

// Begins reports whether a file starts as this kind does.
func (f Format) Begins(file []byte) bool { return bytes.HasPrefix(file, []byte(f.Magic)) }

// Read checks a file's bytes, and decodes its value.
func Read[T any](f Format, file []byte) (value T, err error) {
	head, end := len(f.Magic)+1, len(file)-crc32.Size
	switch {
	case !f.Begins(file):
		return value, fmt.Errorf("%w %s", ErrNotSave, f.Name)
	case len(file) > f.MaxBytes:
		return value, fmt.Errorf("too large: a %s has at most %d MiB", f.Name, f.MaxBytes>>20)
	case end < head || crc32.ChecksumIEEE(file[:end]) != binary.LittleEndian.Uint32(file[end:]):
		return value, fmt.Errorf("%w: its bytes do not match their check", ErrDamaged)
	case file[head-1] > f.Version:
		return value, fmt.Errorf("%w of the game: it has format %d, and this one reads %d", core.ErrNeedsNewerVersion, file[head-1], f.Version)
	}
	if err := wire.UnmarshalFew(file[head:end], &value, f.MaxValues); err != nil {
		return *new(T), fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return value, nil
}
