package packet

import "encoding/binary"

// MaxStateBytes is the largest snapshot, before compression.
const MaxStateBytes = 64 << 20

// Snapshot opens a download, in place of any earlier one. Pieces, which package piece codes, and Backlogs follow,
// and a Sync ends it.
//
//	kind | number u8 | tick u32 | checksum u64 | size u32 | base
type Snapshot struct {
	// Number counts a connection's downloads, and wraps.
	Number   uint8
	Tick     int32
	Checksum uint64
	Size     int
	// Base is the frame before Tick, coded against an empty one.
	Base []byte
}

// Append appends the packet.
func (s *Snapshot) Append(dst []byte) []byte {
	le := binary.LittleEndian
	dst = le.AppendUint64(le.AppendUint32(append(dst, byte(KindSnapshot), s.Number), uint32(s.Tick)), s.Checksum)
	return append(le.AppendUint32(dst, uint32(s.Size)), s.Base...)
}

// Parse fills s from a packet, whose memory it shares.
func (s *Snapshot) Parse(data []byte) error {
	r := Reader{Rest: data}
	r.Uint8()
	s.Number, s.Tick, s.Checksum = r.Uint8(), int32(r.Uint32()), r.Uint64()
	size := r.Uint32()
	s.Size, s.Base = int(size), r.Rest
	switch {
	case size > MaxStateBytes:
		return Malformed("a snapshot has %d bytes, and the limit is %d", size, MaxStateBytes)
	case s.Tick < 0 || s.Tick > MaxTick:
		return Malformed("a snapshot is of tick %d", s.Tick)
	}
	return r.Err("a snapshot")
}

// Backlog has frames that were sealed during a download. They join on to the snapshot, or to the last Backlog.
//
//	kind | count u32 | frames, newest first
type Backlog struct {
	Count  int
	Frames []byte
}

// Append appends the packet.
func (b *Backlog) Append(dst []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(append(dst, byte(KindBacklog)), uint32(b.Count)), b.Frames...)
}

// Parse fills b from a packet, whose memory it shares.
func (b *Backlog) Parse(data []byte) error {
	r := Reader{Rest: data}
	r.Uint8()
	b.Count = int(r.Uint32())
	if b.Frames = r.Rest; b.Count < 1 || b.Count > len(b.Frames) {
		return Malformed("a backlog has %d frames in %d bytes", b.Count, len(b.Frames))
	}
	return nil
}

// Progress is the datagram in which a session tells how its download stands.
//
//	kind | number u8 | pieces u16 | unstepped u32
type Progress struct {
	Number uint8
	// Pieces counts those received, and Unstepped the frames of Backlogs that the session has yet to step.
	Pieces    uint16
	Unstepped uint32
}

// Append appends the packet.
func (p *Progress) Append(dst []byte) []byte {
	le := binary.LittleEndian
	return le.AppendUint32(le.AppendUint16(append(dst, byte(KindProgress), p.Number), p.Pieces), p.Unstepped)
}

// Parse fills p from a packet.
func (p *Progress) Parse(data []byte) error {
	r := Reader{Rest: data}
	r.Uint8()
	p.Number, p.Pieces, p.Unstepped = r.Uint8(), r.Uint16(), r.Uint32()
	return r.End("a progress report")
}
