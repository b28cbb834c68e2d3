package rollback_test

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/testdata/testgame"
)

// TestASetbackDoesNotRepeatAMilestone has seat 1 brake just short of a line that seat 0 has already seen it cross.
func TestASetbackDoesNotRepeatAMilestone(t *testing.T) {
	const line, brakeAt = 120, 118
	type statuses = []rollback.EventStatus
	for name, c := range map[string]struct {
		milestone  bool
		brakeTicks core.Tick
		want       statuses
	}{
		"a milestone":             {true, 120, statuses{rollback.Predicted, rollback.Confirmed}},
		"a milestone never met":   {true, 1 << 20, statuses{rollback.Predicted, rollback.Cancelled}},
		"another, moved a little": {false, 10, statuses{rollback.Predicted, rollback.Confirmed}},
		"another, moved far":      {false, 120, statuses{rollback.Predicted, rollback.Cancelled, rollback.Predicted, rollback.Confirmed}},
	} {
		walk := core.Must(core.NewGame(core.Info{Name: "walk"},
			func(*testgame.Setup, core.Opening) int32 { return 0 },
			func(place *int32, _ *testgame.Setup, frame *core.Frame[testgame.Input]) {
				if frame.Inputs[1].Brake == 0 {
					if *place++; *place == line {
						frame.Emit(core.Event{Milestone: c.milestone})
					}
				}
			},
			func(*int32) bool { return false }))
		tb := newTableOf(t, walk.Rules, must(walk.Spec(1, 2, testgame.Setup{})), rollback.HostOptions{Players: 3})
		watcher := tb.join(ordinary, 0)
		tb.join(ordinary, 1).input = func(at core.Tick, _ int) core.PackedInput {
			if at >= brakeAt && at < brakeAt+c.brakeTicks {
				return walk.Pack(testgame.Input{Brake: 1})
			}
			return core.PackedInput{}
		}
		tb.run(15 * time.Second)
		var got statuses
		for _, event := range watcher.events {
			got = append(got, event.Status)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s was %v, not %v", name, got, c.want)
		}
	}
}

func TestHealingADesyncRepeatsNoEvent(t *testing.T) {
	tb := fullTable(t, 1, rollback.Rollback, ordinary)
	m := tb.members[0]
	m.hold(&testgame.Input{Steer: 127})
	tb.run(1500 * ms)
	game.State(m.Session.Sealed()).Hash++
	tb.run(2 * time.Second)
	told := map[rollback.Event]bool{}
	for _, event := range m.events {
		if told[event] {
			t.Fatalf("%+v was reported twice", event)
		}
		told[event] = true
	}
	if len(m.desyncs) != 1 || len(told) < 300 {
		t.Errorf("there were %d desyncs and %d reports", len(m.desyncs), len(told))
	}
}
