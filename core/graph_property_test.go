package core_test

import (
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/core"
)

var graphSeeds = flag.Uint64("graphs", 100, "how many graphs the property tests generate")

// observer reads a graph by plain reflection, and shares no code with the schema. It writes down each value, and for
// each piece of memory whether it has met it before, so two graphs give the same text only if they have one shape.
type observer struct {
	text strings.Builder
	seen map[spot]int
	// held has the addresses that a write could change.
	held map[uintptr]bool
}

type spot struct {
	address uintptr
	size    uintptr
	kind    reflect.Kind
}

func observe(match *core.Match) *observer {
	o := &observer{seen: map[spot]int{}, held: map[uintptr]bool{}}
	o.value(reflect.ValueOf(jungleGame.State(match)))
	return o
}

func (o *observer) again(at spot) bool {
	number, met := o.seen[at]
	if met {
		fmt.Fprintf(&o.text, "@%d ", number)
	} else {
		o.seen[at], o.held[at.address] = len(o.seen), true
	}
	return met
}

func (o *observer) value(v reflect.Value) {
	if v.CanAddr() {
		if v.Type().Size() == 0 || o.again(spot{v.UnsafeAddr(), v.Type().Size(), v.Kind()}) {
			return
		}
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[big.Int]():
		fmt.Fprint(&o.text, v.Addr().Interface(), " ")
	case v.Type() == reflect.TypeFor[*species](), kind == reflect.Func:
		fmt.Fprint(&o.text, v.UnsafePointer(), " ")
	case kind == reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).Name != "cache" {
				o.value(v.Field(i))
			}
		}
	case kind >= reflect.Interface && kind <= reflect.Slice && v.IsNil():
		o.text.WriteString("nil ")
	case kind == reflect.Pointer || kind == reflect.Interface:
		fmt.Fprint(&o.text, v.Elem().Type(), " ")
		o.value(v.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		fmt.Fprint(&o.text, v.Len(), ": ")
		for i := range v.Len() {
			o.value(v.Index(i))
		}
	case kind == reflect.Map:
		o.entries(v)
	default:
		fmt.Fprintf(&o.text, "%#v ", v)
	}
}

func (o *observer) entries(v reflect.Value) {
	if o.again(spot{v.Pointer(), 0, reflect.Map}) {
		return
	}
	name := func(key reflect.Value) string {
		if b, isBeast := key.Interface().(*beast); isBeast {
			return fmt.Sprint("beast ", o.seen[spot{reflect.ValueOf(b).Pointer(), reflect.TypeFor[beast]().Size(), reflect.Struct}])
		}
		return fmt.Sprintf("%T %#v", key.Interface(), key.Interface())
	}
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(name(a), name(b)) })
	for _, key := range keys {
		o.text.WriteString(name(key))
		o.value(v.MapIndex(key))
	}
}

// alike holds a match to the original, by the observer and by all that the schema derives.
func alike(t *testing.T, what string, original, other *core.Match) {
	t.Helper()
	want, got := observe(original), observe(other)
	if want.text.String() != got.text.String() {
		t.Fatalf("%s differs from the original: %v", what, original.Diff(other))
	}
	for address := range got.held {
		if want.held[address] {
			t.Fatalf("%s shares memory with the original", what)
		}
	}
	snapshot := original.AppendSnapshot(nil)
	if !bytes.Equal(other.AppendSnapshot(nil), snapshot) || other.Checksum() != xxhash.Sum64(snapshot) || original.Diff(other) != nil {
		t.Fatalf("%s saves otherwise than the original: %v", what, original.Diff(other))
	}
	step(t, original)
	step(t, other)
}

func TestCopiesAndSnapshotsOfGraphsBehaveAsTheOriginal(t *testing.T) {
	// These two are used again and again, as a session's are.
	copied, restored := start(t, jungleGame.Rules, 1), start(t, jungleGame.Rules, 1)
	for seed := range *graphSeeds {
		changes := 5 + int(seed%40)*6
		original, twin := grown(t, seed, changes), start(t, jungleGame.Rules, 1)
		grow(twin, seed, seed+1, changes)
		copied.CopyFrom(original)
		if err := restored.Restore(original.AppendSnapshot(nil), 0); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		others := map[string]*core.Match{
			"the copy": copied, "the restored state": restored, "a copy of that": restored.Clone(), "one made at other addresses": twin,
		}
		for round := range uint64(2) {
			before := original.Clone()
			for what, other := range others {
				alike(t, fmt.Sprintf("seed %d, round %d: %s", seed, round, what), original, other)
				grow(other, ^seed+round, uint64(len(what)), 60)
			}
			alike(t, fmt.Sprintf("seed %d: the state from before the others changed", seed), original, before)
			grow(original, ^seed+round, 0, 60)
		}
	}
}

