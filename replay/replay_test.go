package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/internal/testgame"
)

var (
	rules = testgame.Game.Rules
	must  = testgame.Must
)

func record(t testing.TB, seats int, ticks core.Tick) []byte {
	t.Helper()
	return testgame.Record(t, testgame.Start(t, seats, testgame.Setup{}), ticks, testgame.Random(uint64(ticks)))
}

func compact(t testing.TB, journal []byte) []byte {
	t.Helper()
	data, err := replay.Compact(journal)
	must(t, err)
	return data
}

func play(t testing.TB, rules *core.Rules, data []byte) *replay.Player {
	t.Helper()
	parsed, err := replay.Parse(data)
	must(t, err)
	player, err := replay.NewPlayer(rules, parsed)
	must(t, err)
	return player
}

func verify(data []byte) error {
	_, err := replay.Verify(rules, data, replay.Limits{})
	return err
}

func TestEveryFrameComesBack(t *testing.T) {
	for _, c := range []struct {
		seats int
		ticks core.Tick
	}{{1, 0}, {1, 1}, {2, 59}, {2, 60}, {8, 61}, {3, 20_000}, {32, 9_000}} {
		match := testgame.Start(t, c.seats, testgame.Setup{})
		journal := testgame.Record(t, match, c.ticks, testgame.Random(5))
		for _, data := range [][]byte{journal, compact(t, journal)} {
			summary, err := replay.Verify(rules, data, replay.Limits{})
			must(t, err)
			if summary.LastChecksum() != (core.Checksum{Tick: c.ticks, Sum: match.Checksum()}) ||
				!slices.Equal(summary.Spec.Names, match.Spec().Names) || string(summary.Spec.Assets[0]) != "an asset" {
				t.Fatalf("%+v: came back as %+v", c, summary.Header)
			}
			want, drive, frames := match.NewFrame(), testgame.Random(5), summary.Frames()
			for tick := range c.ticks {
				drive(tick, &want)
				if got, err := frames.At(tick); err != nil || !got.Equal(&want) {
					t.Fatalf("%+v: frame %d is %v, want %v (%v)", c, tick, got, want, err)
				}
			}
		}
	}
}

func TestAFloodOfCommandsSplitsChunks(t *testing.T) {
	flood := slices.Repeat([]core.Command{{Data: make([]byte, core.MaxCommandBytes)}}, 200)
	journal := testgame.Record(t, testgame.Start(t, 1, testgame.Setup{}), 70, func(_ core.Tick, frame *core.PackedFrame) {
		frame.Commands = flood
	})
	must(t, verify(compact(t, journal)))
}

func TestFlippingAnyBitIsCaught(t *testing.T) {
	journal := record(t, 3, 150)
	for _, data := range [][]byte{journal, compact(t, journal)} {
		for bit := range 8 * len(data) {
			data[bit/8] ^= 1 << (bit % 8)
			if err := verify(data); !errors.Is(err, replay.ErrDamaged) && !errors.Is(err, replay.ErrNotReplay) {
				t.Fatalf("bit %d: %v", bit, err)
			}
			data[bit/8] ^= 1 << (bit % 8)
		}
		must(t, verify(data))
		if err := verify(append(data, 0)); !errors.Is(err, replay.ErrDamaged) {
			t.Fatalf("a byte more: %v", err)
		}
	}
}

func TestCuttingAnywhereIsCaughtAndTheWholePartPlays(t *testing.T) {
	journal := record(t, 3, 150)
	for _, c := range []struct {
		data []byte
		want []core.Tick
	}{{journal, []core.Tick{0, 60, 120, 150}}, {compact(t, journal), []core.Tick{0, 150}}} {
		var reached []core.Tick
		for size := range len(c.data) {
			summary, err := replay.Verify(rules, c.data[:size], replay.Limits{})
			if !errors.Is(err, replay.ErrCutShort) {
				t.Fatalf("cut to %d bytes: %v", size, err)
			}
			if summary.Match != nil {
				reached = append(reached, summary.Match.Tick())
			}
		}
		if reached = slices.Compact(reached); !slices.Equal(reached, c.want) {
			t.Errorf("the cut files played to %v", reached)
		}
	}
	if err := verify(compact(t, journal[:len(journal)-1])); !errors.Is(err, replay.ErrCutShort) {
		t.Errorf("compacting a cut file: %v", err)
	}
}

func TestOtherRulesAreAMismatchAtTheNextChecksum(t *testing.T) {
	changed := testgame.New(func(state *testgame.State, tick core.Tick) {
		if tick == 130 {
			state.Mix++
		}
	})
	for ticks, want := range map[core.Tick]core.Tick{500: 180, 140: 140} {
		_, err := replay.Verify(changed.Rules, record(t, 2, ticks), replay.Limits{})
		if mismatch, ok := errors.AsType[*replay.MismatchError](err); !ok || mismatch.Tick != want {
			t.Errorf("got %v, want a mismatch at %d", err, want)
		}
	}
}

