package wire_test

import (
	"bytes"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/retick/retick/core/wire"
)

type message struct {
	Name   string
	Small  int8
	Big    uint64
	Ratio  float64
	Hash   [4]byte
	Data   []byte
	Kids   []message
	Scores map[string]int32
}

func Example() {
	type hello struct{ Name string }
	data, _ := wire.Marshal(hello{Name: "Ada"})
	var decoded hello
	fmt.Println(wire.Unmarshal(data, &decoded), decoded.Name)
	fmt.Println(wire.Unmarshal([]byte{0xdd, 4, 0, 0, 0}, new([]hello)))
	// Output:
	// <nil> Ada
	// msgpack: a value is longer than the bytes that are left
}

func sample() message {
	return message{
		Name: strings.Repeat("n", 300), Small: -100, Big: 1 << 63, Ratio: 0.5, Hash: [4]byte{1},
		Data: make([]byte, 70_000), Kids: make([]message, 20), Scores: map[string]int32{"a": -70_000, "b": 300},
	}
}

func TestValuesComeBackWhole(t *testing.T) {
	data, err := wire.Marshal(sample())
	if err != nil {
		t.Fatal(err)
	}
	var got message
	if err := wire.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, sample()) {
		t.Fatalf("changed on the way: %v", err)
	}
	if wire.UnmarshalFew(data, new(message), 30) == nil {
		t.Error("more than 30 values were taken")
	}
}

func TestHostileBytesAreRefusedCheaply(t *testing.T) {
	for want, data := range map[string][]byte{
		"longer than the bytes": {0xdd, 0x04, 0, 0, 0},
		"nested more than":      append(bytes.Repeat([]byte{0x91}, 10_000), 0xc0),
		"1 bytes follow":        {0x90, 0xc0},
		"unsupported code":      {0xc1},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := wire.Unmarshal(data, new([]message))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), want) || allocated > 1<<20 {
			t.Errorf("got %v after allocating %d bytes, want %q", err, allocated, want)
		}
	}
}

func TestUnknownFieldIsNamed(t *testing.T) {
	data, _ := wire.Marshal(struct{ Later bool }{true})
	if name, ok := wire.UnknownField(wire.Unmarshal(data, new(message))); !ok || name != `"Later"` {
		t.Errorf("got %s, %v", name, ok)
	}
}

func FuzzUnmarshal(f *testing.F) {
	data, _ := wire.Marshal(message{Name: "n", Kids: []message{{Big: 9}}, Scores: map[string]int32{"a": 1}})
	f.Add(data)
	f.Add([]byte{0xdf, 0xff, 0xff, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, data []byte) {
		var decoded message
		if wire.Unmarshal(data, &decoded) == nil && len(decoded.Kids)+len(decoded.Data)+len(decoded.Name) > len(data) {
			t.Fatal("more came out than went in")
		}
	})
}
