package core_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/core"
)

// begin starts a match of a game whose step does nothing.
func begin[State any](t testing.TB, first State, options ...core.Option) (*core.Match, func(*core.Match) *State) {
	t.Helper()
	game, err := define[none](1, first, func(*State, *core.Frame[none]) {}, options...)
	if err != nil {
		t.Fatal(err)
	}
	return start(t, game.Rules, 1), game.State
}

// reloaded returns a copy of a match, and one that was restored from its snapshot.
func reloaded(t testing.TB, match *core.Match) []*core.Match {
	t.Helper()
	restored := start(t, match.Rules(), match.Spec().Revision)
	if err := restored.Restore(match.AppendSnapshot(nil), 0); err != nil {
		t.Fatal(err)
	}
	return []*core.Match{match.Clone(), restored}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want %q", err, part)
		}
	}
}

// faultOf returns what the step after a checksum says.
func faultOf(match *core.Match) error {
	match.Checksum()
	frame := match.NewFrame()
	return match.Step(&frame)
}

type link struct{ Next *link }

func chain(length int) (head *link) {
	for range length {
		head = &link{head}
	}
	return head
}

type boxed struct{ Next any }

func TestALongListTakesNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(256 << 10))
	const length = 20_000
	type nest []nest
	type state struct {
		Links *link
		Boxes any
		Nests nest
	}
	first := state{Links: chain(length)}
	for range length {
		first.Boxes, first.Nests = boxed{first.Boxes}, nest{first.Nests}
	}
	match, stateOf := begin(t, first, core.Holds(boxed{}))
	for _, other := range reloaded(t, match) {
		count, last := 0, stateOf(other).Links
		for ; last.Next != nil; last = last.Next {
			count++
		}
		last.Next = last
		diff := match.Diff(other)
		if count != length-1 || len(diff) != 1 || len(diff[0].Path) > 100 || diff[0].A != "nil" {
			t.Errorf("%d links, and the diff %.200v", count, diff)
		}
	}
}

