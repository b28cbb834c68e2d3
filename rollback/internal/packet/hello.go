package packet

import "encoding/binary"

// Hello opens a connection. It holds what both sides must agree on.
//
//	kind | version u8 | revision u16 | fingerprint u64 | match u64 | game
type Hello struct {
	Version     uint8
	Revision    uint16
	Fingerprint uint64
	// Match hashes the seed, the number of seats, the tick rate and the setup.
	Match uint64
	Game  string
}

const maxGameBytes = 256

// Append appends the packet.
func (h *Hello) Append(dst []byte) []byte {
	dst = binary.LittleEndian.AppendUint16(append(dst, byte(KindHello), h.Version), h.Revision)
	dst = binary.LittleEndian.AppendUint64(dst, h.Fingerprint)
	return append(binary.LittleEndian.AppendUint64(dst, h.Match), h.Game...)
}

// Parse fills a zero Hello from a packet. Of another version's it reads only the version.
func (h *Hello) Parse(data []byte) error {
	r := Reader{Rest: data}
	r.Uint8()
	if h.Version = r.Uint8(); h.Version == Version {
		h.Revision, h.Fingerprint, h.Match = r.Uint16(), r.Uint64(), r.Uint64()
		h.Game = string(r.Bytes(min(len(r.Rest), maxGameBytes)))
		return r.End("a hello")
	}
	return r.Err("a hello")
}
