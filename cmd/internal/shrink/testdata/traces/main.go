// Traces makes the runtime read its symbol table in every way: it grows stacks, collects garbage, recovers and names
// its callers.
package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

type pair[T any] struct{ first, second T }

// descend holds pointers in every frame of a stack that has to grow.
func descend(depth int, bottom func()) int {
	held := []*int{&depth}
	if depth == 0 {
		runtime.GC()
		bottom()
		return 0
	}
	return descend(depth-1, bottom) + *held[0]
}

func (p pair[T]) inlined(i int) T { return []T{p.first, p.second}[i] }

func main() {
	defer func() {
		fmt.Println(recover())
		fmt.Printf("%s", debug.Stack())
	}()
	fmt.Println(descend(200, func() {}))
	descend(1, func() {
		slices.SortFunc([]int{1, 5}, func(a, b int) int {
			return len(strings.Map(func(rune) rune { return pair[rune]{}.inlined(a + b) }, "a"))
		})
	})
}
