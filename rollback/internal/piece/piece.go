// Package piece compresses a snapshot into packets, and puts it together again. It stands apart from package packet so
// that a pad does not link deflate.
package piece

import (
	"bytes"
	"compress/flate"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/retick/retick/rollback/internal/packet"
)

// Bytes is how much of a snapshot each piece but the last stands for.
const Bytes = 32 << 10

// deflaters are costly to make. The level is valid, so there is no error.
var deflaters = sync.Pool{New: func() any {
	writer, _ := flate.NewWriter(nil, flate.BestSpeed)
	return writer
}}

// New returns the packet for up to Bytes of a snapshot. Each piece is compressed alone, so that a host can
// spread the work, and a session knows how large each must turn out.
//
//	kind | the bytes if there are exactly so many, or else a shorter deflate stream
func New(content []byte) []byte {
	piece := bytes.NewBuffer([]byte{byte(packet.KindPiece)})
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

// Reader puts a snapshot together.
type Reader struct {
	// Size is the snapshot's. Bytes is what has come of it, in so many Pieces.
	Size   int
	Bytes  []byte
	Pieces int

	inflater io.ReadCloser
}

// Whole reports whether the last piece has come.
func (r *Reader) Whole() bool { return len(r.Bytes) == r.Size }

// Add takes the next piece. It inflates no more than the piece stands for, whatever its stream holds.
func (r *Reader) Add(data []byte) error {
	start, content := len(r.Bytes), data[min(1, len(data)):]
	size := min(Bytes, r.Size-start)
	if size == 0 || len(content) > size {
		return packet.Malformed("a piece has %d bytes, where %d are due", len(content), size)
	}
	if cap(r.Bytes) < start+size {
		r.Bytes = slices.Grow(r.Bytes, min(max(start, size), r.Size-start))
	}
	if target := r.Bytes[start : start+size]; len(content) == size {
		copy(target, content)
	} else if err := r.inflate(target, content); err != nil {
		return packet.Malformed("a piece does not inflate to %d bytes: %v", size, err)
	}
	r.Bytes = r.Bytes[:start+size]
	r.Pieces++
	return nil
}

func (r *Reader) inflate(target, stream []byte) error {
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
