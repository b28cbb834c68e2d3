package packet_test

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/retick/retick/rollback/internal/packet"
)

type message[T any] interface {
	*T
	Append([]byte) []byte
	Parse([]byte) error
}

// fuzz checks that a sample comes back as it went, and that so does whatever else parses.
func fuzz[T any, M message[T]](f *testing.F, sample T) {
	var parsed T
	if err := M(&parsed).Parse(M(&sample).Append(nil)); err != nil || !reflect.DeepEqual(parsed, sample) {
		f.Fatalf("%+v came back as %+v, with %v", sample, parsed, err)
	}
	encoded := M(&sample).Append(nil)
	for length := range len(encoded) + 1 {
		f.Add(encoded[:length])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second T
		if err := M(&first).Parse(data); err != nil {
			if !errors.Is(err, packet.ErrMalformed) {
				t.Fatal(err)
			}
			return
		}
		if err := M(&second).Parse(M(&first).Append(nil)); err != nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("%+v came back as %+v, with %v", first, second, err)
		}
	})
}

func FuzzUplink(f *testing.F) {
	needs := packet.Needs{Repeats: true, RoundTrip: 41}
	fuzz(f, packet.Uplink{Generation: 5, Gap: true, Ack: 65535, HasProbe: true, Probe: 9, Needs: needs, HasInputs: true, Ahead: -70, Inputs: []byte{1}})
}

func FuzzDownlink(f *testing.F) {
	echo := packet.Echo{Probe: 1, Held: 300, Arrival: -20, Received: 2, Sent: 3, Late: 4, Hold: 100}
	fuzz(f, packet.Downlink{Running: true, End: 7, HasInputAck: true, InputAck: 3, HasEcho: true, Echo: echo, Sequence: 5, Forecast: []byte{2, 6}, Frames: []byte{0}})
}

func FuzzHello(f *testing.F) {
	fuzz(f, packet.Hello{Version: packet.Version, Revision: 2, Fingerprint: 1 << 63, Match: 3, Game: "game", Epoch: 4, FramesEnd: -1, StateTick: 5, StateChecksum: 6})
}

func FuzzSync(f *testing.F) {
	fuzz(f, packet.Sync{
		Generation: 7, Lockstep: true, Epoch: 2, Seats: 1<<31 | 2, Commands: [32]uint32{1: 5, 31: 6}, Tenures: [32]uint8{31: 2},
		Tick: 60, End: 61, Checksum: 9, Start: packet.FromDownload, Base: []byte{3}, Frames: []byte{4},
	})
}

func FuzzResync(f *testing.F) { fuzz(f, packet.Resync{Tick: 120}) }

func FuzzCommand(f *testing.F) { fuzz(f, packet.Command{Seat: 3, Tenure: 1, Data: []byte("go")}) }

func FuzzCommandAck(f *testing.F) { fuzz(f, packet.CommandAck{Seat: 3, Sealed: 1 << 31}) }

// racingPad has an input of four bytes with three buttons and a delta.
type racingPad struct{ packet.Pad }

func (p *racingPad) Parse(data []byte) error { return p.Pad.Parse(data, []byte{0, 0, 0, 7}, 1) }

func FuzzPad(f *testing.F) {
	fuzz(f, racingPad{packet.Pad{Sequence: 258, Input: []byte{1, 2, 3, 4}, Presses: []byte{0x21, 3}, Totals: make([]byte, 8)}})
}

func TestEveryInputAckComesBack(t *testing.T) {
	for ack := int32(-200); ack < 200; ack++ {
		var got packet.Downlink
		if err := got.Parse((&packet.Downlink{HasInputAck: true, InputAck: ack}).Append(nil)); err != nil || !got.HasInputAck || got.InputAck != ack {
			t.Errorf("%d came back as %+v, with %v", ack, got, err)
		}
	}
}

// The bytes are the examples in docs/protocol.md.
func TestDocumentedPackets(t *testing.T) {
	up := packet.Uplink{Generation: 1, Ready: true, Ack: 300, HasInputs: true, Ahead: 7, Inputs: []byte{0x86, 0x02, 0}}
	down := packet.Downlink{Running: true, End: 303, HasInputAck: true, InputAck: 2, Frames: []byte{0x1c, 0x1d, 0x19, 0}}
	down.Sequence, down.Forecast = 9, []byte{0x0c, 0x01}
	if got := fmt.Sprintf("% x / % x", up.Append(nil), down.Append(nil)); got != "49 2c 01 0e 86 02 00 / 4d 2f 01 09 02 0c 01 1c 1d 19 00" {
		t.Error(got)
	}
}

func TestExpand(t *testing.T) {
	for _, near := range []int64{0, 100, 65535, 65536, 1 << 30} {
		for _, offset := range []int64{-32768, -1, 0, 1, 32767} {
			if got := packet.Expand(uint16(near+offset), near); got != near+offset {
				t.Errorf("%d near %d came back as %d", near+offset, near, got)
			}
		}
	}
}

func TestPressCountsWrapAlone(t *testing.T) {
	counts := make(packet.PressCounts, 2)
	for range 17 {
		counts.Increment(0)
		counts.Increment(1)
		counts.Increment(1)
	}
	if counts.Get(0) != 1 || counts.Get(1) != 2 || counts.Get(2) != 0 {
		t.Errorf("the counts are %x", []byte(counts))
	}
}
