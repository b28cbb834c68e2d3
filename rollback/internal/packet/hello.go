package packet

import "encoding/binary"

// Hello opens a connection. It holds what both sides must agree on, and what the session has of the match.
//
//	kind | version u8 | revision u16 | fingerprint u64 | match u64 | epoch u32 | frames end i32 |
//	state tick i32 | state checksum u64 | game
type Hello struct {
	Version     uint8
	Revision    uint16
	Fingerprint uint64
	// Match hashes the seed, the number of seats, the tick rate and the setup.
	Match uint64
	Game  string

	// FramesEnd is the first tick whose frame of Epoch the session lacks, or -1 if it has none that it can go on from.
	Epoch     uint32
	FramesEnd int32
	// StateTick and StateChecksum name a state that it holds. The tick is -1 for none.
	StateTick     int32
	StateChecksum uint64
}

const maxGameBytes = 256

// Append appends the packet.
func (h *Hello) Append(dst []byte) []byte {
	le := binary.LittleEndian
	dst = le.AppendUint16(append(dst, byte(KindHello), h.Version), h.Revision)
	dst = le.AppendUint64(le.AppendUint64(dst, h.Fingerprint), h.Match)
	dst = le.AppendUint32(le.AppendUint32(dst, h.Epoch), uint32(h.FramesEnd))
	return append(le.AppendUint64(le.AppendUint32(dst, uint32(h.StateTick)), h.StateChecksum), h.Game...)
}

// Parse fills a zero Hello from a packet. Of another version's it reads only the version.
func (h *Hello) Parse(data []byte) error {
	r := Reader{Rest: data}
	r.Uint8()
	if h.Version = r.Uint8(); h.Version == Version {
		h.Revision, h.Fingerprint, h.Match = r.Uint16(), r.Uint64(), r.Uint64()
		h.Epoch, h.FramesEnd, h.StateTick, h.StateChecksum = r.Uint32(), int32(r.Uint32()), int32(r.Uint32()), r.Uint64()
		h.Game = string(r.Bytes(min(len(r.Rest), maxGameBytes)))
		return r.End("a hello")
	}
	return r.Err("a hello")
}
