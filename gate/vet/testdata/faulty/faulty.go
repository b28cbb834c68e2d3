// Package faulty does everything that the rules of a game must not.
package faulty

import (
	"cmp"
	"container/heap"
	cryptorand "crypto/rand"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"sort"
	"sync"
	"time"
	"unsafe"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/vet/testdata/library"
)

type (
	setup struct{ Laps int32 }
	data  struct {
		Grip []int32
		Hook func()
	}
	state struct {
		N int32
		W int64
		S []int32
	}
	input struct{ Push uint8 }
)

var (
	_, _ = core.NewLoadedGame(core.Info{}, load, start, step, over)
	_, _ = core.NewGame(core.Info{}, startPlain, counting(func() { time.Sleep(1) }), over) // want clock
	_, _ = core.NewGame(core.Info{}, startPlain, new(engine).step, tally)
	_, _ = core.NewGame(core.Info{}, startPlain, (*state).step, (*state).over)
)

func load(core.Revision, setup, core.Assets) (*data, error) {
	_, err := os.ReadFile("track") // want io
	return &data{Hook: func() {
		library.Shared++ // want outside-state
	}}, err
}

func start(d *data, _ core.Opening) state {
	holder{grip: d.Grip}.slip()
	return state{N: rand.Int32()} // want randomness
}

func startPlain(*setup, core.Opening) state { return state{} }

func over(*state) bool { return time.Since(began) > 0 } // want clock

func tally(s *state) bool {
	s.N++ // want over-write
	return false
}

var began = time.Now() // want clock

func counting(hook func()) func(*state, *setup, *core.Frame[input]) {
	var calls int32
	return func(*state, *setup, *core.Frame[input]) {
		calls++ // want outside-state
		hook()
	}
}

type engine struct{ calls int32 }

func (e *engine) step(*state, *setup, *core.Frame[input]) {
	e.calls++ // want outside-state
}

// In a method expression the receiver is the state, and the setup comes next.
func (s *state) step(chosen *setup, _ *core.Frame[input]) {
	s.N++
	*chosen = setup{} // want data-write
}

func (s *state) over() bool {
	s.N-- // want over-write
	return false
}

func step(s *state, d *data, _ *core.Frame[input]) {
	s.W = library.Outer()
	wear(d.Grip)
	d.Hook()
	order(s)
	concurrency()
	globals(s)
	numbers(s)
	indirect(s)
	waivers()
	once(s)
	kept(s)
	zones(s)
	returned(s)
	fmt.Println(s)        // want io
	println(s)            // want io
	cryptorand.Text()     // want randomness
	fmt.Fprint(os.Stderr) // want io
}

func wear(grip []int32) {
	grip[0]-- // want data-write
}

var prices = map[int32]int32{1: 2}

func order(s *state) {
	for key := range prices { // want map-order
		s.N = key
	}
	s.S = slices.Collect(maps.Keys(prices)) // want map-order
	s.N = library.Count(prices)
	var keys, others []int32
	for key := range prices { // want map-order
		keys = append(keys, key)
	}
	slices.Sort(others)
	s.S = slices.SortedStableFunc(maps.Keys(prices), func(a, b int32) int { return cmp.Compare(prices[a], prices[b]) }) // want map-order
	slices.SortFunc(s.S, func(a, b int32) int { return cmp.Or(cmp.Compare(a/2, b/2), cmp.Compare(a, a)) })              // want unstable-sort
	keys = slices.Collect(maps.Keys(prices))                                                                            // want map-order
	slices.Sort(others)
	sort.Slice(s.S, func(i, j int) bool { return i < j })   // want unstable-sort
	slices.SortFunc(s.S, func(a, b int32) int { return 0 }) // want unstable-sort
}

func concurrency() {
	done := make(chan bool)
	go func() {}() // want concurrency
	done <- true   // want concurrency
	<-done         // want concurrency
	var lock sync.Mutex
	lock.Lock() // want concurrency
	select {}   // want concurrency
}

var (
	total   int32
	counter library.Counter
	scratch [8]int32
	buffer  []int32
	hasher  = fnv.New32()
	dice    = rand.New(rand.NewPCG(1, 2))
)

func globals(s *state) {
	total += s.N         // want outside-state
	library.Shared = 1   // want outside-state
	prices[3] = 4        // want outside-state
	delete(prices, 3)    // want outside-state
	s.N = counter.Next() // want outside-state
	s.N = dice.Int32()   // want outside-state
	alias := scratch[:]
	alias[0] = 1                  // want outside-state
	wear(scratch[1:])             // want outside-state
	s.S = append(buffer[:0], s.N) // want outside-state
	slices.Sort(buffer)           // want outside-state
	singleton().Next()            // want outside-state
	hasher.Write(nil)             // want outside-state
	maybe := buffer
	if s.N > 0 {
		maybe = slices.Clone(maybe)
	}
	maybe[0] = 1 // want outside-state
	for turn := slices.Clone(buffer); ; {
		turn[0] = 1 // want outside-state
		turn = buffer
	}
}

