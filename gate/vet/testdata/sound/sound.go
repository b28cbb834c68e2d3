// Package sound comes close to each fault and has none.
package sound

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/portable"
	"github.com/retick/retick/gate/vet/testdata/library"
)

type (
	setup struct{ Laps int32 }
	data  struct {
		Grip  []int32
		Board grid
	}
	state struct {
		N       int32
		S       []int32
		Counter library.Counter
	}
	input struct{ Push uint8 }
)

var _, _ = core.NewLoadedGame(core.Info{}, load, start, step, over)

func over(s *state) bool { return stepper{s: s}.s.N > 9 }

var (
	lock  sync.Mutex
	cache *data
)

func load(core.Revision, setup, core.Assets) (*data, error) {
	lock.Lock()
	defer lock.Unlock()
	if cache == nil {
		cache = &data{Grip: []int32{1}}
	}
	return cache, nil
}

func start(d *data, _ core.Opening) state { return state{S: slices.Clone(d.Grip)} }

type item struct {
	apply func(*state)
	draw  func() float64
}

type mover interface{ Move(*state) }

type kart struct{}

func (kart) Move(s *state) { s.N++ }
func (kart) Draw() float64 { return math.Sin(1) }

type camera struct{}

func (camera) Move(*state) { time.Now() }

func Draw() {
	library.Each(func() { mover(camera{}).Move(nil) })
}

var (
	items   = []item{{apply: func(s *state) { s.N++ }, draw: func() float64 { return math.Cos(1) }}}
	prices  = map[int32]int32{1: 2}
	tuning  = [2]int32{1, 2}
	counter library.Counter
	squares = sync.OnceValue(func() []int32 { return []int32{0, 1, 4} })
)

func step(s *state, d *data, frame *core.Frame[input]) {
	items[0].apply(s)
	mover(kart{}).Move(s)
	library.Each(func() { s.N++ })
	for _, key := range slices.Sorted(maps.Keys(prices)) {
		s.N += prices[key]
	}
	var keys []int32
	for key := range prices {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	for range prices {
		s.N += sorted(d.Grip)[0] + library.Only().Peek()
	}
	sorted(tuning[:])[0]++
	mine := tuning
	mine[0]++
	row := &tuning
	s.N += row[1] + counter.Peek() + s.Counter.Next() + d.Grip[0] + squares()[1]
	copy(s.S, tuning[:])
	s.N += int32(1.5*2) + library.Double(s.N)
	s.N += s.S[int(s.N)*int(s.N)+len(s.S)*2]
	slices.SortStableFunc(s.S, cmp.Compare)
	f := float64(s.N)
	s.N += portable.Int[int32](portable.Exp(math.Mod(float64((f*f))+f-1, 3)))
	frame.Emit(core.Event{})
	if s.N < 0 {
		panic(fmt.Sprintf("%d after %v", s.N, time.Second))
	}
	//retick:allow the sum is the same in any order
	for _, price := range prices {
		s.N += price
	}
	trace()
	tables(s)
	orders(s)
	borrow(s, d)
	s.N = min(s.N, math.MaxInt32-1) + math.MinInt16 + int32(time.Unix(int64(s.N), 0).UTC().Hour())
}

var (
	cubesOnce sync.Once
	cubes     []int32
	halves    [4]int32
	fillOnce  = sync.OnceFunc(fillHalves)
	evens     = sync.OnceValue(func() []int32 {
		cubesOnce.Do(fillHalves)
		halves[0] = 0
		return []int32{0, 2}
	})
)

func fillHalves() { halves[2] = 1 }

func tables(s *state) {
	cubesOnce.Do(func() {
		for i := range int32(4) {
			cubes = append(cubes, i*i*i)
		}
	})
	fillOnce()
	s.N += cubes[1] + halves[2] + evens()[1]
}

func orders(s *state) {
	s.S = slices.SortedFunc(maps.Keys(prices), cmp.Compare)
	s.S = slices.SortedFunc(maps.Keys(prices), func(a, b int32) int { return cmp.Or(cmp.Compare(prices[a], prices[b]), cmp.Compare(b, a)) })
	keys := slices.Collect(maps.Keys(prices))
	slices.SortFunc(keys, cmp.Compare[int32])
}

type stepper struct {
	s      *state
	d      *data
	tuning *[2]int32
}

type grid struct{ cells []int32 }

func (g grid) rest() grid { return grid{g.cells[1:]} }

var board grid

func (g grid) at(i int) *int32 { return &g.cells[i] }
func (g grid) copied() []int32 { return sorted(g.cells) }

func (g grid) like(list []int32, i int) *int32 { return &list[*g.at(i)] }

type path struct{ points []int32 }

func Edit(p path) { p.points[0]++ }

// borrow keeps pointers to constants beside one to the state, and writes only through that.
func borrow(s *state, d *data) {
	st := stepper{s, d, &tuning}
	st.s.N += st.d.Grip[0] + st.tuning[0] + path{d.Grip}.points[0] + d.Board.rest().cells[0]
	grid{s.S}.cells[0]++
	grid{append(d.Grip[:0:0], 1)}.cells[0]++
	*d.Board.like(s.S, 0) = *d.Board.at(0) + *board.at(1)
	*grid{s.S}.at(0)++
	board.copied()[0]++
}

func sorted(list []int32) []int32 {
	list = slices.Clone(list)
	slices.Sort(list)
	return list
}

//retick:allow writes a log and reads nothing
func trace() {
	fmt.Fprintln(os.Stderr, "step")
}
