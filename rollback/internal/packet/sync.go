package packet

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Start says which state the frames of a Sync start from.
type Start uint8

// The starts.
const (
	// FromFrames is the state that the session's own frames lead to.
	FromFrames Start = iota
	// FromState is the one that its Hello named.
	FromState
	// FromDownload is the last Snapshot, stepped through its Backlogs.
	FromDownload
)

// Sync gives a session its seats, and the frames since a state that it has.
//
//	kind | generation u8 | lockstep u8 | epoch u32 | seats u32 | commands u32 and tenure u8 for each seat |
//	tick u32 | end u32 | checksum u64 | start u8 | length u32 | base | frames, newest first
type Sync struct {
	Generation uint8
	Lockstep   bool
	Epoch      uint32
	Seats      uint32
	// Commands counts the sealed commands of each seat in Seats, by seat.
	Commands [32]uint32
	// Tenures counts, by seat, the times that this connection has lost it.
	Tenures [32]uint8
	// Tick and Checksum are that state's; FromFrames has no checksum and no base. End is the tick after the newest frame.
	Tick, End int32
	Checksum  uint64
	Start     Start
	// Base is the frame that the oldest of Frames is coded against, itself coded against an empty one.
	Base   []byte
	Frames []byte
}

// MaxTick leaves room to count ahead of any tick without overflow.
const MaxTick = math.MaxInt32 - 1<<20

// Append appends the packet.
func (s *Sync) Append(dst []byte) []byte {
	le := binary.LittleEndian
	dst = append(dst, byte(KindSync), s.Generation, flagIf(s.Lockstep, 1))
	dst = le.AppendUint32(le.AppendUint32(dst, s.Epoch), s.Seats)
	for rest := s.Seats; rest != 0; rest &= rest - 1 {
		seat := bits.TrailingZeros32(rest)
		dst = append(le.AppendUint32(dst, s.Commands[seat]), s.Tenures[seat])
	}
	dst = le.AppendUint64(le.AppendUint32(le.AppendUint32(dst, uint32(s.Tick)), uint32(s.End)), s.Checksum)
	dst = append(dst, byte(s.Start))
	dst = append(le.AppendUint32(dst, uint32(len(s.Base))), s.Base...)
	return append(dst, s.Frames...)
}

// Parse fills a zero Sync from a packet, whose memory it shares.
func (s *Sync) Parse(data []byte) error {
	r := Reader{Rest: data}
	r.Uint8()
	s.Generation = r.Uint8()
	mode := r.Uint8()
	s.Lockstep, s.Epoch, s.Seats = mode == 1, r.Uint32(), r.Uint32()
	for rest := s.Seats; rest != 0; rest &= rest - 1 {
		seat := bits.TrailingZeros32(rest)
		s.Commands[seat], s.Tenures[seat] = r.Uint32(), r.Uint8()
	}
	s.Tick, s.End, s.Checksum = int32(r.Uint32()), int32(r.Uint32()), r.Uint64()
	s.Start = Start(r.Uint8())
	s.Base = r.Bytes(int(r.Uint32()))
	s.Frames = r.Rest
	switch {
	case s.Generation >= Generations || mode > 1 || s.Start > FromDownload:
		return Malformed("a sync has generation %d, mode %d and start %d", s.Generation, mode, s.Start)
	case s.Tick < 0 || s.End < s.Tick || s.End > MaxTick:
		return Malformed("a sync runs from tick %d to %d", s.Tick, s.End)
	}
	return r.Err("a sync")
}

// Resync asks for a Sync, after a checksum has failed.
//
//	kind | tick u32
type Resync struct {
	Tick int32
}

// Append appends the packet.
func (s *Resync) Append(dst []byte) []byte {
	return binary.LittleEndian.AppendUint32(append(dst, byte(KindResync)), uint32(s.Tick))
}

// Parse fills s from a packet.
func (s *Resync) Parse(data []byte) error {
	r := Reader{Rest: data}
	r.Uint8()
	s.Tick = int32(r.Uint32())
	return r.End("a resync")
}
