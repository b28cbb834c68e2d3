package message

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

// MaxFeed is the most that a game may tell a pad at a time.
const MaxFeed = 40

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
func AppendRoundTrip(ping []byte, id MemberID, trip time.Duration) []byte {
	ping = binary.LittleEndian.AppendUint32(ping, uint32(id))
	return binary.LittleEndian.AppendUint16(ping, uint16(min(trip.Milliseconds(), math.MaxUint16)))
}

// SetRoundTrips copies the round trips in a Ping's body to the view's members.
func (v *View) SetRoundTrips(body []byte) error {
	if len(body)%roundTripSize != 0 {
		return ErrShort
	}
	for ; len(body) > 0; body = body[roundTripSize:] {
		id := MemberID(binary.LittleEndian.Uint32(body))
		for i := range v.Members {
			if v.Members[i].ID == id {
				v.Members[i].PingMillis = int(binary.LittleEndian.Uint16(body[4:]))
			}
		}
	}
	return nil
}
