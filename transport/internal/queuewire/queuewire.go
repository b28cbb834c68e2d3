// Package queuewire is what a device and the queue of quick match say to each other.
//
// A device dials quick.Code as if it were a room's, and sends an Entry. The queue sends a Progress at once, on each change to
// the party and once a second, until the last has the room. The device answers each with one byte, so that the queue
// matches nobody who has gone. Each Entry and Progress is the number of the protocol, and then msgpack.
package queuewire

import (
	"errors"
	"fmt"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// What a device answers.
const (
	StillHere byte = iota
	BeginSearch
)

const (
	maxEntryBytes = 16 << 10
	maxValues     = 256
)

// Entry is the first message to the queue. Its wish is a quick.Wish, whose package imports this one.
type Entry[Wish any] struct {
	Wish Wish `msgpack:"wish"`
	// Hello has the device's build, name and credential.
	Hello message.Hello `msgpack:"hello"`
	// Search is a secret that is the same on each dial of one search, so that a lost connection never leads to two matches.
	Search string `msgpack:"search"`
}

// Encode returns the bytes of an Entry or a quick.Progress.
func Encode[M any](m *M) []byte {
	body, err := wire.Marshal(m)
	if err != nil {
		panic(err) // Both are plain data.
	}
	return append([]byte{message.Protocol}, body...)
}

var errOtherProtocol = &transport.Refusal{Cause: message.Outdated, Message: "This page and the server are of different versions. Reload it to play."}

// Decode undoes Encode, for bytes that may come from anyone.
func Decode[M any](data []byte) (m M, refusal *transport.Refusal) {
	if len(data) > 0 && data[0] != message.Protocol {
		return m, errOtherProtocol
	}
	err := errors.New("it is empty or too large")
	if len(data) > 0 && len(data) <= maxEntryBytes {
		err = wire.UnmarshalFew(data[1:], &m, maxValues)
	}
	if err != nil {
		return m, &transport.Refusal{Cause: transport.Malformed, Message: fmt.Sprintf("A message of the queue cannot be read: %.100s.", err.Error())}
	}
	return m, nil
}
