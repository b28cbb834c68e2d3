package sim

import (
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/yardstick"
	"github.com/retick/retick/sim/trackbuild"
)

// everyRule starts eight aces with every pick that costs time, and runs them to Go.
func everyRule(tb testing.TB, setup Setup, assets ...[]byte) *rig {
	tb.Helper()
	setup.Bots, setup.Tyres, setup.Rain = Ace, true, true
	r := newRace(tb, 1, 1, setup, assets...)
	r.run(5 * second)
	return r
}

// longTrack is a lap of 20 km, made of corners like the oval's.
func longTrack(tb testing.TB) []byte {
	tb.Helper()
	side := "straight 400\n" + strings.Repeat("left 60 radius 45\nstraight 60\nright 120 radius 45\nstraight 60\nleft 60 radius 45\nstraight 50\n", 13) + "left 90 radius 60\n"
	built, err := trackbuild.Build([]byte("name Long\nclass kart\n"+strings.Repeat(side, 4)), trackbuild.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return built.File
}

func stepRaces(b *testing.B, r *rig) {
	b.Helper()
	atGo := r.match.Clone()
	b.ReportAllocs()
	for b.Loop() {
		if r.Racers[r.Order[0]].Status != Running {
			r.match.CopyFrom(atGo)
		}
		if err := r.match.Step(&r.frame); err != nil {
			b.Fatal(err)
		}
	}
	yardstick.Report(b)
}

// BenchmarkKartTick steps whole races of eight bots through a Match, and starts again at each flag.
func BenchmarkKartTick(b *testing.B) {
	for _, id := range kartTracks() {
		b.Run(id, func(b *testing.B) { stepRaces(b, everyRule(b, Setup{Track: id})) })
	}
	b.Run("20km", func(b *testing.B) {
		long := longTrack(b)
		r := everyRule(b, Setup{CustomTrack: core.AssetIDOf(long), Laps: 1}, long)
		below(b, "length", 20_000*metre, r.Track.Length)
		stepRaces(b, r)
	})
}

func TestARaceAllocatesNothing(t *testing.T) {
	for _, r := range []*rig{everyRule(t, Setup{Track: "airfield"}), afterAWreck(t)} {
		atGo := r.match.Clone()
		// The run that AllocsPerRun makes first lets the match's list of events grow.
		equal(t, "allocations", testing.AllocsPerRun(1, func() {
			for r.match.CopyFrom(atGo); !r.match.Over(); {
				if err := r.match.Step(&r.frame); err != nil {
					t.Fatal(err)
				}
			}
		}), 0)
	}
}
