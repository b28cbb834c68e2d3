package replay_test

import (
	"bytes"
	"fmt"
	"runtime"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/internal/testgame"
)

const tenMinutes = 10 * 60 * 60

func TestAnySeekIsShortAndEqualsPlayingThere(t *testing.T) {
	steps := 0
	counting := testgame.New(func(*testgame.State, core.Tick) { steps++ })
	player := play(t, counting.Rules, compact(t, record(t, 2, tenMinutes)))
	describe := func(p *replay.Player) string { return fmt.Sprint(p.Match().Checksum(), p.Match().Events(), p.Frame()) }

	scout := player.Fork()
	played := []string{describe(scout)}
	for !scout.Done() {
		must(t, scout.Step())
		played = append(played, describe(scout))
	}
	targets, luck := []core.Tick{tenMinutes, tenMinutes - 1, 0, 60, 61, 60, 59, 0}, core.NewRand(1, 0)
	for range 300 {
		targets = append(targets, core.Tick(luck.Below(tenMinutes)))
	}
	for _, tick := range targets {
		steps = 0
		must(t, player.Seek(tick))
		if got := describe(player); got != played[tick] || steps > 60 {
			t.Fatalf("seeking to %d took %d steps and gave %s, want %s", tick, steps, got, played[tick])
		}
	}
}

func TestKeyframesStayWithinTheirBudget(t *testing.T) {
	match := testgame.Start(t, 1, testgame.Setup{Ballast: 100_000})
	player := play(t, rules, testgame.Record(t, match, tenMinutes, testgame.Random(1)))
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	must(t, player.Seek(tenMinutes))
	if grown := heap() - before; grown > replay.MaxKeyframeBytes+1<<20 {
		t.Errorf("the player keeps %d bytes", grown)
	}
	must(t, player.Seek(12_345))
	must(t, player.Seek(tenMinutes+1))
	if player.Match().Checksum() != match.Checksum() {
		t.Error("seeking over thinned keyframes reached another state")
	}
}

func TestABranchPartsWhereItWasTaken(t *testing.T) {
	original := compact(t, record(t, 2, 400))
	player := play(t, rules, original)
	must(t, player.Seek(250))
	var file bytes.Buffer
	writer, err := player.Branch(&file)
	must(t, err)
	testgame.Play(t, player.Match().Clone(), writer, 300, func(_ core.Tick, frame *core.PackedFrame) {
		frame.CopyFrom(player.Frame())
		player.Match().SetInput(frame, 1, core.PackedInput{0x80})
	})
	must(t, writer.Finish())
	must(t, verify(file.Bytes()))

	found, err := replay.Diff(play(t, rules, original), play(t, rules, file.Bytes()))
	must(t, err)
	if found.Frame.Tick != 250 || found.State.Tick != 251 || found.State.Fields[0].Path != "Mix" {
		t.Errorf("parted at frame %+v and state %+v", found.Frame, found.State)
	}
}

func TestDiffOfTheSameAndOfAShorterMatch(t *testing.T) {
	recordTo := func(ticks core.Tick) *replay.Player {
		return play(t, rules, testgame.Record(t, testgame.Start(t, 2, testgame.Setup{}), ticks, testgame.Random(1)))
	}
	if found, err := replay.Diff(recordTo(100), recordTo(100)); err != nil || !found.Same() {
		t.Errorf("got %+v, %v", found, err)
	}
	if found, err := replay.Diff(recordTo(100), recordTo(70)); err != nil || found.State != nil || found.End.Tick != 70 {
		t.Errorf("got %+v, %v", found, err)
	}
}
