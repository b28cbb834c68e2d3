package rules

import (
	"testing"

	"github.com/retick/retick/core"
)

// heap returns a match whose cargo has landed.
func heap(t testing.TB) (*core.Match, *core.PackedFrame) {
	match, err := Game.Start(newSpec(t, Setup{}))
	if err != nil {
		t.Fatal(err)
	}
	frame := match.NewFrame()
	frame.Marks = core.AllPresent(2)
	for range 4 * TickRate {
		if err := match.Step(&frame); err != nil {
			t.Fatal(err)
		}
	}
	return match, &frame
}

func newSpec(t testing.TB, setup Setup) core.Spec {
	spec, err := Game.Spec(1, Seats, setup)
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func BenchmarkHeap(b *testing.B) {
	match, frame := heap(b)
	saved, live, snapshot := match.Clone(), match.Clone(), match.AppendSnapshot(nil)
	b.Run("step", func(b *testing.B) {
		for b.Loop() {
			// The same few ticks are timed however long the run is.
			if live.Tick() == match.Tick()+10 {
				b.StopTimer()
				live.CopyFrom(match)
				b.StartTimer()
			}
			_ = live.Step(frame)
		}
	})
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"save-and-load", func() { saved.CopyFrom(match); live.CopyFrom(saved) }},
		{"checksum", func() { match.Checksum() }},
		{"restore", func() { _ = live.Restore(snapshot, 0) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			c.run()
			for b.Loop() {
				c.run()
			}
			b.ReportMetric(float64(len(snapshot)), "snapshot-bytes")
		})
	}
}