func allocatedBy(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestARestoreAllocatesASmallMultipleOfTheSnapshot(t *testing.T) {
	type state struct {
		Links *link
		Maps  []map[int8]int8
		Lists [][]int8
		Boxes []any
	}
	const count = 20_000
	each := func(fill func(*state)) (s state) {
		for range count {
			fill(&s)
		}
		return s
	}
	for name, dense := range map[string]state{
		"links":       {Links: chain(count)},
		"small maps":  each(func(s *state) { s.Maps = append(s.Maps, map[int8]int8{1: 1}) }),
		"empty lists": each(func(s *state) { s.Lists = append(s.Lists, []int8{}) }),
		"nil lists":   {Lists: make([][]int8, count)},
		"boxes":       each(func(s *state) { s.Boxes = append(s.Boxes, true) }),
	} {
		match, stateOf := begin(t, state{})
		fresh := match.Clone()
		*stateOf(match) = dense
		snapshot := match.AppendSnapshot(nil)
		var err error
		allocated := allocatedBy(func() { err = fresh.Restore(snapshot, 0) })
		if t.Logf("%s: %.1f times", name, float64(allocated)/float64(len(snapshot))); err != nil || allocated > 24*len(snapshot) {
			t.Errorf("%s: %d bytes allocated %d: %v", name, len(snapshot), allocated, err)
		}
	}
}

func TestASnapshotCannotClaimMemoryThatItDoesNotPayFor(t *testing.T) {
	type heavy struct {
		Kept  uint8
		Cache [1 << 16]byte `retick:"-"`
	}
	const count = 10_000
	tree, _ := begin(t, []heavy{})
	graph, _ := begin(t, &[]heavy{{}})
	honest := graph.AppendSnapshot(nil)
	// The last heading is that of the slice's elements, with their count in its second word.
	contents, headings := honest[:len(honest)-40], slices.Clone(honest[len(honest)-40:])
	copy(headings[28:], littleEndian(uint32(count)))
	for _, c := range []struct {
		match    *core.Match
		snapshot []byte
		want     string
	}{
		{tree, littleEndian(uint32(count), make([]byte, count)), "more than 16 times its size"},
		{graph, slices.Concat(contents, make([]byte, count), headings), "more than 16 times its size"},
		{graph, slices.Concat(contents, headings), "ends too soon"},
		{graph, littleEndian(uint32(math.MaxUint32)), "ends too soon"},
	} {
		if allocated := allocatedBy(func() { wantError(t, c.match.Restore(c.snapshot, 0), c.want) }); allocated > 1<<16 {
			t.Errorf("refusing allocated %d bytes", allocated)
		}
	}
}

func TestASnapshotOfManyOverlappingSlicesIsRefused(t *testing.T) {
	match, stateOf := begin(t, [][]*int8{})
	all := make([]*int8, 4000)
	for i := range all {
		*stateOf(match) = append(*stateOf(match), all[i:])
	}
	wantError(t, start(t, match.Rules(), 1).Restore(match.AppendSnapshot(nil), 0), "too many of its slices overlap")
}

func TestAKeyNestsOnlySoDeep(t *testing.T) {
	match, stateOf := begin(t, map[any]int8{}, core.Holds(boxed{}))
	var key any
	for range 32 {
		key = boxed{key}
	}
	(*stateOf(match))[key] = 1
	if (*stateOf(reloaded(t, match)[1]))[key] != 1 {
		t.Error("the key was lost")
	}
	(*stateOf(match))[boxed{key}] = 2
	wantError(t, faultOf(match), "nested more than 32 deep")
}

func TestSlicesKeepTheirRoomAndWhatTheyShare(t *testing.T) {
	type state struct {
		Pool, Empty []int32
		First       *int32
		Inline      [4]int8
		Short       []int8
		Front, All  []int16
		Nil         []int8
	}
	match, stateOf := begin(t, state{Pool: make([]int32, 1, 100), Empty: make([]int32, 0, 50), All: []int16{1, 2, 3}})
	s := stateOf(match)
	s.First, s.Short, s.Front = &s.Pool[0], s.Inline[1:1], s.All[:1]
	for _, other := range reloaded(t, match) {
		s := stateOf(other)
		s.Pool, s.Short, s.Front = append(s.Pool, make([]int32, 99)...), append(s.Short, 7), append(s.Front, 9)
		if s.First != &s.Pool[0] || cap(s.Empty) != 50 || s.Inline[1] != 7 || s.All[1] != 9 || s.Nil != nil {
			t.Errorf("got %+v", s)
		}
	}
}

func TestRowsOfOneArrayDoNotEachTakeItsCapacity(t *testing.T) {
	const side = 500
	type state struct {
		Rows [][]int32
		Any  *int8
	}
	var first state
	for cells := make([]int32, side*side); len(cells) > 0; cells = cells[side:] {
		first.Rows = append(first.Rows, cells[:side])
	}
	match, _ := begin(t, first)
	if allocated := allocatedBy(func() { match.Clone() }); allocated > 2*4*side*side {
		t.Errorf("a copy allocated %d bytes", allocated)
	}
}

func TestARewindOfAGraphAllocatesNothingOnceWarm(t *testing.T) {
	type unit struct {
		Name   string
		Target *unit
		Order  any
		Path   []int32
	}
	units := map[string]*unit{}
	for i := range 100 {
		u := &unit{Name: fmt.Sprint(i), Target: units[fmt.Sprint(i/2)], Path: make([]int32, i), Order: []any{i, boxed{1.5}}[i%2]}
		units[u.Name] = u
	}
	sealed, _ := begin(t, units, core.Holds(boxed{}))
	predicted := sealed.Clone()
	rewind := func() {
		predicted.CopyFrom(sealed)
		predicted.Checksum()
	}
	rewind()
	if allocations := testing.AllocsPerRun(10, rewind); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

type lineUp struct {
	Leader *soldier
	Squad  []soldier
	ByPost map[cell]*soldier
	Orders map[*soldier]any
}

type soldier struct {
	Health float32
	Buddy  *soldier
}

func TestFieldsAndDiffsOfAGraphGoByTheShortestPath(t *testing.T) {
	first := lineUp{Squad: []soldier{{1, &soldier{Health: 0.5}}, {}}}
	first.Leader, first.ByPost = &first.Squad[1], map[cell]*soldier{{2, 0}: first.Squad[0].Buddy, {-1, 0}: nil}
	first.Orders = map[*soldier]any{first.Leader: "hold"}
	a, stateOf := begin(t, first)
	var got []string
	for path, value := range a.Fields() {
		got = append(got, path+" = "+value)
	}
	want := []string{
		"Leader = &Squad[1]", "len(Squad) = 2", "Squad[0].Health = 1", "Squad[0].Buddy = &ByPost[2,0]",
		"Squad[1].Health = 0", "Squad[1].Buddy = nil", "len(ByPost) = 2", "ByPost[-1,0] = nil", "ByPost[2,0].Health = 0.5", "ByPost[2,0].Buddy = nil",
		"len(Orders) = 1", "key(Orders[#0]) = &Squad[1]", `type(Orders[#0]) = "string"`, `Orders[#0] = "hold"`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	b := a.Clone()
	s := stateOf(b)
	s.Leader, s.Squad[0].Buddy.Health = &s.Squad[0], 0.25
	delete(s.ByPost, cell{-1, 0})
	if got := fmt.Sprint(a.Diff(b)); got != "[{Leader &Squad[1] &Squad[0]} {len(ByPost) 2 1} {ByPost[2,0].Health 0.5 0.25} {ByPost[-1,0] nil absent}]" {
		t.Errorf("got %s", got)
	}
}

type (
	sword struct{ Rune any }
	runes []int8
	pager struct{ Calls chan int }
)

func TestAnUnlistedTypeIsAnErrorWithTheLinesToAdd(t *testing.T) {
	type state struct{ Hands []any }
	game := core.Must(define[none, state, none](1, state{Hands: []any{1, &sword{runes{1}}, calm(2)}}, nil))
	spec, _ := game.Spec(1, 1, none{})
	_, err := game.Start(spec)
	wantError(t, err, "State.Hands[1]: it holds a *core_test.sword",
		"core.Holds(\n\t\t*new(core_test.calm),\n\t\tcore_test.runes{},\n\t\tnew(core_test.sword),\n\t),")

	match, stateOf := begin(t, state{})
	good := match.AppendSnapshot(nil)
	stateOf(match).Hands = []any{pager{}}
	frame := match.NewFrame()
	wantError(t, match.Clone().Step(&frame), "cannot be saved: State.Hands[0]", "core_test.pager{},", "(core_test.pager).Calls has type chan int")
	if got := match.AppendSnapshot(nil); len(got) > 0 || match.Step(&frame) == nil {
		t.Errorf("it was saved as %x", got)
	}
	if err := errors.Join(match.Restore(good, 0), faultOf(match)); err != nil {
		t.Errorf("after a restore: %v", err)
	}
}

func TestWhatOnlyAValueShowsIsRefusedByPath(t *testing.T) {
	type state struct {
		Seen   map[*link]bool
		Scores map[float64]int8
		Acts   []func(*beast)
		Hidden struct {
			Kept  int16
			Cache int16 `retick:"-"`
		}
		Peek *int16
	}
	for want, spoil := range map[string]func(*state){
		"State.Seen: a key of this map points at a value that nothing else": func(s *state) { s.Seen = map[*link]bool{{}: true} },
		"State.Scores: two keys of this map are the same":                   func(s *state) { s.Scores = map[float64]int8{math.NaN(): 1, -math.NaN(): 2} },
		"State.Acts[1]: it is a closure":                                    func(s *state) { s.Acts = []func(*beast){roar, purr} },
		"State.Peek: it points into a field that is left out":               func(s *state) { s.Peek = &s.Hidden.Cache },
	} {
		match, stateOf := begin(t, state{}, core.Constant(roar))
		spoil(stateOf(match))
		wantError(t, faultOf(match), want)
	}
}

func TestRefusalsGiveTheWayOut(t *testing.T) {
	type state struct {
		Pagers map[int]*pager
		Pool   sync.Pool
		Done   func()
		Again  func()
	}
	_, err := define[none, *state, none](1, nil, nil)
	wantError(t, err, "State.Pagers[].Calls has type chan int", `core.LeaveOut("core_test.pager.Calls")`, "State.Pool.local has type unsafe.Pointer",
		"State.Done has type func(): a closure", "State.Again has type func()", "core.SavedBy")
	begin(t, &state{}, core.LeaveOut("core_test.pager.Calls", "core_test.state.Pool", "core_test.state.Done", "core_test.state.Again"))

	type searcher struct {
		Steps uint8
		Queue []int32 `retick:"scratch"`
	}
	wantError(t, refusalOf[none, []searcher, none](), "State[] has scratch memory")
	wantError(t, refusalOf[none, none, searcher](), `Input.Queue: tag "scratch" is for a state`)
	wantError(t, refusalOf[none, none, struct{ _ *int8 }](), "Input has a blank field")
	for want, option := range map[string]core.Option{
		`core.LeaveOut("pager.Calls") names no field`: core.LeaveOut("pager.Calls"),
		"core.Holds was given nil":                    core.Holds(nil),
		"core.Constant was given a copy of a [1]int":  core.Constant([1]int{}),
		"needs a save and a load":                     core.SavedBy[int8](nil, nil),
	} {
		_, err := define[none, int8, none](1, 0, nil, option)
		wantError(t, err, want)
	}
}

type searcher struct {
	Found   int32
	Cache   map[int]int `retick:"-"`
	Timings [2]float64
	Queue   []int32 `retick:"scratch"`
}

func testLeftOut[State any](t *testing.T, first State, searcherOf func(*State) *searcher) *core.Match {
	game := core.Must(define[none](1, first, func(state *State, _ *core.Frame[none]) {
		s := searcherOf(state)
		s.Queue = append(s.Queue[:0], make([]int32, 1000)...)
		s.Found++
	}, core.LeaveOut("core_test.searcher.Timings")))
	sealed := start(t, game.Rules, 1)
	predicted, frame, before := sealed.Clone(), sealed.NewFrame(), sealed.Checksum()
	if allocations := testing.AllocsPerRun(5, func() {
		predicted.CopyFrom(sealed)
		_ = predicted.Step(&frame)
	}); allocations > 0 {
		t.Errorf("%v allocations with scratch memory", allocations)
	}
	for _, match := range []*core.Match{sealed, predicted} {
		s := searcherOf(game.State(match))
		s.Cache, s.Timings[1], s.Queue = map[int]int{1: 1}, 0.5, append(s.Queue, 1)
	}
	predicted.CopyFrom(sealed)
	s := searcherOf(game.State(predicted))
	if sealed.Checksum() != before || sealed.Diff(predicted) != nil || s.Cache != nil || s.Timings[1] != 0 || len(s.Queue) != 1001 {
		t.Errorf("after a load: %v %v, %d in the queue", s.Cache, s.Timings, len(s.Queue))
	}
	if err := predicted.Restore(sealed.AppendSnapshot(nil), 0); err != nil || searcherOf(game.State(predicted)).Queue != nil {
		t.Errorf("a restore kept the scratch memory: %v", err)
	}
	return sealed
}

func TestLeftOutFieldsAreZeroAfterALoadAndScratchIsKept(t *testing.T) {
	tree := testLeftOut(t, searcher{Found: 3}, func(s *searcher) *searcher { return s })
	if got := tree.AppendSnapshot(nil); !bytes.Equal(got, []byte{3, 0, 0, 0}) {
		t.Errorf("a flat state with fields left out has the snapshot %v", got)
	}
	testLeftOut(t, &searcher{}, func(s **searcher) *searcher { return *s })
}

func TestATypesOwnSaveAndLoad(t *testing.T) {
	type state struct {
		Due   []time.Time
		Ended map[int8]time.Time
	}
	moment := time.Unix(1e9, 5).UTC()
	match, stateOf := begin(t, state{[]time.Time{moment}, map[int8]time.Time{1: moment}}, core.SavedBy((*time.Time).AppendBinary, (*time.Time).UnmarshalBinary))
	for _, other := range reloaded(t, match) {
		if s := stateOf(other); s.Due[0] != moment || s.Ended[1] != moment {
			t.Errorf("got %v", s)
		}
	}
	saved, _ := moment.MarshalBinary()
	wantError(t, match.Restore(bytes.Replace(match.AppendSnapshot(nil), saved, make([]byte, len(saved)), 1), 0), "the load of a time.Time failed")

	moody, moodOf := begin(t, [2]calm{}, core.SavedBy(
		func(c *calm, dst []byte) ([]byte, error) { return append(dst, []byte{0}[*c]), nil }, func(*calm, []byte) error { return nil }))
	moodOf(moody)[1] = 1
	wantError(t, faultOf(moody), "[1]: its save failed: panic: runtime error: index out of range")
}

func TestReferencesToLoadedDataAndConstantsAreKept(t *testing.T) {
	type kind struct {
		Path   []int16
		OnHit  func(int) int
		Sprite chan int `retick:"-"`
	}
	type data struct {
		Kinds  map[string]*kind
		Prices map[int8]int8
		Signal chan none
	}
	type state struct {
		Kind   *kind
		Route  []int16
		OnHit  func(int) int
		Prices map[int8]int8
		Err    error
	}
	errLost := errors.New("lost")
	game := core.Must(core.NewLoadedGame(core.Info{Name: "test"},
		func(core.Revision, none, core.Assets) (*data, error) {
			d := &data{Kinds: map[string]*kind{}, Prices: map[int8]int8{}}
			for i := range 20 {
				d.Kinds[fmt.Sprint(i)] = &kind{Path: []int16{1, 2, 3}, OnHit: func(n int) int { return n + i }}
			}
			return d, nil
		},
		func(d *data, _ core.Opening) state {
			return state{d.Kinds["3"], d.Kinds["7"].Path[1:], d.Kinds["9"].OnHit, d.Prices, errLost}
		},
		func(*state, *data, *core.Frame[none]) {}, func(*state) bool { return false },
		core.Holds(errLost), core.Constant(errLost)))
	match, loadedApart := start(t, game.Rules, 1), start(t, game.Rules, 1)
	loadedApart.CopyFrom(match)
	for _, other := range append(reloaded(t, match), loadedApart) {
		s, d := game.State(other), other.Data().(*data)
		d.Prices[1]++
		if s.Kind != d.Kinds["3"] || &s.Route[0] != &d.Kinds["7"].Path[1] || s.OnHit(1) != 10 || s.Prices[1] != d.Prices[1] || !errors.Is(s.Err, errLost) {
			t.Errorf("got %+v", s)
		}
		if delete(d.Prices, 1); other.Checksum() != match.Checksum() {
			t.Errorf("another checksum: %v", other.Diff(match))
		}
	}
}

func TestLaterFieldsAndTypesLeaveOlderChecksumsAlone(t *testing.T) {
	type flat struct {
		Turn  uint8
		Units map[int]*link `retick:"since=2"`
	}
	old := start(t, core.Must(define[none, flat, none](2, flat{3, map[int]*link{}}, nil)).Rules, 1)
	if got := old.AppendSnapshot(nil); !bytes.Equal(got, []byte{3}) {
		t.Errorf("revision 1 has the snapshot %v", got)
	}
	type before struct {
		Links *link
		Held  any
	}
	type renamed struct{ Following *renamed }
	type after struct {
		Bags  []map[string]*sword `retick:"since=2"`
		Chain *renamed
		Held  any
	}
	first, _ := begin(t, before{chain(2), calm(1)}, core.Holds(calm(0)))
	later := core.Must(define[none, after, none](2, after{Chain: &renamed{&renamed{}}, Held: calm(1)}, nil, core.Holds(calm(0), runes{})))
	if start(t, later.Rules, 1).Checksum() != first.Checksum() || later.Fingerprint(1) == later.Fingerprint(2) {
		t.Error("revision 1 changed, or revision 2 did not")
	}
}
