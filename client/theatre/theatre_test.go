package theatre_test

import (
	"slices"
	"testing"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

var game = clienttest.Game

// Seeking, speeds and bad files are tested on whole races, in client/racing/scene.
func opened(t *testing.T) *theatre.Theatre {
	match := clienttest.Start(3)
	file, err := replay.Record(match, func(frame *core.PackedFrame) error {
		match.SetInput(frame, 1, game.Pack(clienttest.Input{Walk: 2}))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	show, err := theatre.Open(game.Rules, file, func(event core.Event) string {
		return map[core.EventKind]string{clienttest.Milestone: "milestone"}[event.Kind]
	})
	if err != nil {
		t.Fatal(err)
	}
	for show.Paused = true; !show.Checked(); {
		show.Advance(0)
	}
	return show
}

func TestTheGameSuppliesItsHighlights(t *testing.T) {
	show := opened(t)
	want := []theatre.Mark{{Kind: "milestone", Tick: 49, Subject: 1}, {Kind: "milestone", Tick: 99, Subject: 1}, {Kind: "milestone", Tick: 149, Subject: 1}}
	if !slices.Equal(show.Marks(), want) || show.FirstSeat() != 1 {
		t.Errorf("the marks are %v, and the first seat %d", show.Marks(), show.FirstSeat())
	}
}

func TestTheInspectorShowsWhatTheLastTickChanged(t *testing.T) {
	show := opened(t)
	for tick, want := range map[core.Tick][]theatre.Field{
		0:  nil,
		2:  {{Path: "TicksLeft", Value: "178", Was: "179"}, {Path: "Walked[0]", Value: "-2", Was: "-1"}, {Path: "Walked[1]", Value: "4", Was: "2"}, {Path: "Trail[1]", Value: "-1", Was: ""}},
		61: {{Path: "Trail[59]", Value: "", Was: "-59"}},
	} {
		show.Seek(tick)
		fields := show.Inspect()
		if !slices.Contains(fields, theatre.Field{Path: "Letters", Value: "0", Was: "0"}) {
			t.Errorf("at tick %d a field that stands still is missing from %v", tick, fields)
		}
		changed := slices.DeleteFunc(fields, func(f theatre.Field) bool { return !f.Changed() })
		if want == nil && len(changed) > 0 || slices.ContainsFunc(want, func(f theatre.Field) bool { return !slices.Contains(changed, f) }) {
			t.Errorf("tick %d changed %v, want %v among them", tick, changed, want)
		}
	}
}
