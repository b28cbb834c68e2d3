package core_test

import (
	"bytes"
	"container/list"
	"maps"
	"math/big"
	"math/rand"
	randv2 "math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/core"
)

func TestARestoredSliceOfOneOwnsAllOfItsCapacity(t *testing.T) {
	type state struct {
		Red, Blue []int32
		Leader    *int32
	}
	first := state{Red: append(make([]int32, 0, 8), 1), Blue: append(make([]int32, 0, 8), 2)}
	first.Leader = &first.Red[0]
	match, stateOf := begin(t, first)
	for _, other := range reloaded(t, match) {
		s := stateOf(other)
		if s.Red = append(s.Red, 3); !slices.Equal(s.Blue, []int32{2}) || s.Leader != &s.Red[0] {
			t.Errorf("after an append to Red: %v", s)
		}
	}
}

func TestWhatManySlicesCoverIsCopiedOnce(t *testing.T) {
	type state struct {
		Routes [][]calm
		Last   *calm
	}
	path, loads := make([]calm, 200), 0
	first := state{Last: &path[199]}
	for i := range path {
		path[i], first.Routes = calm(i%100), append(first.Routes, path[i:])
	}
	match, stateOf := begin(t, first, core.SavedBy(
		func(c *calm, dst []byte) ([]byte, error) { return append(dst, byte(*c)), nil },
		func(c *calm, data []byte) error { *c, loads = calm(data[0]), loads+1; return nil }))
	loads = 0
	if s := stateOf(match.Clone()); loads != len(path) || !slices.Equal(s.Routes[0], path) || s.Last != &s.Routes[7][192] {
		t.Errorf("%d loads gave %v", loads, s.Routes[0])
	}
}

func TestTheStandardLibrarysContainersAndGenerators(t *testing.T) {
	type state struct {
		Queue *list.List
		Next  *list.Element
		Old   *rand.Rand
		New   *randv2.Rand
		Log   bytes.Buffer
	}
	first := state{Queue: list.New(), Old: rand.New(rand.NewSource(1)), New: randv2.New(randv2.NewPCG(1, 2))}
	first.Queue.PushBack("first")
	first.Next = first.Queue.PushBack(2)
	first.Log.WriteString("log")
	match, stateOf := begin(t, first, core.Holds(rand.NewSource(0), new(randv2.PCG)))
	play := func(m *core.Match) [5]any {
		s := stateOf(m)
		s.Queue.MoveToFront(s.Next)
		s.Log.WriteString("ged")
		return [5]any{s.Queue.Front().Value, s.Old.Uint64(), s.New.Uint64(), s.Log.String(), m.Checksum()}
	}
	others := reloaded(t, match)
	want := play(match)
	for _, other := range others {
		if got := play(other); got != want || got[0] != 2 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestTypesWhoseMemoryDiffersBetweenMachinesNeedTheirOwnSave(t *testing.T) {
	type state struct {
		Gold  *big.Int
		Share big.Rat
		Due   time.Time
	}
	wantError(t, refusalOf[none, state, none](), "State.Gold has type big.Int", "State.Share has type big.Rat", "State.Due has type time.Time",
		"core.SavedBy((*big.Int).AppendText, (*big.Int).UnmarshalText)", "core.SavedBy((*time.Time).AppendBinary, (*time.Time).UnmarshalBinary)")
	gold := new(big.Int).Lsh(big.NewInt(-3), 100)
	match, stateOf := begin(t, state{Gold: gold, Share: *big.NewRat(1, 3)},
		core.SavedBy((*big.Int).AppendText, (*big.Int).UnmarshalText),
		core.SavedBy((*big.Rat).AppendText, (*big.Rat).UnmarshalText),
		core.SavedBy((*time.Time).AppendBinary, (*time.Time).UnmarshalBinary))
	for _, other := range reloaded(t, match) {
		if s := stateOf(other); s.Gold.Cmp(gold) != 0 || s.Share.String() != "1/3" {
			t.Errorf("got %v", s)
		}
	}
}

func TestASnapshotCannotHoldALock(t *testing.T) {
	type guarded struct {
		Plain  sync.Mutex
		Shared sync.RWMutex
	}
	tree, inTree := begin(t, guarded{})
	graph, inGraph := begin(t, &guarded{})
	for match, g := range map[*core.Match]*guarded{tree: inTree(tree), graph: *inGraph(graph)} {
		other := reloaded(t, match)[1]
		for _, lock := range []sync.Locker{&g.Plain, g.Shared.RLocker()} {
			lock.Lock()
			wantError(t, other.Restore(match.AppendSnapshot(nil), 0), "a lock is held")
			lock.Unlock()
		}
	}
}

func TestMapsWithCompoundKeysHashAlikeInAnyOrder(t *testing.T) {
	type key struct {
		Tile [2]int
		Pair [2]*link
		Name string
		Due  time.Time
	}
	type state struct {
		Links [3]link
		Costs map[key]int
	}
	match, stateOf := begin(t, &state{Costs: map[key]int{}}, core.SavedBy((*time.Time).AppendBinary, (*time.Time).UnmarshalBinary))
	order := randv2.New(randv2.NewPCG(1, 2))
	fill := func(s *state) map[key]int {
		costs := map[key]int{}
		for _, i := range order.Perm(144) {
			costs[key{[2]int{0, i%4 - 2}, [2]*link{nil, &s.Links[i/4%3]}, "ab"[:i/12%3], time.Unix(int64(i/36), 0).UTC()}] = i
		}
		return costs
	}
	first := *stateOf(match)
	first.Costs = fill(first)
	for _, other := range reloaded(t, match) {
		s := *stateOf(other)
		again := fill(s)
		if !maps.Equal(s.Costs, again) {
			t.Error("the entries changed")
		}
		if s.Costs = again; other.Checksum() != match.Checksum() {
			t.Errorf("another checksum: %v", other.Diff(match))
		}
	}
}
