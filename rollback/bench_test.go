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
			d := newDirect(bulk.Rules, spec, rollback.Rollback, rollback.FixedDelay(2), trace, traceTicks)
			d.run(600)
			before, from := d.sessions[0].Stats(), d.now
			b.ReportAllocs()
			b.ResetTimer()
			for done := 0; done < b.N; done += players {
				d.tick()
			}
			yardstick.Report(b)
			after, seconds := d.sessions[0].Stats(), (d.now - from).Seconds()
			b.ReportMetric(float64(after.BytesSent-before.BytesSent)/seconds, "up-B/s")
			b.ReportMetric(float64(after.BytesReceived-before.BytesReceived)/seconds, "down-B/s")
		})
	}
}
