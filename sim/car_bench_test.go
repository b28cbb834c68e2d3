package sim

import (
	"testing"

	"github.com/retick/retick/core/yardstick"
)

func twentyCars(tb testing.TB, id string) *rig {
	tb.Helper()
	setup := everyPick(0)
	setup.Track, setup.Reset = id, true
	return everyRule(tb, setup)
}

// BenchmarkCarTick steps whole races of twenty bots through a Match, and starts again at each flag.
func BenchmarkCarTick(b *testing.B) {
	for _, id := range []string{"esses", "mountain"} {
		b.Run(id, func(b *testing.B) { stepRaces(b, twentyCars(b, id)) })
	}
}

// BenchmarkCarRewind goes back to a state in the thick of the first lap, and steps twelve ticks.
func BenchmarkCarRewind(b *testing.B) {
	r := twentyCars(b, "esses")
	r.run(10 * second)
	sealed := r.match.Clone()
	b.ReportAllocs()
	for b.Loop() {
		r.match.CopyFrom(sealed)
		for range 12 {
			if err := r.match.Step(&r.frame); err != nil {
				b.Fatal(err)
			}
		}
	}
	yardstick.Report(b)
}

func BenchmarkCarLoad(b *testing.B) {
	for b.Loop() {
		venue{name: "mountain"}.race(b, 1, Setup{})
	}
}
