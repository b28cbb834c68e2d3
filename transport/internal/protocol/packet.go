package protocol

import (
	"encoding/binary"
	"errors"
	"math"
	"time"
)

// Kind is the first byte of every message and datagram.
type Kind uint8

// What a member sends.
const (
	KindHello Kind = iota + 1
	KindSetPicks
	KindSetPlayers
	KindStart
	KindStop
	KindRemove
	KindLesson
	KindLeave
	KindPong
	KindSetPaused
	KindSetSpeed
	KindSetIdle
	KindSave
)

// What a room sends.
const (
	KindWelcome Kind = iota + 32
	KindView
	KindAssets
	KindMatch
	KindDenied
	KindPing
	KindFeed
)

const netcodeBit = 0x80

// NetcodeKind is the first byte of the netcode's packets in the match with the
// given number. It keeps a straggler from one match out of the next.
func NetcodeKind(match uint32) Kind { return Kind(match) | netcodeBit }

// IsNetcode reports whether the rest of the packet belongs to package rollback.
func (k Kind) IsNetcode() bool { return k&netcodeBit != 0 }

// ErrShort is the error for a datagram of the wrong length.
var ErrShort = errors.New("a datagram has the wrong length")

const (
	countedHeader = 2
	roundTripSize = 6
)

// AppendCounted appends a Ping, Pong or Feed datagram's header.
func AppendCounted(dst []byte, kind Kind, count uint8) []byte {
	return append(dst, byte(kind), count)
}

// ReadCounted splits a Ping, Pong or Feed datagram.
func ReadCounted(datagram []byte) (count uint8, body []byte, err error) {
	if len(datagram) < countedHeader {
		return 0, nil, ErrShort
	}
	return datagram[1], datagram[countedHeader:], nil
}

// AppendRoundTrip adds one member's round trip to a Ping.
func AppendRoundTrip(ping []byte, member uint32, trip time.Duration) []byte {
	ping = binary.LittleEndian.AppendUint32(ping, member)
	return binary.LittleEndian.AppendUint16(ping, uint16(min(trip.Milliseconds(), math.MaxUint16)))
}

// ReadRoundTrips calls each for every round trip in a Ping's body.
func ReadRoundTrips(body []byte, each func(member uint32, millis int)) error {
	if len(body)%roundTripSize != 0 {
		return ErrShort
	}
	for ; len(body) > 0; body = body[roundTripSize:] {
		each(binary.LittleEndian.Uint32(body), int(binary.LittleEndian.Uint16(body[4:])))
	}
	return nil
}
