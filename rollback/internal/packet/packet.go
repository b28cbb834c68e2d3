// Package packet reads and writes the packets of docs/protocol.md, leaving inputs and frames as coded bytes. It
// does not import core, so that a pad stays small.
package packet

import (
	"encoding/binary"
	"errors"
	"fmt"
)

const (
	// Version changes whenever a packet does.
	Version = 2
	// MaxDatagram leaves room for a transport's own bytes under the 1,200 that browsers carry.
	MaxDatagram = 1000
	// Generations is how many syncs an uplink can tell apart.
	Generations = 8
	// TimeUnits is the number of units of time in a tick.
	TimeUnits = 16
)

// ErrMalformed is the cause of every error in parsing.
var ErrMalformed = errors.New("malformed packet")

// Malformed returns an error that says what is wrong with a packet.
func Malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
}

// Kind is a packet's first byte. Every value below 0x80 is a [KindTick], whose low bits are flags.
type Kind byte

// The kinds of packet.
const (
	KindTick       Kind = 0x00 // an Uplink or a Downlink, by direction
	KindHello      Kind = 0x80
	KindSync       Kind = 0x81
	KindResync     Kind = 0x82
	KindCommand    Kind = 0x83
	KindCommandAck Kind = 0x84
	KindPad        Kind = 0x85
	KindPadHello   Kind = 0x86

	KindSnapshot Kind = 0x90
	KindPiece    Kind = 0x91
	KindBacklog  Kind = 0x92
	KindProgress Kind = 0x93
	KindPause    Kind = 0x94
)

// KindOf returns the kind of a packet. An empty one is a tick packet that will not parse.
func KindOf(data []byte) Kind {
	if len(data) == 0 || data[0] < 0x80 {
		return KindTick
	}
	return Kind(data[0])
}

// Expand returns the tick with the given low bits that is nearest to another.
func Expand(low uint16, near int64) int64 {
	return near + int64(int16(low-uint16(near)))
}

// Reader takes fields off the front of a packet. After a short read it gives zeros, and Err says so.
type Reader struct {
	Rest  []byte
	short bool
}

// Bytes returns the next n bytes, or nil.
func (r *Reader) Bytes(n int) []byte {
	if n < 0 || n > len(r.Rest) {
		r.Rest, r.short = nil, true
		return nil
	}
	taken := r.Rest[:n]
	r.Rest = r.Rest[n:]
	return taken
}

// Uint8 returns the next byte.
func (r *Reader) Uint8() uint8 {
	if len(r.Rest) == 0 {
		r.short = true
		return 0
	}
	value := r.Rest[0]
	r.Rest = r.Rest[1:]
	return value
}

// Uint16 returns the next two bytes, little-endian.
func (r *Reader) Uint16() uint16 { return uint16(r.Uint8()) | uint16(r.Uint8())<<8 }

// Uint32 returns the next four bytes, little-endian.
func (r *Reader) Uint32() uint32 { return uint32(r.Uint16()) | uint32(r.Uint16())<<16 }

// Uint64 returns the next eight bytes, little-endian.
func (r *Reader) Uint64() uint64 { return uint64(r.Uint32()) | uint64(r.Uint32())<<32 }

// Varint returns the next zigzag varint, which must fit in 32 bits.
func (r *Reader) Varint() int32 {
	if len(r.Rest) > 0 && r.Rest[0] < 0x80 {
		zigzag := int32(r.Uint8())
		return zigzag>>1 ^ -(zigzag & 1)
	}
	value, size := binary.Varint(r.Rest)
	if size <= 0 || int64(int32(value)) != value {
		r.Rest, r.short = nil, true
		return 0
	}
	r.Rest = r.Rest[size:]
	return int32(value)
}

// Err reports whether a read ran past the end of the named packet.
func (r *Reader) Err(name string) error {
	if r.short {
		return Malformed("%s is cut short", name)
	}
	return nil
}

// End is Err for a packet that must have nothing left.
func (r *Reader) End(name string) error {
	if len(r.Rest) > 0 {
		return Malformed("%s has %d bytes too many", name, len(r.Rest))
	}
	return r.Err(name)
}

func flagIf(set bool, flag byte) byte {
	if set {
		return flag
	}
	return 0
}