func TestEveryChangeToAGraphShowsInItsChecksumAndItsDiff(t *testing.T) {
	changed := 0
	for seed := range *graphSeeds {
		before := grown(t, seed, 80)
		after := before.Clone()
		grow(after, ^seed, 0, 1)
		differs := observe(before).text.String() != observe(after).text.String()
		if differs != (before.Checksum() != after.Checksum()) || differs != (len(before.Diff(after)) > 0) {
			t.Fatalf("seed %d: differs is %v, and the diff is %v", seed, differs, before.Diff(after))
		}
		if differs {
			changed++
		}
		paths := map[string]bool{}
		for path := range after.Fields() {
			if paths[path] {
				t.Fatalf("seed %d: two fields are named %s", seed, path)
			}
			paths[path] = true
		}
	}
	if changed < int(*graphSeeds)/2 {
		t.Errorf("only %d graphs changed", changed)
	}
}

// The gate runs only games, so this holds the format itself still on whichever build runs the tests.
func TestAGraphHasOneChecksumOnEveryBuild(t *testing.T) {
	if got := grown(t, 7, 2000).Checksum(); got != 0xdb8260aacb8960d6 {
		t.Errorf("got %#x", got)
	}
}

// Under -race this also has checkptr look at every pointer that the copy makes.
func TestGraphsSurviveTheCollector(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	collecting, done := make(chan none), make(chan none)
	go func() {
		defer close(done)
		for {
			select {
			case <-collecting:
				return
			default:
				runtime.GC()
			}
		}
	}()
	defer func() { close(collecting); <-done }()
	a, b := grown(t, 1, 400), start(t, jungleGame.Rules, 1)
	for seed := range *graphSeeds / 5 {
		grow(a, seed, seed, 20)
		want := observe(a).text.String()
		b.CopyFrom(a)
		a = b.Clone()
		if err := b.Restore(a.AppendSnapshot(nil), 0); err != nil {
			t.Fatal(err)
		}
		if a.CopyFrom(b); observe(a).text.String() != want {
			t.Fatalf("round %d lost something", seed)
		}
	}
}

// tryHostile restores bytes, which must be refused with no change, or else give a state that is sound in every part.
func tryHostile(t *testing.T, match *core.Match, snapshot []byte) (taken bool) {
	want := match.AppendSnapshot(nil)
	if taken = match.Restore(snapshot, 1) == nil; taken {
		want = snapshot
		for range match.Fields() {
		}
		// Reflection follows each pointer as the type that it claims to be.
		observe(match)
	}
	if clone := match.Clone(); !bytes.Equal(clone.AppendSnapshot(nil), want) {
		t.Fatal("a snapshot must be adopted whole or not at all")
	}
	return taken
}

func TestASnapshotWithAnyWordChangedIsRefusedOrSound(t *testing.T) {
	match, taken, tried := start(t, jungleGame.Rules, 1), 0, 0
	for seed := range *graphSeeds / 50 {
		snapshot := grown(t, seed, 60).AppendSnapshot(nil)
		for at := range len(snapshot) - 3 {
			word := binary.LittleEndian.Uint32(snapshot[at:])
			changed := slices.Clone(snapshot)
			binary.LittleEndian.PutUint32(changed[at:], []uint32{word + 1, word - 1, word ^ 1<<31, math.MaxUint32, 1, 0, word + 4}[(at+int(seed))%7])
			if tried++; tryHostile(t, match, changed) {
				taken++
			}
		}
	}
	if taken == 0 || taken == tried {
		t.Errorf("%d of %d were taken", taken, tried)
	}
}

func FuzzRestoreGraph(f *testing.F) {
	for seed := range uint64(12) {
		f.Add(grown(f, seed, int(seed)*8).AppendSnapshot(nil))
	}
	f.Fuzz(func(t *testing.T, snapshot []byte) { tryHostile(t, start(t, jungleGame.Rules, 1), snapshot) })
}
