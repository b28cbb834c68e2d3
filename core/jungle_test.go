package core_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/core"
)

// jungle is a state with every kind of reference. The tests grow one by a seeded series of changes.
type jungle struct {
	Chosen *beast // before what it may point into
	Boss   beast
	Herd   []beast // has room reserved, so that pointers into it last
	loose  []*beast
	ByName map[string]*beast
	Grid   map[cell]*[]int16
	Ranks  map[*beast]int
	Bag    map[any]any
	Same   map[string]*beast
	Rows   [][]int16
	Gauges []*float64
	Self   *jungle
}

type cell struct {
	X int8
	Y float32
}

type metres float64

type beast struct {
	Alive  bool
	hunger float64
	Legs   [4]int16
	Name   string
	Prey   *beast
	Mind   mind
	Tail   []int16
	Pair   *[2]int16
	Reach  *metres
	Cubs   []beast
	Kind   *species
	Act    func(*beast)
	Wealth big.Int
	Nil    *none
	Count  int
	cache  []string `retick:"-"`
}

type species struct {
	Speed int32
	Cry   func(*beast)
}

func roar(b *beast) { b.Count++ }
func purr(b *beast) { b.Count-- }

var allSpecies = []species{{1, roar}, {2, purr}}

type mind interface{ think() }

type (
	calm   uint8
	hunter struct{ Of *beast } // the shape of a pointer
	plan   struct {
		Goal *beast
		Then mind
	}
	memory map[int]*beast
)

func (calm) think()     {}
func (h hunter) think() { h.Of.hunger++ }
func (p plan) think()   { p.Goal.Count += 2 }
func (m memory) think() { m[len(m)] = nil }
func (b *beast) think() { b.Legs[1]++ }

var jungleGame = core.Must(core.NewGame(core.Info{Name: "jungle"},
	func(*none, core.Opening) jungle {
		return jungle{
			Herd: make([]beast, 0, 8), ByName: map[string]*beast{}, Grid: map[cell]*[]int16{}, Ranks: map[*beast]int{}, Bag: map[any]any{},
		}
	},
	func(*jungle, *none, *core.Frame[none]) {}, func(*jungle) bool { return false },
	core.Holds(calm(0), hunter{}, plan{}, memory{}), core.Constant(allSpecies),
	core.SavedBy(func(n *big.Int, dst []byte) ([]byte, error) { return append(dst, n.Bytes()...), nil }, loadWealth),
))

func loadWealth(n *big.Int, data []byte) error {
	if len(data) > 64 {
		return errors.New("too rich")
	}
	n.SetBytes(data)
	return nil
}

// grower changes a jungle. What it does follows from luck alone. Noise chooses addresses and the order of insertion.
type grower struct {
	*jungle
	luck, noise *rand.Rand
	spare       []*beast
}

func grow(match *core.Match, seed, noise uint64, changes int) {
	g := grower{jungle: jungleGame.State(match), luck: rand.New(rand.NewPCG(seed, 1)), noise: rand.New(rand.NewPCG(noise, 2))}
	for range changes {
		g.spare = append(g.spare, new(beast))
	}
	g.noise.Shuffle(changes, func(a, b int) { g.spare[a], g.spare[b] = g.spare[b], g.spare[a] })
	for i := range changes {
		if b, other := g.pick(), g.pick(); g.luck.IntN(2) == 0 {
			g.link(b, other)
		} else {
			g.write(b, other, g.spare[i])
		}
	}
	// A key must be reached in some other way too.
	kept := func(b *beast) bool { return b == &g.Boss || slices.Contains(g.loose, b) }
	maps.DeleteFunc(g.Ranks, func(b *beast, _ int) bool { return !kept(b) })
	maps.DeleteFunc(g.Bag, func(key, _ any) bool {
		b, isBeast := key.(*beast)
		return isBeast && !kept(b)
	})
	reinsert(g.ByName, g.noise)
	reinsert(g.Grid, g.noise)
	reinsert(g.Ranks, g.noise)
	reinsert(g.Bag, g.noise)
}

func reinsert[K comparable, V any](m map[K]V, noise *rand.Rand) {
	old, keys := maps.Clone(m), slices.Collect(maps.Keys(m))
	noise.Shuffle(len(keys), func(a, b int) { keys[a], keys[b] = keys[b], keys[a] })
	clear(m)
	for _, key := range keys {
		m[key] = old[key]
	}
}