var (
	firstOnce sync.Once
	first     int32
	cached    = sync.OnceValue(func() []int32 { return []int32{int32(os.Getpid())} }) // want io
	hooks     = sync.OnceValue(func() func() {
		return func() { first++ } // want outside-state
	})
)

func once(s *state) {
	firstOnce.Do(func() { // want concurrency
		first = s.N // want outside-state
	})
	firstOnce.Do(func() { first = rand.Int32() }) // want randomness
	var each sync.Once
	each.Do(func() { // want concurrency
		first++ // want outside-state
	})
	cached()[0]++ // want outside-state
	hooks()()
}

type holder struct {
	named, assigned, made *int32
	grip                  []int32
}

type pair struct{ count *int32 }

func hold(count *int32) *holder { return &holder{made: count} }

func (h *holder) bump() {
	*h.named++
	*h.assigned++
	*h.made++
}

func (h holder) slip() { h.grip[0]++ } // want data-write

func kept(s *state) {
	h := holder{named: &total} // want outside-state
	h.assigned = &total        // want outside-state
	h.bump()
	hold(&total).bump() // want outside-state
	p := pair{&total}   // want outside-state
	count := p.count
	*count = 1
	for _, each := range []*int32{&s.N, &total} {
		*each = 0 // want outside-state
	}
}

type grid struct{ cells [4]int32 }

var board grid

func (g *grid) at(i int) *int32 { return &g.cells[i] }
func (g *grid) corner() *int32  { return g.at(0) }
func middle() *int32            { return board.at(2) }

func either(a, b *int32, turns int32) *int32 {
	if turns > 0 {
		return either(b, a, turns-1)
	}
	return a
}

func returned(s *state) {
	*board.at(1) = 1 // want outside-state
	cell := board.corner()
	*cell++                        // want outside-state
	*middle() = 1                  // want outside-state
	*either(&s.N, &total, s.N) = 1 // want outside-state
}

func zones(s *state) {
	s.N = int32(time.Unix(s.W, 0).Hour())   // want time-zone
	s.N = int32(time.Time{}.Local().Hour()) // want time-zone
}

func singleton() *library.Counter { return library.Only() }

type floats = library.Pair[float64]

func numbers(s *state) {
	f := float64(s.N)
	f *= 1.5                                      // want float
	s.N = int32(f)                                // want float
	f = f/3 + 1                                   // want float
	f = math.Tan(f)                               // want math
	_ = complex128(complex(f, 1) * complex(1, f)) // want float
	f = math.Exp(f)                               // want math
	f = library.Double(f)                         // want float
	f = floats{A: f}.Product()                    // want float
	s.N = library.Sines[1]
	s.W = int64(int(s.N) * int(s.N))             // want word-size
	s.W = int64(len(s.S) * 1000003)              // want word-size
	s.W = math.MaxInt                            // want word-size
	s.N = int32(*(*byte)(unsafe.Pointer(&s.W)))  // want memory-layout
	_ = binary.NativeEndian.Uint16([]byte{1, 2}) // want memory-layout
}

type mover interface{ Move() }

type walker struct{}

func (walker) Move() { os.Getpid() } // want io

type flier struct{}

func (*flier) Move() { os.Getpid() } // want io

type embedding struct{ *flier }

type generic struct{}

func (generic) Apply() { os.Getpid() } // want io

type queue struct{ heap.Interface }

func (queue) Len() int { return os.Getpid() } // want io

type row struct{ apply func() }

type book struct{ rules []func() }

func (b *book) add(rule func()) { b.rules = append(b.rules, rule) }

var (
	movers = []mover{embedding{}}
	table  = []row{{apply: fromTable}}
	late   func()
	rules  book
)

func init() {
	late = fromInit
	rules.add(fromBook)
	library.Register(fromRegistry)
}

func fromTable()    { os.Getpid() } // want io
func fromInit()     { os.Getpid() } // want io
func fromBook()     { os.Getpid() } // want io
func fromRegistry() { os.Getpid() } // want io
func asValue()      { os.Getpid() } // want io

func indirect(s *state) {
	var m mover = walker{}
	m.Move()
	movers[0].Move()
	library.Apply(generic{})
	heap.Init(queue{})
	table[0].apply()
	late()
	rules.rules[0]()
	library.RunRegistered()
	library.Each(asValue)
}

func waivers() {
	os.Getpid() //retick:allow covers this line and not the next
	os.Getpid() // want io
	/* want bad-waiver */ //retick:allow
	os.Getpid()           // want io
	/* want bad-waiver */ //retick:allow kind=io
	/* want bad-waiver */ //retick:allow kind=io,clocks it is never read
	/* want bad-waiver */ //retick:allow package=example.com/library it is never read
	/* want bad-waiver */ //retick:allow kind=io package= it is never read
}
