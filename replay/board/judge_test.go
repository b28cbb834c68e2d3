package board_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/internal/testgame"
)

const finishTick, endTick = 100, 130

func newBoard(t testing.TB) board.Board {
	spec, err := testgame.Game.Spec(7, 2, testgame.Setup{EndTick: endTick})
	testgame.Must(t, err)
	return board.Board{
		Spec:          spec,
		AcceptCommand: func(command []byte) bool { return string(command) == "horn" },
		Score: func(m *core.Match) (int64, bool) {
			return int64(testgame.Game.State(m).Mix % 1000), m.Tick() >= finishTick
		},
	}
}

// play records a run in the first seat. change may alter each frame.
func play(t testing.TB, rules *core.Rules, spec core.Spec, change func(core.Tick, *core.PackedFrame) error) []byte {
	match, err := rules.Start(spec)
	testgame.Must(t, err)
	file, err := replay.Record(match, func(frame *core.PackedFrame) error {
		frame.Marks, frame.Commands, frame.Inputs[0] = core.AllPresent(1), nil, byte(match.Tick())
		if change == nil {
			return nil
		}
		return change(match.Tick(), frame)
	})
	testgame.Must(t, err)
	return file
}

func judge(t testing.TB, b board.Board, file []byte) (board.Run, error) {
	sent, err := replay.Parse(file)
	testgame.Must(t, err)
	return b.Judge(testgame.Game.Rules, sent, board.Judging{Name: "Ada", Build: "today"})
}

func at(when core.Tick, change func(*core.PackedFrame)) func(core.Tick, *core.PackedFrame) error {
	return func(tick core.Tick, frame *core.PackedFrame) error {
		if tick == when {
			change(frame)
		}
		return nil
	}
}

func endAt(when core.Tick) func(core.Tick, *core.PackedFrame) error {
	return func(tick core.Tick, _ *core.PackedFrame) error {
		if tick == when {
			return io.EOF
		}
		return nil
	}
}

func away(frame *core.PackedFrame) { frame.Marks, frame.Inputs[0] = core.Marks{Away: 1}, 0 }

func command(text string) func(*core.PackedFrame) {
	return func(frame *core.PackedFrame) { frame.Commands = []core.Command{{Data: []byte(text)}} }
}

func TestARunIsScoredAtItsFinishAndRecordedAnew(t *testing.T) {
	b := newBoard(t)
	spec := b.Spec
	spec.Names = []string{"Somebody else", "and an advertisement"}
	run, err := judge(t, b, play(t, testgame.Game.Rules, spec, nil))
	testgame.Must(t, err)
	summary, err := replay.Verify(testgame.Game.Rules, run.Replay, replay.Limits{})
	testgame.Must(t, err)
	if !slices.Equal(summary.Spec.Names, []string{"Ada"}) || summary.Spec.Build != "today" || summary.Ticks != endTick {
		t.Errorf("the new replay has %d ticks and %+v", summary.Ticks, summary.Spec)
	}
	short, err := replay.Verify(testgame.Game.Rules, play(t, testgame.Game.Rules, spec, endAt(finishTick)), replay.Limits{})
	testgame.Must(t, err)
	if want, _ := b.Score(short.Match); run.Score != want {
		t.Errorf("the score is %d, and was %d at the finish", run.Score, want)
	}

	for name, c := range map[string]struct {
		change func(core.Tick, *core.PackedFrame) error
		same   bool
	}{
		"cut at the finish":              {endAt(finishTick), true},
		"away after the finish":          {at(finishTick, away), true},
		"other inputs after the finish":  {at(finishTick+1, func(f *core.PackedFrame) { f.Inputs[1] = 9 }), true},
		"other inputs before the finish": {at(finishTick-1, func(f *core.PackedFrame) { f.Inputs[1] = 9 }), false},
		"a command":                      {at(5, command("horn")), false},
	} {
		other, err := judge(t, b, play(t, testgame.Game.Rules, b.Spec, c.change))
		if err != nil || (other.Inputs == run.Inputs) != c.same {
			t.Errorf("%s: the same inputs is %v, with error %v", name, other.Inputs == run.Inputs, err)
		}
	}
}

func TestARunThatIsNotOnePlayersOwnIsRefused(t *testing.T) {
	b := newBoard(t)
	for want, change := range map[string]func(core.Tick, *core.PackedFrame) error{
		"not at the controls at tick 0":  at(0, func(f *core.PackedFrame) { f.Marks = core.Marks{} }),
		"not at the controls at tick 99": at(finishTick-1, away),
		"a second player":                at(40, func(f *core.PackedFrame) { f.Marks = core.AllPresent(2) }),
		"a command at tick 3 ":           at(3, command("take over")),
		"a command at tick 120 ":         at(120, command("take over")),
		"ends before the finish":         endAt(finishTick - 1),
	} {
		if _, err := judge(t, b, play(t, testgame.Game.Rules, b.Spec, change)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	b.AcceptCommand = nil
	if _, err := judge(t, b, play(t, testgame.Game.Rules, b.Spec, at(5, command("horn")))); err == nil {
		t.Error("a board that names no commands took one")
	}
}

func TestARunOfAnotherMatchIsRefused(t *testing.T) {
	b := newBoard(t)
	longer, err := testgame.Game.Spec(7, 2, testgame.Setup{EndTick: endTick + 1})
	testgame.Must(t, err)
	for _, c := range []struct {
		want   string
		change func(*core.Spec)
	}{
		{"seed", func(s *core.Spec) { s.Seed++ }},
		{"speed", func(s *core.Spec) { s.Speed = 50 }},
		{"seats", func(s *core.Spec) { s.Seats = 1 }},
		{"setup", func(s *core.Spec) { s.Setup = longer.Setup }},
		{"setup", func(s *core.Spec) { s.Assets = core.Assets{[]byte("a shorter track")} }},
	} {
		spec := b.Spec
		c.change(&spec)
		if _, err := judge(t, b, play(t, testgame.Game.Rules, spec, nil)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}

	kinder := testgame.New(func(s *testgame.State, tick core.Tick) { s.Mix += uint64(tick / 90) })
	if _, err := judge(t, b, play(t, kinder.Rules, b.Spec, nil)); err == nil || !strings.Contains(err.Error(), "do not rerun") {
		t.Errorf("a run under other rules: %v", err)
	}
	file := play(t, testgame.Game.Rules, b.Spec, nil)
	if _, err := judge(t, b, file[:len(file)-3]); !errors.Is(err, replay.ErrCutShort) {
		t.Errorf("a file that is cut short: %v", err)
	}
	b.SameSetup = func(setup []byte) bool { return string(setup) == string(longer.Setup) }
	if _, err := judge(t, b, play(t, testgame.Game.Rules, longer, nil)); err != nil {
		t.Errorf("a setup that the board allows: %v", err)
	}
	b.Spec.Revision++
	if _, err := judge(t, b, file); err == nil || !strings.Contains(err.Error(), "revision") {
		t.Errorf("a run of an older revision: %v", err)
	}
}
