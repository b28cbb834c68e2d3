package theatre_test

import (
	"fmt"
	"testing"

	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback/testdata/testgame"
)

// BenchmarkLongReplay times a viewer's moves in 40 minutes of a state that has a field for each byte.
func BenchmarkLongReplay(b *testing.B) {
	const ticks = 40 * 60 * core.DefaultTickRate
	for _, size := range []int{4 << 10, 256 << 10} {
		spec, _ := testgame.Bulk.Spec(1, 1, testgame.BulkSetup{Setup: testgame.Setup{Ticks: ticks}, Noise: size})
		match, err := testgame.Bulk.Start(spec)
		if err != nil {
			b.Fatal(err)
		}
		file, _ := replay.Record(match, func(*core.PackedFrame) error { return nil })
		show, err := theatre.Open(testgame.Bulk.Rules, file, nil)
		if err != nil {
			b.Fatal(err)
		}
		for show.Paused = true; !show.Checked(); {
			show.Advance(0)
		}
		for _, move := range []struct {
			name string
			make func()
		}{
			{"seek", func() { show.Seek((show.Wanted() + 50_021) % ticks) }},
			{"step-back", func() { show.Seek((show.Wanted() + ticks - 1) % ticks) }},
			{"inspect", func() { show.Inspect() }},
		} {
			b.Run(fmt.Sprintf("%dKB/%s", size>>10, move.name), func(b *testing.B) {
				for b.Loop() {
					move.make()
				}
			})
		}
	}
}
