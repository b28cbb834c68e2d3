package packet_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/retick/retick/rollback/internal/packet"
)

func FuzzSnapshot(f *testing.F) {
	fuzz(f, packet.Snapshot{Number: 3, Tick: 60, Checksum: 1 << 63, Size: packet.MaxStateBytes, Base: []byte{1}})
}

func FuzzBacklog(f *testing.F) { fuzz(f, packet.Backlog{Count: 2, Frames: []byte{0, 0}}) }

func FuzzProgress(f *testing.F) {
	fuzz(f, packet.Progress{Number: 1, Pieces: 2048, Unstepped: 1 << 31})
}

func FuzzPause(f *testing.F) { fuzz(f, packet.Pause{Tick: 70, Resuming: true, WaitMillis: 3000}) }

// FuzzPiece holds that no piece gives more than is due, and that any content comes back as it went.
func FuzzPiece(f *testing.F) {
	f.Add(packet.NewPiece(make([]byte, packet.PieceBytes)), uint32(packet.MaxStateBytes))
	f.Add(packet.NewPiece(make([]byte, 8<<20)), uint32(packet.MaxStateBytes))
	f.Add(packet.NewPiece([]byte("stored")), uint32(6))
	f.Fuzz(func(t *testing.T, data []byte, size uint32) {
		r := packet.PieceReader{Size: int(min(size, packet.MaxStateBytes))}
		err := r.Add(data)
		if due := min(r.Size, packet.PieceBytes); err == nil && len(r.Bytes) != due || cap(r.Bytes) > 2*packet.PieceBytes {
			t.Fatalf("%d bytes were due, and there are %d in a buffer of %d", due, len(r.Bytes), cap(r.Bytes))
		}
		if err != nil && (!errors.Is(err, packet.ErrMalformed) || len(r.Bytes) > 0) {
			t.Fatalf("%v, with %d bytes", err, len(r.Bytes))
		}
		if content := data[:min(len(data), packet.PieceBytes)]; len(content) > 0 {
			back := packet.PieceReader{Size: len(content)}
			if err := back.Add(packet.NewPiece(content)); err != nil || !back.Whole() || !bytes.Equal(back.Bytes, content) {
				t.Fatalf("%d bytes came back as %d, with %v", len(content), len(back.Bytes), err)
			}
		}
	})
}
