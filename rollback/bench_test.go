package rollback_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/yardstick"
	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/testdata/testgame"
)

// The name -trace is taken: go test would write an execution trace over the file.
var traceFile = flag.String("inputs", "", "file of inputs for the benchmarks: eight seats of four bytes for each tick")

const traceSeats, traceTicks = 8, 7200

func benchmarkTrace() *soak.Trace {
	if *traceFile == "" {
		return soak.GenerateTrace(bulk.InputLayout(1), traceSeats, traceTicks, 1)
	}
	return must(soak.NewTrace(must(os.ReadFile(*traceFile)), traceSeats, bulk.InputLayout(1)))
}

// bulk has 4 KB of state and a trivial step, so that what is timed is the library.
var bulk = core.Must(core.NewGame(core.Info{Name: "bulk"},
	func(*struct{}, core.Opening) bulkState { return bulkState{} },
	func(state *bulkState, _ *struct{}, frame *core.Frame[testgame.Input]) {
		for seat := range frame.Inputs {
			state.Words[seat] += uint64(frame.Inputs[seat].Steer)
		}
	},
	func(*bulkState) bool { return false }))

type bulkState struct{ Words [512]uint64 }

// BenchmarkTick times one player's tick together with that player's share of the host's, at a round trip of 100 ms
// and an input delay of 2. Carrying the packets is included.
func BenchmarkTick(b *testing.B) {
	trace := benchmarkTrace()
	for _, players := range []int{2, 4, 8, 32} {
		b.Run(fmt.Sprint("players=", players), func(b *testing.B) {
			spec := must(bulk.Spec(1, players, struct{}{}))
			benchmarkTicks(b, bulk.Rules, spec, trace)
		})
	}
}

// BenchmarkLargeTick is BenchmarkTick with the largest input, for the most seats and for a 1 MB state.
func BenchmarkLargeTick(b *testing.B) {
	type (
		setup struct{ Bytes int }
		input struct{ Axes [core.MaxInputBytes]uint8 }
	)
	wide := core.Must(core.NewGame(core.Info{Name: "wide"},
		func(setup *setup, _ core.Opening) []uint8 { return make([]uint8, setup.Bytes) },
		func(state *[]uint8, _ *setup, frame *core.Frame[input]) {
			for seat := range frame.Inputs {
				(*state)[seat] += frame.Inputs[seat].Axes[0]
			}
		},
		func(*[]uint8) bool { return false }))
	trace := soak.GenerateTrace(wide.InputLayout(1), core.MaxSeats, traceTicks, 1)
	b.Run("32-seats", func(b *testing.B) {
		benchmarkTicks(b, wide.Rules, must(wide.Spec(1, core.MaxSeats, setup{4 << 10})), trace)
	})
	b.Run("1MB-state", func(b *testing.B) { benchmarkTicks(b, wide.Rules, must(wide.Spec(1, 8, setup{1 << 20})), trace) })
}

func benchmarkTicks(b *testing.B, rules *core.Rules, spec core.Spec, trace *soak.Trace) {
	d := newDirect(rules, spec, rollback.Rollback, rollback.FixedDelay(2), trace, traceTicks)
	d.run(600)
	before, from := d.sessions[0].Stats(), d.now
	b.ReportAllocs()
	b.ResetTimer()
	for done := 0; done < b.N; done += spec.Seats {
		d.tick()
	}
	yardstick.Report(b)
	after, seconds := d.sessions[0].Stats(), (d.now - from).Seconds()
	b.ReportMetric(float64(after.BytesSent-before.BytesSent)/seconds, "up-B/s")
	b.ReportMetric(float64(after.BytesReceived-before.BytesReceived)/seconds, "down-B/s")
}
