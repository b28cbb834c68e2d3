// Package floating has games with floats, in which plain arithmetic is safe.
package floating

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"time"
	"unsafe"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/core/portable"
	"github.com/retick/retick/gate/vet/testdata/library"
)

type (
	setup struct{}
	input struct{ Push uint8 }
	frame = core.Frame[input]

	body struct {
		next  *body
		speed float64
	}
	state struct {
		Bodies map[int32]*body
		N      int64
		Name   string
	}
	// drawn has a float that is no part of the state, so core does not look at its build.
	drawn struct {
		N     int32
		Shown float64 `retick:"-"`
	}
)

func start[S any](*setup, core.Opening) (s S) { return s }
func over[S any](*S) bool                     { return false }

var declared = core.Info{Name: "declared", Floats: true}

var (
	_, _ = core.NewGame(core.Info{}, start[state], step, over[state])
	_, _ = core.NewGame(declared, start[int32], func(n *int32, _ *setup, _ *frame) {
		*n = portable.Int[int32](math.Sin(float64(*n))*9 + 1)
	}, over[int32])
	_, _ = core.NewGame(core.Info{}, start[drawn], func(s *drawn, _ *setup, _ *frame) {
		s.Shown = s.Shown*0.5 + 1 // want float
	}, over[drawn])
)

func whole[T int32 | float64](x T) int32 { return int32(x) } // want float

func same[T int32 | float64](x T) T { return T(x * x) }

func step(s *state, _ *setup, _ *frame) {
	b := s.Bodies[1]
	b.speed = b.speed*b.speed/3 + math.Sin(b.speed) + math.Atan2(1, b.speed) + same(library.Double(b.speed))
	b.speed *= portable.Pow(b.speed, 0.3) + float64(float32(float64(s.N))) + fixed.FromFloat(b.speed).Float()
	s.N = portable.Int[int64](b.speed) + int64(whole(b.speed))

	s.N = int64(b.speed)                                // want float
	b.speed = float64(float32(s.N))                     // want float
	b.speed = math.Pow(b.speed, 0.3)                    // want math
	b.speed = math.Hypot(b.speed, 1)                    // want math
	b.speed = math.Y0(b.speed)                          // want math
	b.speed = rand.New(rand.NewPCG(1, 2)).NormFloat64() // want math
	addresses(s, b)
}

type named struct{ next *body }

func (named) String() string { return "named" }

func addresses(s *state, b *body) {
	s.N = int64(uintptr(unsafe.Pointer(b)))      // want address
	s.N = int64(reflect.ValueOf(b).Pointer())    // want address
	s.Name = fmt.Sprintf("%d%% %p", 1, &drawn{}) // want address
	s.Name = fmt.Sprint(&s.N)                    // want address
	s.Name = fmt.Sprintf("%v", s.Bodies)         // want address
	s.Name = string(fmt.Append(nil, *b))         // want address
	s.Name = fmt.Sprintf("100%%p %T %v %v %v", b, &drawn{}, named{b}, time.Time{})
	if b == b.next {
		panic(fmt.Sprintf("%p", b))
	}
}
