package core_test

import (
	"math"
	"testing"

	"github.com/retick/retick/core"
)

func TestRandIsSplitMix64(t *testing.T) {
	var r core.Rand
	// The published first outputs from a zero state.
	for _, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		if got := r.Uint64(); got != want {
			t.Fatalf("got %#x, want %#x", got, want)
		}
	}
}

func TestStreamsOfNearbySeedsDoNotMeet(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range uint64(20) {
		for stream := range uint64(20) {
			r := core.NewRand(seed, stream)
			for range 50 {
				seen[r.Uint64()] = true
			}
		}
	}
	if len(seen) != 20*20*50 {
		t.Errorf("only %d different draws", len(seen))
	}
}

func TestBetweenIsEvenAndInRange(t *testing.T) {
	r := core.NewRand(1, 0)
	var counts [7]int
	for range 70_000 {
		counts[r.Between(-3, 3)+3]++
	}
	for value, count := range counts {
		if count < 9_600 || count > 10_400 {
			t.Errorf("%d came %d times in 70,000", value-3, count)
		}
	}
	if r.Below(0) != 0 || r.Below(math.MinInt32) != 0 || r.Between(5, 4) != 5 {
		t.Error("an empty range must give its low end")
	}
}
