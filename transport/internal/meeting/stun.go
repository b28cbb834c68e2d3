package meeting

import (
	"bytes"
	"encoding/binary"
	"net/netip"
)

// STUN's binding request and its answer, from RFC 8489. They are all that WebRTC asks of a STUN server.
const (
	stunHeader                          = 20
	bindingRequest, bindingSuccess      = 0x0001, 0x0101
	xorMappedAddress                    = 0x0020
	familyIPv4, familyIPv6         byte = 1, 2
)

var magicCookie = []byte{0x21, 0x12, 0xa4, 0x42}

// AnswerSTUN appends the answer that tells the sender of a binding request its address. It appends nothing for any
// other packet. An answer has 32 bytes, or 44 for IPv6.
func AnswerSTUN(dst, request []byte, from netip.AddrPort) []byte {
	be := binary.BigEndian
	if len(request) < stunHeader || be.Uint16(request) != bindingRequest || int(be.Uint16(request[2:])) != len(request)-stunHeader ||
		!bytes.Equal(request[4:8], magicCookie) {
		return dst
	}
	ip, family := from.Addr().Unmap().AsSlice(), familyIPv6
	if len(ip) == 4 {
		family = familyIPv4
	}
	// The cookie and the transaction's id come back, and mask the address.
	mask := request[4:stunHeader]
	dst = append(be.AppendUint16(be.AppendUint16(dst, bindingSuccess), uint16(8+len(ip))), mask...)
	dst = be.AppendUint16(be.AppendUint16(dst, xorMappedAddress), uint16(4+len(ip)))
	dst = be.AppendUint16(append(dst, 0, family), from.Port()^be.Uint16(mask))
	for i, b := range ip {
		dst = append(dst, b^mask[i])
	}
	return dst
}
