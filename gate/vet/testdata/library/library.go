// Package library is imported by the test games. A comment "want KIND" marks
// each line that must be reported.
package library

import (
	"math"
	"slices"
	"sync"
	"time"
)

func Outer() int64 { return inner() }

func inner() int64 { return time.Now().Unix() } // want clock

func NeverCalled() int64 { return time.Now().Unix() }

type Counter struct{ n int32 }

func (c *Counter) Next() int32 { c.bump(); return c.n }
func (c *Counter) Peek() int32 { return c.n }
func (c *Counter) bump()       { c.n++ }

var Shared int32

var only Counter

func Only() *Counter { return &only }

type Pair[T int32 | float64] struct{ A, B T }

func (p Pair[T]) Product() T { return p.A * p.B }

var Sines [16]int32

func init() { fill(Sines[:]) }

func fill(table []int32) {
	for i := range table {
		sine := math.Sin(float64(i)) // want math
		table[i] = int32(sine)       // want float
	}
}

func Double[T int32 | float64](x T) T { return x + x }

func Count[M ~map[int32]int32](m M) (n int32) {
	for key := range m { // want map-order
		n = key
	}
	return n
}

func Apply[T interface{ Apply() }](rule T) { rule.Apply() }

func Each(visit func()) { visit() }

var registry []func()

func Register(rule func()) { registry = append(registry, rule) }

func RunRegistered() {
	for _, rule := range registry {
		rule()
	}
	for _, rule := range slices.Concat(book.Rules, lazyBook().Rules) {
		rule()
	}
	for _, item := range items {
		item.Use()
	}
}

type Item interface{ Use() }

var items []Item

func Stock(more ...Item) { items = append(items, more...) }

type Book struct{ Rules []func() }

func (b *Book) Add(rule func()) { b.Rules = append(b.Rules, rule) }

var (
	book     Book
	lazyBook = sync.OnceValue(func() *Book { return new(Book) })
)

func DefaultBook() *Book { return &book }
func LazyBook() *Book    { return lazyBook() }
