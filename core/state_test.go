package core_test

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"
	"pgregory.net/rapid"

	"github.com/retick/retick/core"
)

type padded struct {
	Alive bool
	X     int64
	Tag   [3]uint8
	Y     int32
	Wide  [5]int64
	Last  uint16
}

type squad struct {
	Name  string
	Level uint8
	Units []padded
}

type world struct {
	Turn   uint16
	Rocks  [3]padded
	Squads []squad
	Paths  [2][]int16
	Done   bool
}

// reference writes a snapshot the slow and obvious way.
func reference(out []byte, value reflect.Value) []byte {
	switch value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() {
			out = reference(out, value.Field(i))
		}
	case reflect.String:
		out = append(binary.LittleEndian.AppendUint32(out, uint32(value.Len())), value.String()...)
	case reflect.Slice, reflect.Array:
		if value.Kind() == reflect.Slice {
			out = binary.LittleEndian.AppendUint32(out, uint32(value.Len()))
		}
		for i := range value.Len() {
			out = reference(out, value.Index(i))
		}
	default:
		out, _ = binary.Append(out, binary.LittleEndian, value.Interface())
	}
	return out
}

var worldGame = core.Must(define[none, world, none](1, world{}, nil))

func TestSnapshotChecksumAndCopyAgreeWithTheReference(t *testing.T) {
	match, restored, copied := start(t, worldGame.Rules, 1), start(t, worldGame.Rules, 1), start(t, worldGame.Rules, 1)
	worlds := rapid.Make[world]()
	for seed := range 300 {
		value := worlds.Example(seed)
		*worldGame.State(match) = value
		want := reference(nil, reflect.ValueOf(value))
		if err := restored.Restore(want, 5); err != nil {
			t.Fatal(err)
		}
		copied.CopyFrom(restored)
		for name, m := range map[string]*core.Match{"original": match, "restored": restored, "copied": copied} {
			if !bytes.Equal(m.AppendSnapshot(nil), want) || m.Checksum() != xxhash.Sum64(want) || m.Diff(match) != nil {
				t.Fatalf("seed %d: the %s state differs: %v", seed, name, m.Diff(match))
			}
		}
	}
}

func TestLongSlicesAndUnexportedFields(t *testing.T) {
	type cell struct {
		a uint8
		b uint32
	}
	cells := make([]cell, 1000)
	want := binary.LittleEndian.AppendUint32(nil, 1000)
	for i := range cells {
		cells[i] = cell{uint8(i), uint32(i) * 77777}
		want = binary.LittleEndian.AppendUint32(append(want, cells[i].a), cells[i].b)
	}
	game := core.Must(define[none, []cell, none](1, cells, nil))
	match := start(t, game.Rules, 1)
	if !bytes.Equal(match.AppendSnapshot(nil), want) {
		t.Fatal("wrong snapshot")
	}
	clear(*game.State(match))
	if err := match.Restore(want, 0); err != nil || !slices.Equal(*game.State(match), cells) {
		t.Fatalf("wrong state after a restore: %v", err)
	}
}

func TestACopySharesNothingAndNeverWritesThroughAnOldSlice(t *testing.T) {
	a := start(t, worldGame.Rules, 1)
	*worldGame.State(a) = world{Squads: []squad{{Units: []padded{{X: 1}}}}, Paths: [2][]int16{{1, 2}, {3}}}
	b := a.Clone()
	before := a.Checksum()
	state := worldGame.State(b)
	state.Squads[0].Units[0].X = 9
	state.Paths[0] = append(state.Paths[0], 7)
	if a.Checksum() != before || state.Paths[1][0] != 3 {
		t.Fatal("a write to the copy reached another slice")
	}
	constant := []int16{5, 5, 5}
	state.Paths[0] = constant
	b.CopyFrom(a)
	if !slices.Equal(constant, []int16{5, 5, 5}) || b.Checksum() != before {
		t.Fatalf("loading wrote into data that the state only pointed at: %v", constant)
	}
}

func TestARewindOfSlicesAllocatesNothingOnceWarm(t *testing.T) {
	game := core.Must(define[none](1, make([]padded, 10, 100), func(state *[]padded, _ *core.Frame[none]) {
		*state = append(*state, padded{})
	}))
	sealed := start(t, game.Rules, 1)
	predicted, frame := sealed.Clone(), sealed.NewFrame()
	allocations := testing.AllocsPerRun(10, func() {
		predicted.CopyFrom(sealed)
		for range 12 {
			_ = predicted.Step(&frame)
		}
		predicted.Checksum()
	})
	if allocations > 0 || len(*game.State(predicted)) != 22 {
		t.Errorf("%v allocations, %d elements", allocations, len(*game.State(predicted)))
	}
}

func TestDiffNamesEachFieldWithBothValues(t *testing.T) {
	a := start(t, worldGame.Rules, 1)
	*worldGame.State(a) = world{Squads: []squad{{Name: "red"}}}
	b := a.Clone()
	state := worldGame.State(b)
	state.Rocks[2].Wide[4], state.Squads[0].Name, state.Paths[1], state.Done = -41, "blue\n", []int16{0}, true
	want := []core.FieldDiff{
		{Path: "Rocks[2].Wide[4]", A: "0", B: "-41"},
		{Path: "Squads[0].Name", A: `"red"`, B: `"blue\n"`},
		{Path: "len(Paths[1])", A: "0", B: "1"},
		{Path: "Done", A: "false", B: "true"},
	}
	if got := a.Diff(b); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestOlderRevisionsLeaveOutLaterFields(t *testing.T) {
	type unit struct {
		X      uint8
		Shield uint16 `retick:"since=2"`
	}
	type state struct {
		Units [2]unit
		Log   []uint8 `retick:"since=2"`
		Turn  uint8
	}
	game := core.Must(define[none, state, none](2, state{Units: [2]unit{{1, 9}, {2, 9}}, Log: []uint8{9}, Turn: 3}, nil))
	old := start(t, game.Rules, 1)
	if got := old.AppendSnapshot(nil); !bytes.Equal(got, []byte{1, 2, 3}) {
		t.Fatalf("revision 1 has the snapshot %v", got)
	}
	if got := start(t, game.Rules, 2).AppendSnapshot(nil); !bytes.Equal(got, []byte{1, 9, 0, 2, 9, 0, 1, 0, 0, 0, 9, 3}) {
		t.Fatalf("revision 2 has the snapshot %v", got)
	}
	if err := old.Restore([]byte{4, 5, 6}, 0); err != nil || !reflect.DeepEqual(*game.State(old), state{Units: [2]unit{{X: 4}, {X: 5}}, Turn: 6}) {
		t.Fatalf("restored %+v, %v", game.State(old), err)
	}
}

func FuzzRestore(f *testing.F) {
	for seed := range 4 {
		snapshot := reference(nil, reflect.ValueOf(rapid.Make[world]().Example(seed)))
		f.Add(snapshot)
		f.Add(snapshot[:len(snapshot)-1])
		f.Add(append(snapshot[:len(snapshot)-1:len(snapshot)-1], 2))
	}
	f.Add(append(make([]byte, 2+3*58), bytes.Repeat([]byte{0xff}, 20)...))
	f.Fuzz(func(t *testing.T, snapshot []byte) {
		match := start(t, worldGame.Rules, 1)
		want := match.AppendSnapshot(nil)
		if match.Restore(snapshot, 1) == nil {
			want = snapshot
		}
		if got := reference(nil, reflect.ValueOf(*worldGame.State(match))); !bytes.Equal(got, want) {
			t.Fatal("a snapshot must be adopted whole or not at all")
		}
	})
}
