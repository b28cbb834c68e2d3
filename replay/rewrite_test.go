package replay_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/internal/testgame"
)

// A game as it was released, and after its state lost a field and its setup had some renamed and removed.
type (
	oldCrate struct{ Weight int32 }
	oldSetup struct {
		Speed  int32
		Fog    bool
		Crates []oldCrate
	}
	oldState struct{ Steps, X int32 }

	newCrate struct {
		Mass int32 `retick:"was=Weight"`
	}
	newSetup struct {
		Pace   int32    `retick:"was=Haste,was=Speed"`
		_      struct{} `retick:"was=Fog"`
		Crates []newCrate
	}
	newState struct {
		Steps int32 `retick:"until=1"`
		X     int32
	}
)

var released = core.Must(core.NewGame(core.Info{Name: "walk"},
	func(s *oldSetup, _ core.Opening) oldState { return oldState{X: s.Crates[0].Weight} },
	func(s *oldState, setup *oldSetup, f *core.Frame[firstInput]) {
		s.Steps, s.X = s.Steps+1, s.X+setup.Speed*int32(f.Inputs[0].Move)
	},
	func(*oldState) bool { return false }))

func recordWalk(t *testing.T, rules *core.Rules, setup any, ticks core.Tick) []byte {
	spec, err := rules.NewSpec(3, 1, setup)
	must(t, err)
	match, err := rules.Start(spec)
	must(t, err)
	return testgame.Record(t, match, ticks, func(tick core.Tick, frame *core.PackedFrame) {
		match.SetInput(frame, 0, core.PackedInput{byte(tick%7) - 4})
	})
}

func TestFieldsCanBeRemovedAndRenamed(t *testing.T) {
	bent := core.Must(core.NewGame(core.Info{Name: "walk", Revision: 2},
		func(s *newSetup, _ core.Opening) newState { return newState{X: s.Crates[0].Mass} },
		func(s *newState, setup *newSetup, f *core.Frame[firstInput]) {
			s.Steps, s.X = s.Steps+1, s.X+setup.Pace*int32(f.Inputs[0].Move)
		},
		func(*newState) bool { return false }))
	old := recordWalk(t, released.Rules, oldSetup{Speed: 2, Fog: true, Crates: []oldCrate{{7}}}, 200)
	current := recordWalk(t, bent.Rules, newSetup{Pace: 2, Crates: []newCrate{{7}}}, 200)
	for data, snapshotBytes := range map[string]int{string(old): 8, string(current): 4} {
		summary, err := replay.Verify(bent.Rules, []byte(data), replay.Limits{})
		must(t, err)
		if size := len(summary.Match.AppendSnapshot(nil)); size != snapshotBytes {
			t.Errorf("revision %d has a snapshot of %d bytes", summary.Spec.Revision, size)
		}
	}
	// The second game of the other test has lost Fog with no tag.
	_, err := replay.Verify(second.Rules, old, replay.Limits{})
	if err == nil || errors.Is(err, core.ErrNeedsNewerVersion) || !strings.Contains(err.Error(), "was=NAME") {
		t.Errorf("an old replay with a field that has gone: %v", err)
	}
}

func TestRerecordingCarriesInputsByName(t *testing.T) {
	type wideInput struct {
		Jump bool
		Move int32
	}
	changed := core.Must(core.NewGame(core.Info{Name: "walk", TickRate: 30},
		func(*firstSetup, core.Opening) firstState { return firstState{} },
		func(s *firstState, setup *firstSetup, f *core.Frame[wideInput]) {
			if !f.Inputs[0].Jump {
				s.X += 10 * setup.Speed * f.Inputs[0].Move
			}
		},
		func(*firstState) bool { return false }))
	old, err := replay.Verify(first.Rules, recordWalk(t, first.Rules, firstSetup{Speed: 2}, 200), replay.Limits{})
	must(t, err)
	data, err := replay.Rerecord(changed.Rules, old.Replay, "b2")
	must(t, err)
	renewed, err := replay.Verify(changed.Rules, data, replay.Limits{})
	must(t, err)
	was, is := first.State(old.Match).X, changed.State(renewed.Match).X
	if was >= 0 || is != 10*was || renewed.Ticks != 200 || renewed.Spec.Build != "b2" {
		t.Errorf("X was %d and is %d, after %d ticks of build %q", was, is, renewed.Ticks, renewed.Spec.Build)
	}
}

func TestAJournalIsRenamedAndConcludedWithoutItsRules(t *testing.T) {
	whole := recordWalk(t, first.Rules, firstSetup{Speed: 2}, 200)
	torn, err := replay.WithBuild(whole[:len(whole)-3], "b2")
	must(t, err)
	data, parsed, err := replay.Conclude(torn)
	must(t, err)
	if _, err := replay.Verify(first.Rules, data, replay.Limits{}); err != nil || parsed.Ticks != 180 || parsed.Spec.Build != "b2" {
		t.Errorf("%d ticks of build %q: %v", parsed.Ticks, parsed.Spec.Build, err)
	}
	if again, _, err := replay.Conclude(whole); err != nil || !bytes.Equal(again, whole) {
		t.Errorf("a finished replay was changed: %v", err)
	}
	forged, err := replay.WithBuild(whole, "../x")
	must(t, err)
	if _, err := replay.Parse(forged); !errors.Is(err, replay.ErrDamaged) {
		t.Errorf("a build's name that is a path: %v", err)
	}
}
