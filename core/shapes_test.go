package core_test

import (
	"bytes"
	"reflect"
	"runtime"
	"testing"

	"github.com/retick/retick/core"
)

// survives checks that a state comes through a snapshot, a copy and a collection, with nothing left to hold it but
// the match.
func survives[State any](t *testing.T, first State) {
	t.Helper()
	game := core.Must(define[none, State, none](1, first, func(*State, *core.Frame[none]) {}))
	want := reference(nil, reflect.ValueOf(first))
	match := start(t, game.Rules, 1)
	if err := match.Restore(bytes.Clone(want), 0); err != nil {
		t.Fatalf("%T: %v", first, err)
	}
	match = match.Clone()
	runtime.GC()
	step(t, match)
	if got := match.AppendSnapshot(nil); !bytes.Equal(got, want) || len(match.Diff(start(t, game.Rules, 1))) > 0 {
		t.Errorf("%T gave %x, not %x", first, got, want)
	}
}

func TestStatesWithPartsOfNoSize(t *testing.T) {
	type gaps struct {
		Before none
		A      uint8
		Never  [0]int64
		B      uint16
		After  [4]none
	}
	type hollow struct {
		Never [0][]int32
		Gaps  []gaps
		Names [0]string
	}
	survives(t, none{})
	survives(t, [0][]int8{})
	survives(t, [3]gaps{{A: 1, B: 0x0203}, {}, {B: 4}})
	survives(t, []hollow{{Gaps: []gaps{{A: 5, B: 6}}}, {}})
	survives(t, [][]string{nil, {"", "a"}, {}})
}
