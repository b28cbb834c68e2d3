package message_test

import (
	"bytes"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/room/message"
)

func Example() {
	data := message.Encode(&message.Remove{Member: 3})
	decoded, err := message.Decode(data)
	fmt.Printf("%q %+v %v\n", data, decoded, err)
	// Output: "\x06\x81\xa6member\x03" &{Member:3 Player:0} <nil>
}

func samples() map[byte]message.Message {
	return map[byte]message.Message{
		1:  &message.Hello{Game: "g", Revision: 1, Schema: 1 << 63, Role: message.RolePad, Token: "t", Players: []message.Entrant{{Name: "Ada"}}},
		2:  &protocol.SetPicks{Picks: []byte{1}, Assets: core.Assets{{2}}},
		3:  &message.SetPlayers{Players: []message.Entrant{{Picks: []byte{3}}}},
		4:  &protocol.Start{Lesson: true},
		5:  &protocol.Stop{},
		6:  &message.Remove{Member: 2},
		7:  &protocol.Lesson{Steps: 2},
		8:  &protocol.Leave{},
		32: &message.Welcome{Code: "KXBQ", Member: 1, Token: "t"},
		33: &message.View{
			Members: []message.Member{{ID: 1}}, Players: []message.Player{{ID: 1, Seat: message.NoSeat}},
			Results: []message.Result{{Players: []message.PlayerID{1, 0}, Checksum: 1 << 63}},
		},
		34: &protocol.Assets{Assets: core.Assets{{1}}},
		35: &protocol.Match{Number: 1, Spec: &core.Spec{Game: "g", Seats: 2}, Seats: []int{0, 1}},
		36: &protocol.Denied{Cause: "full", Text: "No."},
	}
}

func TestEachMessageHasItsDocumentedKindAndSurvivesTheWire(t *testing.T) {
	for kind, sent := range samples() {
		data := message.Encode(sent)
		if got, err := message.Decode(data); data[0] != kind || err != nil || !reflect.DeepEqual(got, sent) {
			t.Errorf("kind %d went as %d and came back as %+v, %v", kind, data[0], got, err)
		}
		for size := range data {
			if _, err := message.Decode(data[:size]); err == nil {
				t.Errorf("kind %d was read from %d of its %d bytes", kind, size, len(data))
			}
		}
	}
}

func TestAMessageOfVeryManyValuesIsRefused(t *testing.T) {
	if _, err := message.Decode(message.Encode(&protocol.SetPicks{Assets: make(core.Assets, 1<<20)})); err == nil {
		t.Error("a million empty assets were decoded")
	}
}

func FuzzDecode(f *testing.F) {
	for _, sample := range samples() {
		f.Add(message.Encode(sample))
	}
	f.Add(protocol.AppendRoundTrip(protocol.AppendCounted(nil, protocol.KindPing, 1), 1, time.Second))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, body, err := protocol.ReadCounted(data); err == nil {
			_ = protocol.ReadRoundTrips(body, func(uint32, int) {})
		}
		first, err := message.Decode(data)
		if err != nil {
			return
		}
		encoded := message.Encode(first)
		if second, err := message.Decode(encoded); err != nil || !bytes.Equal(message.Encode(second), encoded) {
			t.Fatalf("%+v came back as %+v, %v", first, second, err)
		}
	})
}
