package main

import (
	"runtime"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback/testdata/testgame"
)

// measureSeeking plays to a tick of a long replay of a large state, and goes back from there a tick at a time.
func measureSeeking(t *table, _ []inputs) error {
	const ticks, stepsBack, places, played = 40 * 60 * core.DefaultTickRate, 30, 100, 8000
	spec, err := testgame.Bulk.Spec(1, 1, testgame.BulkSetup{Setup: testgame.Setup{Ticks: ticks}, Noise: 256 << 10})
	if err != nil {
		return err
	}
	match, err := testgame.Bulk.Start(spec)
	if err != nil {
		return err
	}
	file, err := replay.Record(match, func(*core.PackedFrame) error { return nil })
	if err != nil {
		return err
	}
	parsed, err := replay.Parse(file)
	if err != nil {
		return err
	}
	player, err := replay.NewPlayer(testgame.Bulk.Rules, parsed)
	if err != nil {
		return err
	}
	unindexed := heapBytes()
	err = player.Seek(ticks)
	keyframeBytes := heapBytes() - unindexed
	var worst int64
	for place := core.Tick(1); place <= places && err == nil; place++ {
		from := place * (ticks/places - 1)
		// Playing for longer than keyframes are apart leaves nothing from a seek to help.
		for err = player.Seek(from - played); err == nil && player.Match().Tick() < from; {
			err = player.Step()
		}
		before := player.Steps()
		for back := core.Tick(1); back <= stepsBack && err == nil; back++ {
			err = player.Seek(from - back)
		}
		worst = max(worst, player.Steps()-before)
	}
	if err == nil {
		t.row("MB of keyframes for 40 minutes of a 256 KB state", atMost(16), keyframeBytes/1e6)
		t.row("Steps for thirty single steps back in it, at the worst of 100 places", atMost(5000), float64(worst))
	}
	return err
}

func heapBytes() float64 {
	var stats runtime.MemStats
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
