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

func TestIntegersThatDoNotFitAreRefused(t *testing.T) {
	type Inner struct{ Depth int16 }
	type target struct {
		Inner
		Laps   uint8 `msgpack:"laps,omitempty"`
		Seed   uint64
		Wide   int64
		Next   *target
		Grid   []int8
		ByTick map[uint16]uint32
	}
	type fields = map[string]any
	for want, value := range map[string]any{
		"laps is 259, and must be from 0 to 255": fields{"laps": 259},
		"laps is -1,":                            fields{"Next": fields{"laps": -1}},
		"Seed is -200,":                          fields{"Seed": -200},
		"Wide is 9223372036854775808,":           fields{"Wide": uint64(1 << 63)},
		"Depth is -32769,":                       fields{"Depth": -32769},
		"Grid is 128, and must be from -128 to":  fields{"Grid": []int{1, 128}},
		"ByTick is 65536,":                       fields{"ByTick": map[int]int{65536: 1}},
		"ByTick is 4294967296,":                  fields{"ByTick": map[int]int64{1: 1 << 32}},
		"must be a map":                          []any{0, 259, 0, 0, nil, nil, nil},
	} {
		data, _ := wire.Marshal(value)
		if err := wire.Unmarshal(data, new(target)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	sent := target{Inner{-32768}, 255, 1<<64 - 1, -1 << 63, &target{Wide: 1<<63 - 1}, []int8{-128, 127}, map[uint16]uint32{65535: 1<<32 - 1}}
	data, _ := wire.Marshal(sent)
	var got target
	if err := wire.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, sent) {
		t.Errorf("the ends of each range came back as %+v, %v", got, err)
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
