package main

import (
	"bytes"
	"flag"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/yardstick"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

var replayInputs = flag.String("inputs", "", "a trace `file` for BenchmarkReplay, in place of generated inputs")

func stopOn(b *testing.B, err error) {
	if err != nil {
		b.Helper()
		b.Fatal(err)
	}
}

// recordSeats returns the compact replay of eight people's seats in a race that outlasts it, with its frames.
func recordSeats(b *testing.B, ticks int) (file []byte, frames []core.PackedFrame) {
	setup := sim.DefaultSetup()
	setup.Laps = 99
	spec, err := sim.Game.Spec(1, gridSeats, setup)
	stopOn(b, err)
	match, err := sim.Game.Start(spec)
	stopOn(b, err)
	trace := soak.GenerateTrace(match.InputLayout(), gridSeats, ticks, 1)
	if *replayInputs != "" {
		data, err := os.ReadFile(*replayInputs)
		stopOn(b, err)
		trace, err = soak.NewTrace(data, gridSeats, match.InputLayout())
		stopOn(b, err)
	}
	var journal bytes.Buffer
	writer, err := replay.NewWriter(&journal, match)
	stopOn(b, err)
	for tick := range core.Tick(ticks) {
		frame := match.NewFrame()
		for seat := range gridSeats {
			match.SetInput(&frame, seat, trace.Input(tick, seat))
		}
		stopOn(b, match.Step(&frame))
		stopOn(b, writer.Record(&frame, match))
		frames = append(frames, frame)
	}
	stopOn(b, writer.Finish())
	file, err = replay.Compact(journal.Bytes())
	stopOn(b, err)
	return file, frames
}

// BenchmarkReplay times verifying two minutes beside the bare steps, and the longest seek in ten minutes.
func BenchmarkReplay(b *testing.B) {
	const minute = 60 * sim.TickRate
	file, frames := recordSeats(b, 2*minute)
	parsed, err := replay.Parse(file)
	stopOn(b, err)
	b.Run("bare-steps", func(b *testing.B) {
		for b.Loop() {
			match, err := sim.Game.Start(parsed.Spec)
			stopOn(b, err)
			for i := range frames {
				stopOn(b, match.Step(&frames[i]))
			}
		}
		yardstick.Report(b)
	})
	b.Run("verify", func(b *testing.B) {
		for b.Loop() {
			_, err := replay.Verify(sim.Game.Rules, file, replay.Limits{})
			stopOn(b, err)
		}
		yardstick.Report(b)
		b.ReportMetric(float64(len(file)), "file-bytes")
	})
	b.Run("seek", func(b *testing.B) {
		file, _ := recordSeats(b, 10*minute)
		parsed, err := replay.Parse(file)
		stopOn(b, err)
		player, err := replay.NewPlayer(sim.Game.Rules, parsed)
		stopOn(b, err)
		before := heapBytes()
		stopOn(b, player.Seek(parsed.Ticks))
		keyframeBytes := heapBytes() - before
		// These land far apart, and at each distance up to four seconds past a keyframe.
		var longest int64
		for place := range core.Tick(4 * sim.TickRate) {
			stepsBefore := player.Steps()
			stopOn(b, player.Seek(place*(3*minute+1)%parsed.Ticks))
			longest = max(longest, player.Steps()-stepsBefore)
		}
		// Each lands a whole interval past a keyframe, in another chunk than the last.
		for target := core.Tick(0); b.Loop(); target = (target + 3*minute) % parsed.Ticks {
			stopOn(b, player.Seek(target+core.ChecksumInterval))
		}
		yardstick.Report(b)
		b.ReportMetric(float64(longest), "most-steps")
		b.ReportMetric(keyframeBytes/1e6, "keyframe-MB")
	})
}

// BenchmarkVerifyFolder runs the command on 64 replays of two minutes. Compare its times under -cpu.
func BenchmarkVerifyFolder(b *testing.B) {
	file, _ := recordSeats(b, 2*60*sim.TickRate)
	folder := b.TempDir()
	for i := range 64 {
		stopOn(b, os.WriteFile(filepath.Join(folder, strconv.Itoa(i)+replay.Extension), file, 0o600))
	}
	for b.Loop() {
		root := rootCommand()
		root.SetArgs([]string{"replay", "verify", folder})
		root.SetOut(io.Discard)
		stopOn(b, root.Execute())
	}
}

func heapBytes() float64 {
	var stats runtime.MemStats
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
