// Package meeting is a server's part in a room that a player hosts. It tells each device which others are there, and
// passes on what one addresses to another without reading it. It also answers STUN.
//
//	hello    64 | protocol | msgpack                          to the server, first and once
//	roster   65 | msgpack                                     to a device, whenever one comes or goes
//	parcels  66 | (device:u64 | length:u16 | bytes)...        both ways, as a datagram or a message
//
// A parcel names its receiver on its way to the server, and its sender on its way from there.
package meeting

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"strings"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport"
)

// The kinds of packet lie between those of a room and the netcode's.
const (
	kindHello = iota + 64
	KindRoster
	KindParcels

	protocol = 1
)

const (
	// MaxDevices bounds a meeting, in which each device keeps a connection to every other.
	MaxDevices = 8
	// MaxParcel is under the least size of message that WebRTC allows everywhere.
	MaxParcel = 16000
	// ParcelHeader is what a parcel adds to its bytes.
	ParcelHeader  = 10
	maxHelloBytes = 8 << 10
	maxValues     = 1 << 10
)

// Cause is that of the refusal which a device gets when it dials a meeting as if it were a server's own room.
const Cause transport.Cause = "direct"

// ErrDirect is that refusal. A game that has direct play does not show it.
var ErrDirect = &transport.Refusal{Cause: Cause, Message: "This room is hosted on a player's device, which this page or program cannot connect to."}

// ErrMalformed is the error for a packet that cannot be read.
var ErrMalformed = errors.New("a packet of a direct room cannot be read")

// Ask is what a device dials in place of a room's code.
type Ask struct {
	// Code is empty for a new meeting.
	Code string
	// Again is set by a device that was in the meeting. A server that has lost it then opens it under the same code.
	Again bool
}

const askPrefix, againSuffix = "direct:", ":again"

func (a Ask) String() string {
	if a.Again {
		return askPrefix + a.Code + againSuffix
	}
	return askPrefix + a.Code
}

// ParseAsk reports false for an ordinary code. It does not check the code.
func ParseAsk(text string) (a Ask, ok bool) {
	text, ok = strings.CutPrefix(text, askPrefix)
	a.Code, a.Again = strings.CutSuffix(text, againSuffix)
	return a, ok
}

// ID names a device. It follows from the device's secret, so it needs no server's memory and cannot be claimed by another.
type ID uint64

// Hello is a device's first message.
type Hello struct {
	Secret [16]byte `msgpack:"secret"`
	// Credential is for a server that admits only some players. It goes no further.
	Credential string `msgpack:"credential,omitempty"`
}

// ID returns that of the device.
func (h *Hello) ID() ID {
	sum := sha256.Sum256(h.Secret[:])
	return ID(binary.LittleEndian.Uint64(sum[:]))
}

// Encode returns the message.
func (h *Hello) Encode() []byte { return Encode(h, kindHello, protocol) }

// ParseHello reads a device's first packet.
func ParseHello(data []byte) (h Hello, refusal *transport.Refusal) {
	switch {
	case len(data) >= 2 && data[0] == kindHello && data[1] != protocol:
		return h, &transport.Refusal{Cause: "outdated", Message: "This copy of the game and the server are of different versions."}
	case len(data) < 2 || len(data) > maxHelloBytes || data[0] != kindHello || Decode(data[2:], &h) != nil:
		return h, errMalformed
	}
	return h, nil
}

// ICEServer is a STUN or a TURN server.
type ICEServer struct {
	URL      string `msgpack:"url"`
	Username string `msgpack:"username,omitempty"`
	Password string `msgpack:"password,omitempty"`
}

// Roster lists a meeting's devices in order of arrival. It has no address of any.
type Roster struct {
	Code    string      `msgpack:"code"`
	Devices []ID        `msgpack:"devices"`
	Servers []ICEServer `msgpack:"servers"`
}

// Encode returns plain data in msgpack, behind a header.
func Encode(value any, header ...byte) []byte {
	body, err := wire.Marshal(value)
	if err != nil {
		panic(err)
	}
	return append(header, body...)
}

// Decode reads msgpack that may come from anyone.
func Decode(data []byte, target any) error { return wire.UnmarshalFew(data, target, maxValues) }

// AppendParcel adds a parcel to a packet, which it begins if that is empty.
func AppendParcel(packet []byte, device ID, data []byte) []byte {
	if len(packet) == 0 {
		packet = append(packet, KindParcels)
	}
	packet = binary.LittleEndian.AppendUint64(packet, uint64(device))
	return append(binary.LittleEndian.AppendUint16(packet, uint16(len(data))), data...)
}

// ReadParcels calls take for each parcel of a packet, up to any that is malformed.
func ReadParcels(packet []byte, take func(device ID, data []byte)) error {
	if len(packet) == 0 || packet[0] != KindParcels {
		return ErrMalformed
	}
	for rest := packet[1:]; len(rest) > 0; {
		if len(rest) < ParcelHeader {
			return ErrMalformed
		}
		size := int(binary.LittleEndian.Uint16(rest[8:]))
		if size == 0 || size > MaxParcel || ParcelHeader+size > len(rest) {
			return ErrMalformed
		}
		take(ID(binary.LittleEndian.Uint64(rest)), rest[ParcelHeader:][:size])
		rest = rest[ParcelHeader+size:]
	}
	return nil
}
