package packet

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"
)

const (
	// MaxStateBytes is the largest snapshot, before compression.
	MaxStateBytes = 64 << 20
	// PieceBytes is how much of a snapshot each Piece but the last stands for.
	PieceBytes = 32 << 10
)

// Snapshot opens a download, in place of any earlier one. Pieces and Backlogs follow, and a Sync ends it.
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

// deflaters are costly to make. The level is valid, so there is no error.
var deflaters = sync.Pool{New: func() any {
	writer, _ := flate.NewWriter(nil, flate.BestSpeed)
	return writer
}}

// NewPiece returns the packet for up to PieceBytes of a snapshot. Each piece is compressed alone, so that a host can
// spread the work, and a session knows how large each must turn out.
//
//	kind | the bytes if there are exactly so many, or else a shorter deflate stream
func NewPiece(content []byte) []byte {
	piece := bytes.NewBuffer([]byte{byte(KindPiece)})
	writer := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(writer)
	writer.Reset(piece)
	// A bytes.Buffer takes every write.
	_, _ = writer.Write(content)
	_ = writer.Close()
	if piece.Len() > len(content) {
		return append(piece.Bytes()[:1], content...)
	}
	return piece.Bytes()
}

// PieceReader puts a snapshot together.
type PieceReader struct {
	// Size is the snapshot's. Bytes is what has come of it, in so many Pieces.
	Size   int
	Bytes  []byte
	Pieces int

	inflater io.ReadCloser
}

// Whole reports whether the last piece has come.
func (r *PieceReader) Whole() bool { return len(r.Bytes) == r.Size }

// Add takes the next piece. It inflates no more than the piece stands for, whatever its stream holds.
func (r *PieceReader) Add(data []byte) error {
	start, content := len(r.Bytes), data[min(1, len(data)):]
	size := min(PieceBytes, r.Size-start)
	if size == 0 || len(content) > size {
		return Malformed("a piece has %d bytes, where %d are due", len(content), size)
	}
	if cap(r.Bytes) < start+size {
		r.Bytes = slices.Grow(r.Bytes, min(max(start, size), r.Size-start))
	}
	if target := r.Bytes[start : start+size]; len(content) == size {
		copy(target, content)
	} else if err := r.inflate(target, content); err != nil {
		return Malformed("a piece does not inflate to %d bytes: %v", size, err)
	}
	r.Bytes = r.Bytes[:start+size]
	r.Pieces++
	return nil
}

func (r *PieceReader) inflate(target, stream []byte) error {
	source := bytes.NewReader(stream)
	if resetter, ok := r.inflater.(flate.Resetter); !ok {
		r.inflater = flate.NewReader(source)
	} else if err := resetter.Reset(source, nil); err != nil {
		return err
	}
	if _, err := io.ReadFull(r.inflater, target); err != nil {
		return err
	}
	if extra, err := r.inflater.Read(make([]byte, 1)); extra > 0 || !errors.Is(err, io.EOF) || source.Len() > 0 {
		return errors.New("it goes on")
	}
	return nil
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
