package piece_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/retick/retick/rollback/internal/packet"
	"github.com/retick/retick/rollback/internal/piece"
)

// FuzzPiece holds that no piece gives more than is due, and that any content comes back as it went.
func FuzzPiece(f *testing.F) {
	f.Add(piece.New(make([]byte, piece.Bytes)), uint32(packet.MaxStateBytes))
	f.Add(piece.New(make([]byte, 8<<20)), uint32(packet.MaxStateBytes))
	f.Add(piece.New([]byte("stored")), uint32(6))
	f.Fuzz(func(t *testing.T, data []byte, size uint32) {
		r := piece.Reader{Size: int(min(size, packet.MaxStateBytes))}
		err := r.Add(data)
		if due := min(r.Size, piece.Bytes); err == nil && len(r.Bytes) != due || cap(r.Bytes) > 2*piece.Bytes {
			t.Fatalf("%d bytes were due, and there are %d in a buffer of %d", due, len(r.Bytes), cap(r.Bytes))
		}
		if err != nil && (!errors.Is(err, packet.ErrMalformed) || len(r.Bytes) > 0) {
			t.Fatalf("%v, with %d bytes", err, len(r.Bytes))
		}
		if content := data[:min(len(data), piece.Bytes)]; len(content) > 0 {
			back := piece.Reader{Size: len(content)}
			if err := back.Add(piece.New(content)); err != nil || !back.Whole() || !bytes.Equal(back.Bytes, content) {
				t.Fatalf("%d bytes came back as %d, with %v", len(content), len(back.Bytes), err)
			}
		}
	})
}
