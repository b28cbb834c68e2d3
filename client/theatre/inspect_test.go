package theatre_test

import (
	"slices"
	"testing"

	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

func TestInspectPairsFieldsAcrossSlicesThatGrowAndShrink(t *testing.T) {
	type state struct {
		From, To []uint8
		Moves    uint8
	}
	mover := core.Must(core.NewGame(core.Info{Name: "mover"},
		func(*struct{}, core.Opening) state { return state{From: []uint8{7}} },
		func(s *state, _ *struct{}, _ *core.Frame[struct{ Idle bool }]) { *s = state{To: []uint8{7}, Moves: 1} },
		func(s *state) bool { return s.Moves > 0 }))
	spec, _ := mover.Spec(1, 1, struct{}{})
	match, err := mover.Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	file, _ := replay.Record(match, func(*core.PackedFrame) error { return nil })
	show, err := theatre.Open(mover.Rules, file, nil)
	if err != nil {
		t.Fatal(err)
	}
	for show.Seek(1); show.Match.Tick() < 1; {
		show.Advance(0)
	}
	want := []theatre.Field{
		{Path: "len(From)", Value: "0", Was: "1"},
		{Path: "len(To)", Value: "1", Was: "0"},
		{Path: "To[0]", Value: "7"},
		{Path: "Moves", Value: "1", Was: "0"},
		{Path: "From[0]", Was: "7"},
	}
	if got := show.Inspect(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
