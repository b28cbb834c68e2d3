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
	"github.com/retick/retick/gate/vet/testdata/library"
)

type (
	setup struct{ Laps int32 }
	data  struct{ Grip []int32 }
	state struct {
		N       int32
		S       []int32
		Counter library.Counter
	}
	input struct{ Push uint8 }
)

var _, _ = core.NewLoadedGame(core.Info{}, load, start, step, func(*state) bool { return false })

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
	frame.Emit(core.Event{})
	if s.N < 0 {
		panic(fmt.Sprintf("%d after %v", s.N, time.Second))
	}
	//retick:allow the sum is the same in any order
	for _, price := range prices {
		s.N += price
	}
	trace()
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
