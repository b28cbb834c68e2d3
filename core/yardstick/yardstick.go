package yardstick

import (
	"sync"
	"time"
)

var sink uint64

func pass(words *[512]uint64, h uint64) uint64 {
	for _, w := range words {
		h = (h ^ w) * 0x100000001b3
	}
	return h
}

// Nanoseconds returns the length of one yardstick here. It is the best of many short runs, measured once, so that
// other work on the machine cannot flatter a result.
func Nanoseconds() float64 { return measured() }

var measured = sync.OnceValue(func() float64 {
	// A browser's clock is coarse, so a run lasts a few milliseconds.
	const runs, passes = 12, 4000
	var words [512]uint64
	for i := range words {
		words[i] = uint64(i) * 0x9e3779b97f4a7c15
	}
	best := time.Duration(1<<63 - 1)
	for range runs {
		start := time.Now()
		for range passes {
			sink = pass(&words, sink)
		}
		best = min(best, time.Since(start))
	}
	return float64(best.Nanoseconds()) / passes
})

// Of converts a time to yardsticks.
func Of(elapsed time.Duration) float64 { return float64(elapsed.Nanoseconds()) / Nanoseconds() }
