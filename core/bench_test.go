package core_test

import (
	"fmt"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/yardstick"
)

// bullet has padding inside it and after it, as real structs do, so its memory is not its snapshot.
type bullet struct {
	Owner        uint8
	X, Y, VX, VY int32
	Life         uint16
	Live         bool
}

const bulletSize = 24

type shooter struct {
	Wave    uint16
	Bullets []bullet
	Luck    core.Rand
}

var sink uint64

// benchmarkState times the derived operations beside what they are held to: a plain copy, and xxhash of as many
// bytes as the state takes in memory.
func benchmarkState[State any](b *testing.B, first State, size int) {
	match := start(b, core.Must(define[none, State, none](1, first, nil)).Rules, 1)
	saved := match.Clone()
	from, to := make([]byte, size), make([]byte, size)
	for i := range from {
		from[i] = byte(i)
	}
	for _, c := range []struct {
		name string
		run  func()
	}{
		{"plain-copy", func() { copy(to, from) }},
		{"save-or-load", func() { saved.CopyFrom(match) }},
		{"plain-xxhash", func() { sink = xxhash.Sum64(from) }},
		{"checksum", func() { sink = match.Checksum() }},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			c.run()
			for b.Loop() {
				c.run()
			}
			yardstick.Report(b)
		})
	}
}

func BenchmarkState(b *testing.B) {
	const small, large = 4 << 10 / bulletSize, 1 << 20 / bulletSize
	b.Run("4KB", func(b *testing.B) { benchmarkState(b, [small]bullet{}, small*bulletSize) })
	b.Run("1MB", func(b *testing.B) { benchmarkState(b, [large]bullet{}, large*bulletSize) })
	b.Run("2000-bullets", func(b *testing.B) { benchmarkState(b, shooter{Bullets: make([]bullet, 2000)}, 2000*bulletSize) })
}

type entity struct {
	X, Y, VX, VY float64
	Health       int
	Name         string
	Target       *entity
}

// BenchmarkEntities shows whether the cost of a map grows in step with its size.
func BenchmarkEntities(b *testing.B) {
	for _, count := range []int{1000, 10_000, 100_000} {
		entities := map[int]*entity{}
		for id := range count {
			entities[id*7] = &entity{X: float64(id), Name: "orc", Target: entities[id/3*7]}
		}
		match, stateOf := begin(b, map[int]*entity{})
		*stateOf(match) = entities
		saved, snapshot := match.Clone(), match.AppendSnapshot(nil)
		for _, c := range []struct {
			name string
			run  func()
		}{
			{"save-or-load", func() { saved.CopyFrom(match) }},
			{"checksum", func() { sink = match.Checksum() }},
			{"restore", func() { _ = saved.Restore(snapshot, 0) }},
		} {
			b.Run(fmt.Sprint(count, "/", c.name), func(b *testing.B) {
				b.ReportAllocs()
				c.run()
				for b.Loop() {
					c.run()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(count), "ns/entity")
			})
		}
	}
}
