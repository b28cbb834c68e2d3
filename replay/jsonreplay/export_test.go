package jsonreplay

import (
	"bytes"
	"errors"
	"io"
	"runtime"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/internal/testgame"
)

func TestExportGivesUpAtItsLimit(t *testing.T) {
	parsed, err := replay.Parse(testgame.Record(t, testgame.Start(t, 4, testgame.Setup{}), 600, testgame.Random(1)))
	testgame.Must(t, err)
	whole, err := Export(testgame.Game.Rules, parsed)
	testgame.Must(t, err)
	for limit, want := range map[int]error{len(whole): nil, len(whole) - 1: replay.ErrTooLarge, len(whole) / 2: replay.ErrTooLarge} {
		if err := writeWithin(io.Discard, testgame.Game.Rules, parsed, limit); !errors.Is(err, want) {
			t.Errorf("%d bytes within %d: got %v", len(whole), limit, err)
		}
	}
}

// heapWatcher notes the largest live heap at every 4 MiB that it is given.
type heapWatcher struct {
	written, next int
	peak          uint64
}

func (w *heapWatcher) Write(data []byte) (int, error) {
	if w.written += len(data); w.written >= w.next {
		w.next, w.peak = w.written+4<<20, max(w.peak, liveHeap())
	}
	return len(data), nil
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func TestWriteHoldsLittleOfAReplayThatIsFullOfCommands(t *testing.T) {
	match := testgame.Start(t, 2, testgame.Setup{})
	commands := make([]core.Command, 100)
	for i := range commands {
		commands[i].Data = bytes.Repeat([]byte{7}, core.MaxCommandBytes)
	}
	file, err := replay.Record(match, func(frame *core.PackedFrame) error {
		if frame.Commands = commands; match.Tick() == 600 {
			return io.EOF
		}
		return nil
	})
	testgame.Must(t, err)
	parsed, err := replay.Parse(file)
	testgame.Must(t, err)

	before, out := liveHeap(), new(heapWatcher)
	testgame.Must(t, Write(out, testgame.Game.Rules, parsed))
	if out.written < 40<<20 || out.peak > before+8<<20 {
		t.Errorf("%d MiB of JSON took the heap from %d to %d MiB", out.written>>20, before>>20, out.peak>>20)
	}
}
