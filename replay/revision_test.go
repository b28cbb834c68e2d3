package replay_test

import (
	"errors"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/internal/testgame"
)

// The same game as it was released, and after it gained wind, a jump button and a pick.
type (
	firstSetup struct{ Speed int32 }
	firstInput struct{ Move int8 }
	firstState struct{ X int32 }

	secondSetup struct {
		Speed int32
		Storm bool
	}
	secondInput struct {
		Move int8
		Jump bool `retick:"since=2"`
	}
	secondState struct {
		Wind     core.Rand `retick:"since=2"`
		Position int32
	}
)

var first = core.Must(core.NewGame(core.Info{Name: "walk"},
	func(*firstSetup, core.Opening) firstState { return firstState{} },
	func(s *firstState, setup *firstSetup, f *core.Frame[firstInput]) {
		s.X += setup.Speed * int32(f.Inputs[0].Move)
	},
	func(*firstState) bool { return false }))

var second = core.Must(core.NewGame(core.Info{Name: "walk", Revision: 2},
	func(_ *secondSetup, o core.Opening) secondState { return secondState{Wind: core.NewRand(o.Seed, 1)} },
	func(s *secondState, setup *secondSetup, f *core.Frame[secondInput]) {
		s.Position += setup.Speed * int32(f.Inputs[0].Move)
		if f.Revision >= 2 && !f.Inputs[0].Jump {
			s.Position += s.Wind.Between(-5, 5)
		}
	},
	func(*secondState) bool { return false }))

func TestRevisionOneStillVerifiesUnderRevisionTwo(t *testing.T) {
	walk := func(rules *core.Rules, setup any) ([]byte, *core.Match) {
		spec, err := rules.NewSpec(3, 1, setup)
		must(t, err)
		match, err := rules.Start(spec)
		must(t, err)
		return testgame.Record(t, match, 200, func(tick core.Tick, frame *core.PackedFrame) {
			match.SetInput(frame, 0, core.PackedInput{byte(tick % 7)})
		}), match
	}
	old, oldMatch := walk(first.Rules, firstSetup{Speed: 2})
	current, currentMatch := walk(second.Rules, secondSetup{Speed: 2})
	if first.State(oldMatch).X == second.State(currentMatch).Position {
		t.Fatal("the new mechanic changes nothing, so this test would prove nothing")
	}
	for _, data := range [][]byte{old, current} {
		_, err := replay.Verify(second.Rules, data, replay.Limits{})
		must(t, err)
	}
	if _, err := replay.Verify(first.Rules, current, replay.Limits{}); !errors.Is(err, core.ErrNeedsNewerVersion) {
		t.Errorf("an old build with a new replay: %v", err)
	}
	if err := verify(old); !errors.Is(err, core.ErrOtherGame) {
		t.Errorf("another game's replay: %v", err)
	}
}