func TestLimitsBoundTheWork(t *testing.T) {
	data := record(t, 2, 2000)
	if summary, err := replay.Verify(rules, data, replay.Limits{MaxTicks: 1999}); !errors.Is(err, replay.ErrTooLarge) || summary.Match != nil {
		t.Errorf("got %v", err)
	}
	enough := errors.New("enough")
	summary, err := replay.Verify(rules, data, replay.Limits{Progress: func(_, _ core.Tick) error { return enough }})
	if !errors.Is(err, enough) || summary.Match.Tick() >= 2000 {
		t.Errorf("got %v at tick %d", err, summary.Match.Tick())
	}
}

func TestRecordingAllocatesNothingOnceWarm(t *testing.T) {
	match := testgame.Start(t, 8, testgame.Setup{})
	file := bytes.NewBuffer(make([]byte, 0, 1<<20))
	writer, err := replay.NewWriter(file, match)
	must(t, err)
	frame := match.NewFrame()
	allocations := testing.AllocsPerRun(5, func() {
		for range 120 {
			match.SetInput(&frame, 0, core.PackedInput{byte(match.Tick())})
			must(t, match.Step(&frame))
			must(t, writer.Record(&frame, match))
		}
	})
	written, err := replay.Parse(file.Bytes())
	must(t, err)
	if allocations > 0 || written.Ticks != 720 {
		t.Errorf("%v allocations, %d ticks written", allocations, written.Ticks)
	}
}

func TestTheWriterRefusesWhatCouldNotBeReadBack(t *testing.T) {
	for want, spoil := range map[string]testgame.Driver{
		"not present":  func(_ core.Tick, f *core.PackedFrame) { f.Inputs[0] = 1 },
		"marks a seat": func(_ core.Tick, f *core.PackedFrame) { f.Marks.Set(2, core.Away) },
		"255 commands": func(_ core.Tick, f *core.PackedFrame) { f.Commands = make([]core.Command, 256) },
		"a command":    func(_ core.Tick, f *core.PackedFrame) { f.Commands = []core.Command{{Seat: 2}} },
	} {
		match := testgame.Start(t, 2, testgame.Setup{})
		writer, err := replay.NewWriter(new(bytes.Buffer), match)
		must(t, err)
		frame := match.NewFrame()
		spoil(0, &frame)
		must(t, match.Step(&frame))
		if err := writer.Record(&frame, match); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestResumeDropsATornEndAndGoesOn(t *testing.T) {
	whole := record(t, 3, 200)
	for size := len(whole) / 2; size < len(whole); size += 7 {
		// After a power cut a file can end in zeros as well as short.
		for _, tail := range [][]byte{nil, make([]byte, 4096)} {
			journal := append(whole[:size:size], tail...)
			var rest bytes.Buffer
			resumed, err := replay.Resume(rules, journal, &rest)
			must(t, err)
			testgame.Play(t, resumed.Match, resumed.Writer, 300, testgame.Random(9))
			must(t, resumed.Writer.Finish())
			must(t, verify(append(journal[:resumed.WholeBytes:resumed.WholeBytes], rest.Bytes()...)))
		}
	}
	if resumed, err := replay.Resume(rules, whole, nil); err != nil || !resumed.Complete || resumed.Writer != nil {
		t.Errorf("a finished journal: %v", err)
	}
	whole[len(whole)/2] ^= 1
	if _, err := replay.Resume(rules, whole, nil); !errors.Is(err, replay.ErrDamaged) {
		t.Errorf("damage in the middle is no torn end, yet: %v", err)
	}
}

func TestTheWriterStopsAtTheLargestFileThatCanBeRead(t *testing.T) {
	var file bytes.Buffer
	match := testgame.Start(t, 1, testgame.Setup{})
	writer, err := replay.NewWriter(&file, match)
	must(t, err)
	header := file.Len()
	writer.SetSize(replay.MaxFileBytes - 1)
	testgame.Play(t, match, writer, 10, testgame.Random(1))
	if err := writer.Finish(); !errors.Is(err, replay.ErrTooLarge) || file.Len() != header {
		t.Errorf("got %v, and %d more bytes", err, file.Len()-header)
	}
}

func TestATickCannotAskForAMillionCommands(t *testing.T) {
	const commands, emptyGroups = 1 << 20, 9 + 4*2
	sections := replay.Sections(record(t, 1, 1))
	body := append(binary.AppendUvarint(nil, commands), make([]byte, 3*commands+emptyGroups)...)
	chunk := append(binary.AppendUvarint([]byte{0, 1}, uint64(len(body))), body...)
	parsed, err := replay.Parse(replay.Assemble(sections[0], chunk, sections[2]))
	must(t, err)
	allocations := testing.AllocsPerRun(1, func() { _, err = parsed.Frames().At(0) })
	if !errors.Is(err, replay.ErrDamaged) || allocations > 20 {
		t.Errorf("got %v, after %v allocations", err, allocations)
	}
}

func TestFramesAfterTheEndAreNotVerified(t *testing.T) {
	for ticks, want := range map[core.Tick]error{70: nil, 71: replay.ErrDamaged} {
		file := testgame.Record(t, testgame.Start(t, 1, testgame.Setup{EndTick: 70}), ticks, testgame.Random(1))
		if err := verify(file); !errors.Is(err, want) {
			t.Errorf("%d ticks of a match of 70: got %v", ticks, err)
		}
	}
}
