package replay_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/yardstick"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/jsonreplay"
)

type (
	wideInput struct{ Axes [core.MaxInputBytes]uint8 }
	landSetup struct{ Bytes int }
	landState struct{ Cells []uint8 }
)

// land has the largest input, a state of any size and a trivial step, so that what is timed is the library.
var land = core.Must(core.NewGame(core.Info{Name: "land"},
	func(setup *landSetup, _ core.Opening) landState { return landState{make([]uint8, setup.Bytes)} },
	func(state *landState, _ *landSetup, frame *core.Frame[wideInput]) {
		for seat := range frame.Inputs {
			state.Cells[seat*len(state.Cells)/core.MaxSeats] += frame.Inputs[seat].Axes[0]
		}
	},
	func(*landState) bool { return false }))

// recordLand writes a journal in which a quarter of each seat's axes move on every tick.
func recordLand(b *testing.B, dst io.Writer, seats, stateBytes, ticks int) {
	spec, err := land.Spec(1, seats, landSetup{stateBytes})
	stopOn(b, err)
	match, err := land.Start(spec)
	stopOn(b, err)
	writer, err := replay.NewWriter(dst, match)
	stopOn(b, err)
	frame, random := match.NewFrame(), rand.New(rand.NewPCG(1, 2))
	frame.Marks = core.AllPresent(seats)
	for range ticks {
		for range len(frame.Inputs) / 4 {
			bits := random.Uint64()
			frame.Inputs[uint32(bits)%uint32(len(frame.Inputs))] += byte(bits>>61) - 4
		}
		stopOn(b, match.Step(&frame))
		stopOn(b, writer.Record(&frame, match))
	}
	stopOn(b, writer.Finish())
}

func stopOn(b *testing.B, err error) {
	if err != nil {
		b.Helper()
		b.Fatal(err)
	}
}

// BenchmarkLarge times each job on a whole match: ten minutes with a 1 MB state, and one with the largest frames.
func BenchmarkLarge(b *testing.B) {
	b.Run("1MB-state", func(b *testing.B) { benchmarkJobs(b, 2, 1<<20, 36_000) })
	b.Run("32-seats", func(b *testing.B) { benchmarkJobs(b, core.MaxSeats, 4<<10, 3600) })
}

func benchmarkJobs(b *testing.B, seats, stateBytes, ticks int) {
	var journal bytes.Buffer
	recordLand(b, &journal, seats, stateBytes, ticks)
	file, err := replay.Compact(journal.Bytes())
	stopOn(b, err)
	parsed, err := replay.Parse(file)
	stopOn(b, err)
	text, err := jsonreplay.Export(land.Rules, parsed)
	stopOn(b, err)
	newPlayer := func() *replay.Player {
		player, err := replay.NewPlayer(land.Rules, parsed)
		stopOn(b, err)
		return player
	}
	player, target := newPlayer(), parsed.Ticks
	stopOn(b, player.Seek(target))
	b.Logf("the journal has %d bytes, the compact file %d and the JSON %d", journal.Len(), len(file), len(text))

	run := func(name string, job func(b *testing.B) error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				stopOn(b, job(b))
			}
			yardstick.Report(b)
		})
	}
	run("record", func(b *testing.B) error { recordLand(b, io.Discard, seats, stateBytes, ticks); return nil })
	run("compact", func(*testing.B) error { return errorOf(replay.Compact(journal.Bytes())) })
	run("parse", func(*testing.B) error { return errorOf(replay.Parse(file)) })
	run("verify", func(*testing.B) error { return errorOf(replay.Verify(land.Rules, file, replay.Limits{})) })
	run("resume", func(*testing.B) error {
		return errorOf(replay.Resume(land.Rules, journal.Bytes()[:journal.Len()-1], io.Discard))
	})
	run("branch", func(*testing.B) error { return errorOf(player.Branch(io.Discard)) })
	run("seek", func(*testing.B) error {
		target = (target + parsed.Ticks*5/13) % parsed.Ticks
		return player.Seek(target)
	})
	run("diff", func(*testing.B) error { return errorOf(replay.Diff(newPlayer(), newPlayer())) })
	run("export", func(*testing.B) error { return errorOf(jsonreplay.Export(land.Rules, parsed)) })
	run("import", func(*testing.B) error { return errorOf(jsonreplay.Import(land.Rules, bytes.NewReader(text))) })
}

func errorOf[T any](_ T, err error) error { return err }
