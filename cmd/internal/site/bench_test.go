package site

import (
	"io"
	"testing"
	"time"

	"github.com/retick/retick/core"
	arena "github.com/retick/retick/examples/arena/rules"
	crates "github.com/retick/retick/examples/crates/rules"
	pong "github.com/retick/retick/examples/pong/rules"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/sim"
)

// BenchmarkKeptRules reports how many times as long as the server's own rules those of a kept build take over a
// replay, apart from starting. [builds.Slowdown] rests on it.
func BenchmarkKeptRules(b *testing.B) {
	unplayed := func(rules *core.Rules, ticks core.Tick) []byte {
		match := must(rules.Start(must(rules.NewSpec(1, rules.MaxSeats, rules.NewSetup()))))
		return must(replay.Record(match, func(*core.PackedFrame) error {
			if match.Tick() == ticks {
				return io.EOF
			}
			return nil
		}))
	}
	for _, game := range []struct {
		dir   string
		rules *core.Rules
		file  []byte
	}{
		{"examples/pong", pong.Game.Rules, unplayed(pong.Game.Rules, 100_000)},
		{"examples/arena", arena.Game.Rules, unplayed(arena.Game.Rules, 100_000)},
		{"examples/crates", crates.Game.Rules, unplayed(crates.Game.Rules, 30)},
		{"cmd/retick-runner", sim.Game.Rules, must(replay.ReadFile("../../../fixtures/r2-circuit-formula.rtk"))},
	} {
		b.Run(game.rules.Name, func(b *testing.B) {
			code := must(CompileRules(b.Context(), Options{Dir: "../../../" + game.dir, Runner: ".", Notices: io.Discard}))
			program := must(builds.Rules{Code: code}.Compile(b.Context()))
			var native, kept, starting time.Duration
			timed := func(total *time.Duration, do func()) {
				began := time.Now()
				do()
				*total += time.Since(began)
			}
			for b.Loop() {
				timed(&native, func() { must(replay.Verify(game.rules, game.file, replay.Limits{})) })
				timed(&starting, func() { must(program.Do(b.Context(), work.Job{Kind: work.Rerun}, time.Hour)) })
				timed(&kept, func() {
					if out := must(program.Do(b.Context(), work.Job{Kind: work.Rerun, Replay: game.file}, time.Hour)); out.Problem != "" {
						b.Fatal(out.Problem)
					}
				})
			}
			b.ReportMetric(float64(kept-starting)/float64(native), "times-native")
			b.ReportMetric(starting.Seconds()*1000/float64(b.N), "ms-to-start")
		})
	}
}
