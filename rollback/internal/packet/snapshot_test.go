package packet_test

import (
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
