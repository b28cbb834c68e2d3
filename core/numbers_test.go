package core_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/retick/retick/core"
)

type numbers struct {
	Flag   bool
	Small  [2]float32
	Count  int
	Places []struct{ X, Y float64 }
	Size   uint
	Turn   complex64
}

var numbersGame = core.Must(define[none, numbers, none](1, numbers{}, nil))

func littleEndian(values ...any) (out []byte) {
	for _, value := range values {
		out, _ = binary.Append(out, binary.LittleEndian, value)
	}
	return out
}

func TestFloatsAreTheirBitsWithOneNaNAndIntsHave64(t *testing.T) {
	match, minusZero := start(t, numbersGame.Rules, 1), math.Copysign(0, -1)
	*numbersGame.State(match) = numbers{
		Small: [2]float32{math.Float32frombits(0xffc00123), float32(math.Inf(-1))}, Count: -2, Size: math.MaxUint32, Turn: 1 + 2i,
		Places: []struct{ X, Y float64 }{{minusZero, math.Inf(1)}, {math.Float64frombits(0xfff0000000000001), 0.1}},
	}
	want := littleEndian(false, uint32(0x7fc00000), float32(math.Inf(-1)), int64(-2), uint32(2),
		minusZero, math.Inf(1), uint64(0x7ff8000000000000), 0.1, uint64(math.MaxUint32), complex64(1+2i))
	if got := match.AppendSnapshot(nil); !bytes.Equal(got, want) {
		t.Fatalf("got %x, want %x", got, want)
	}
	restored := start(t, numbersGame.Rules, 1)
	if err := restored.Restore(want, 0); err != nil || restored.Checksum() != match.Checksum() || restored.Diff(match) != nil {
		t.Fatalf("restored %v, %v", restored.Diff(match), err)
	}
	state := numbersGame.State(restored)
	state.Count, state.Places[0].X = 3, 0
	if got := match.Diff(restored); !slices.Equal(got, []core.FieldDiff{{Path: "Count", A: "-2", B: "3"}, {Path: "Places[0].X", A: "-0", B: "0"}}) {
		t.Errorf("got %v", got)
	}
}

func TestAnIntThatThisBuildCannotHoldIsRefused(t *testing.T) {
	match := start(t, core.Must(define[none, [2]int, none](1, [2]int{}, nil)).Rules, 1)
	if err := match.Restore(littleEndian(int64(-1), int64(1<<31)), 0); (err != nil) != (bits.UintSize == 32) {
		t.Errorf("with %d bits: %v", bits.UintSize, err)
	}
}
