package delta_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/delta"
)

// The bytes are the example in docs/protocol.md.
func TestDocumentedRow(t *testing.T) {
	from, to := []byte{0, 0, 0, 0, 10, 0, 0, 0}, []byte{0, 0, 0, 0, 7, 200, 0, 0}
	if got := (delta.Codec{Seats: 2, Size: 4}).AppendRow(nil, from, to, 0b11, false); !bytes.Equal(got, []byte{0x1c, 0x1d, 0x19}) {
		t.Errorf("got % x", got)
	}
	if got := (delta.Codec{Seats: 2, Size: 4}).AppendRow(nil, make([]byte, 8), []byte{0, 0, 0, 0, 5, 0, 0, 0}, 0b10, false); !bytes.Equal(got, []byte{0x86, 0x02}) {
		t.Errorf("got % x", got)
	}
}

func TestRowsComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		codec := delta.Codec{Seats: 1 + random.IntN(core.MaxSeats), Size: random.IntN(core.MaxInputBytes + 1)}
		seats, flag, spread := codec.All()&(random.Uint32()|random.Uint32()), random.IntN(2) == 0, 1<<random.IntN(9)
		from := make([]byte, codec.Seats*codec.Size)
		to, want := bytes.Clone(from), bytes.Clone(from)
		for i := range from {
			from[i] = byte(random.Uint32())
			to[i] = from[i] + byte(random.IntN(spread)-spread/2)
			if want[i] = from[i]; seats>>(i/codec.Size)&1 != 0 {
				want[i] = to[i]
			}
		}
		coded := codec.AppendRow(nil, from, to, seats, flag)
		if _, _, err := codec.ApplyRow(bytes.Clone(from), coded[:len(coded)-1], seats); err == nil {
			t.Fatalf("%+v: a row of %d bytes parsed without its last", codec, len(coded))
		}
		rest, gotFlag, err := codec.ApplyRow(from, append(coded, 0xff), seats)
		if err != nil || gotFlag != flag || len(rest) != 1 || !bytes.Equal(from, want) {
			t.Fatalf("%+v, seats %#x: got %x, wanted %x, with %v", codec, seats, from, want, err)
		}
	}
}

func FuzzFrame(f *testing.F) {
	codec := delta.Codec{Seats: 2, Size: 4}
	sample := delta.Frame{Checksum: 77, HasChecksum: true, PackedFrame: core.PackedFrame{
		Marks: core.Marks{Present: 1, Away: 2}, Inputs: []byte{1, 200, 0, 3, 0, 0, 0, 0},
		Commands: []core.Command{{Seat: 0, Data: []byte("go")}, {Seat: 1}},
	}}
	f.Add(uint8(1), uint8(4), codec.AppendFrame(nil, make([]byte, 8), &sample, true))
	f.Add(uint8(31), uint8(32), bytes.Repeat([]byte{0xfe}, 1400))
	f.Fuzz(func(t *testing.T, seats, size uint8, data []byte) {
		codec := delta.Codec{Seats: 1 + int(seats)%core.MaxSeats, Size: int(size) % (core.MaxInputBytes + 1)}
		first, second := codec.NewFrame(), codec.NewFrame()
		if _, err := codec.ApplyFrame(&first, data); err != nil {
			return
		}
		rest, err := codec.ApplyFrame(&second, codec.AppendFrame(nil, second.Inputs, &first, true))
		if err != nil || len(rest) > 0 || !first.Equal(&second.PackedFrame) || first.Checksum != second.Checksum {
			t.Fatalf("%+v came back as %+v, with %v", first, second, err)
		}
	})
}
