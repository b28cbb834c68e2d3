package sim

import (
	"testing"

	"github.com/retick/retick/core/yardstick"
)

func twentyCars(tb testing.TB, id string) *rig {
	tb.Helper()
	setup := everyPick(0)
	setup.Track, setup.Reset, setup.Laps = id, true, 5
	return everyRule(tb, setup)
}

// BenchmarkCarTick steps whole races of twenty bots through a Match, and starts again at each flag.
func BenchmarkCarTick(b *testing.B) {
	for _, id := range []string{"esses", "mountain"} {
		b.Run(id, func(b *testing.B) { stepRaces(b, twentyCars(b, id)) })
	}
	b.Run("safety-car", func(b *testing.B) { stepRaces(b, afterAWreck(b)) })
}

// afterAWreck is a race that is spent mostly behind the safety car, and begins among debris.
func afterAWreck(tb testing.TB) *rig {
	tb.Helper()
	setup := everyPick(0)
	setup.Track, setup.Laps = "esses", 4
	r := everyRule(tb, setup)
	r.run(20 * second)
	wreck := r.carRules().car(int(r.Order[MaxRacers-1]))
	r.carRules().hurt(r.placeCar(wreck.index, wreck.Distance.Float(), 0, 0, 0), 30*perSecond, wreck.nose, true)
	r.until(func() bool { return r.Control.SafetyCar.Phase == SafetyCarWaiting })
	return r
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
