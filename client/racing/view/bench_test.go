package view

import (
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/core/yardstick"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

// BenchmarkFrame builds the frames of a race from the green light on, following racers from the back of the grid.
func BenchmarkFrame(b *testing.B) {
	for _, info := range track.Builtins() {
		for _, follow := range [][]int{{5}, {4, 5, 6, 7}} {
			b.Run(fmt.Sprintf("%s/views=%d", info.ID, len(follow)), func(b *testing.B) {
				r := newRig(b, sim.Setup{Track: info.ID, Class: sim.Class(info.Class), Bots: sim.Ace, Laps: sim.MaxLaps})
				r.Options.Follow = follow
				r.step(5 * sim.TickRate)
				vertices := 0
				b.ReportAllocs()
				for b.Loop() {
					r.step(1)
					vertices += r.build(1)
				}
				yardstick.Report(b)
				b.ReportMetric(float64(vertices/b.N), "vertices")
			})
		}
	}
}

func BenchmarkNew(b *testing.B) {
	b.Run("20km", func(b *testing.B) {
		match := loop(b, 20_000).match
		b.ReportAllocs()
		for b.Loop() {
			v, err := New(Config{Match: match})
			if err != nil {
				b.Fatal(err)
			}
			v.Prepare(time.Hour)
		}
		yardstick.Report(b)
	})
	for _, info := range track.Builtins() {
		b.Run(info.ID, func(b *testing.B) {
			for b.Loop() {
				newRig(b, sim.Setup{Track: info.ID})
			}
			yardstick.Report(b)
		})
	}
}