func (g *grower) pick() *beast {
	b := &g.Boss
	switch n := g.luck.IntN(4); {
	case n == 0 && len(g.Herd) > 0:
		b = &g.Herd[g.luck.IntN(len(g.Herd))]
	case n > 1 && len(g.loose) > 0:
		b = g.loose[g.luck.IntN(len(g.loose))]
	}
	for g.luck.IntN(2) == 0 {
		if b = cmp.Or(b.Prey, b); len(b.Cubs) > 0 && g.luck.IntN(2) == 0 {
			b = &b.Cubs[g.luck.IntN(len(b.Cubs))]
		}
	}
	return b
}

func window[T any](luck *rand.Rand, of []T) []T {
	low := luck.IntN(len(of) + 1)
	high := low + luck.IntN(len(of)-low+1)
	return of[low:high:high]
}

func (g *grower) link(b, other *beast) {
	n := g.luck.IntN(1000)
	switch g.luck.IntN(16) {
	case 0:
		b.Prey = other
	case 1:
		g.Chosen, g.Self = b, g.jungle
	case 2:
		b.Mind = []mind{nil, calm(n), hunter{other}, plan{other, other.Mind}, other, memory{7: other, -1: b}, other.Mind}[n%7]
	case 3:
		b.Tail = window(g.luck, other.Legs[:])
	case 4:
		b.Tail = window(g.luck, other.Tail)
	case 5:
		b.Pair = (*[2]int16)(other.Legs[n%3:])
	case 6:
		b.Reach, g.Gauges = (*metres)(&other.hunger), append(slices.Clip(g.Gauges), &b.hunger)
	case 7:
		b.Cubs = window(g.luck, [][]beast{g.Herd, other.Cubs}[n%2])
	case 8:
		g.ByName[strings.Repeat("a\x00", n%6)+fmt.Sprint(n%5)], g.Same = b, g.ByName
	case 9:
		g.Grid[cell{int8(n%5 - 2), float32(n%3) - 0.5}] = &b.Tail
	case 10:
		g.Ranks[b] = n
	case 11:
		keys := []any{n % 3, "key", b, cell{1, 2}, calm(n % 2), nil, &allSpecies[0], metres(-1)}
		g.Bag[keys[n%8]] = []any{other, b.Tail, b.Mind, &b.Legs, math.NaN(), (*beast)(nil), g.Bag}[n%7]
	case 12:
		g.Rows = append(slices.Clip(g.Rows), window(g.luck, b.Tail))
	case 13:
		b.Kind, b.Act = &allSpecies[n%2], allSpecies[n%2].Cry
	case 14:
		if len(g.loose) > 0 {
			g.loose = slices.Delete(g.loose, n%len(g.loose), n%len(g.loose)+1)
		}
	default:
		b.Prey, b.Nil = nil, &none{}
	}
}

func (g *grower) write(b, other, fresh *beast) {
	n := g.luck.IntN(1000)
	switch g.luck.IntN(12) {
	case 0, 1:
		fresh.Prey, g.loose = other, append(g.loose, fresh)
	case 2:
		if len(g.Herd) < 8 {
			g.Herd = append(g.Herd, beast{Count: n})
		}
	case 3:
		b.Cubs = make([]beast, n%4)
	case 4:
		b.Tail = append(slices.Clip(b.Tail), int16(n), 1, 2)
	case 5:
		for i := range b.Tail {
			b.Tail[i] += int16(n)
		}
	case 6:
		if b.Mind != nil {
			b.Mind.think()
		}
	case 7:
		if b.Pair != nil && b.Reach != nil {
			b.Pair[1], *b.Reach = int16(n), *b.Reach+0.1
		}
	case 8:
		if b.Act != nil && b.Kind == &allSpecies[0] {
			b.Act(other)
		}
	case 9:
		b.Wealth.Add(&b.Wealth, big.NewInt(int64(n)))
	case 10:
		g.Ranks[b]++
		delete(g.Same, fmt.Sprint(n%5))
	default:
		b.Alive, b.Name, b.cache = !b.Alive, fmt.Sprint(n), []string{"kept by no copy"}
	}
}

func grown(t testing.TB, seed uint64, changes int) *core.Match {
	match := start(t, jungleGame.Rules, 1)
	grow(match, seed, 0, changes)
	return match
}
