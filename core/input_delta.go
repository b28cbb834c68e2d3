package core

import (
	"encoding/binary"
	"math"
)

// DeltaField is a field of a packed input that is tagged `retick:"delta"`: an amount of change, such as a mouse's
// movement, that must be counted once.
type DeltaField struct {
	// Offset and Size are in bytes.
	Offset int  `msgpack:"offset"`
	Size   int  `msgpack:"size"`
	Signed bool `msgpack:"signed,omitempty"`
}

// Get returns the field's value in a packed input.
func (f DeltaField) Get(packed []byte) int64 {
	var wide [8]byte
	copy(wide[:], packed[f.Offset:][:f.Size])
	value, unused := binary.LittleEndian.Uint64(wide[:]), 64-8*f.Size
	if f.Signed {
		return int64(value<<unused) >> unused
	}
	return int64(min(value, math.MaxInt64))
}

// Put sets the field to as much of an amount as its type holds, and returns that.
func (f DeltaField) Put(packed []byte, amount int64) int64 {
	highest := int64(math.MaxInt64 >> (64 - 8*f.Size))
	if f.Signed {
		amount = min(max(amount, ^highest), highest)
	} else {
		amount = min(max(amount, 0), (highest<<1|1)&math.MaxInt64)
	}
	var wide [8]byte
	binary.LittleEndian.PutUint64(wide[:], uint64(amount))
	copy(packed[f.Offset:][:f.Size], wide[:])
	return amount
}
