package meeting

import (
	"bytes"
	"encoding/hex"
	"errors"
	"net/netip"
	"slices"
	"testing"

	"github.com/retick/retick/transport"
)

type caller struct {
	transport.Conn
	device *Device
}

func join(t testing.TB, m *Meeting, id ID) caller {
	near, far := transport.Pipe()
	device, refusal := m.Join(far, id, nil)
	if refusal != nil {
		t.Fatal(refusal)
	}
	return caller{near, device}
}

// parcels returns the senders of what has arrived.
func (c caller) parcels() (from []ID) {
	for packet, ok := c.Poll(); ok; packet, ok = c.Poll() {
		_ = ReadParcels(packet.Data, func(id ID, _ []byte) { from = append(from, id) })
	}
	return from
}

func TestAParcelReachesOnlyADeviceOfItsOwnMeetingAndNamesItsSender(t *testing.T) {
	var ours, theirs Meeting
	ada, bo, cy, stranger := join(t, &ours, 1), join(t, &ours, 2), join(t, &ours, 3), join(t, &theirs, 4)
	ada.SendDatagram(AppendParcel(AppendParcel(AppendParcel(nil, 2, []byte("a")), 4, []byte("b")), 9, []byte("c")))
	if bytes, open := ada.device.Relay(); bytes != 1 || !open {
		t.Errorf("%d bytes were relayed, and open is %v", bytes, open)
	}
	if got := bo.parcels(); !slices.Equal(got, []ID{1}) || len(cy.parcels())+len(stranger.parcels()) > 0 {
		t.Errorf("the receiver got parcels from %v, or another got some", got)
	}
}

func TestANewerConnectionReplacesTheOlder(t *testing.T) {
	var m Meeting
	old, bo, fresh := join(t, &m, 1), join(t, &m, 2), join(t, &m, 1)
	if _, open := old.device.Relay(); open {
		t.Error("the older is still open")
	}
	bo.SendDatagram(AppendParcel(nil, 1, []byte("a")))
	if bo.device.Relay(); len(fresh.parcels()) != 1 {
		t.Error("the newer left with the older")
	}
}

func TestWhatIsNotAFewParcelsCostsTheConnection(t *testing.T) {
	var many []byte
	for range MaxParcels + 1 {
		many = AppendParcel(many, 1, []byte{0})
	}
	for _, packet := range [][]byte{{}, {KindRoster}, {KindParcels, 1}, many, AppendParcel(nil, 1, make([]byte, MaxParcel+1))} {
		c := join(t, &Meeting{}, 1)
		_ = c.SendMessage(packet)
		_, open := c.device.Relay()
		c.parcels()
		if refusal, _ := errors.AsType[*transport.Refusal](c.Err()); open || refusal == nil || refusal.Cause != transport.Malformed {
			t.Errorf("%.12x: %v", packet, c.Err())
		}
	}
}

// pion and Chromium read these answers in the tests of package webrtc and of the examples.
func TestSTUNAnswersABindingRequestAndNothingElse(t *testing.T) {
	request, _ := hex.DecodeString("000100002112a442000102030405060708090a0b")
	for from, want := range map[string]string{
		"192.0.2.1:32853":          "0101000c2112a442000102030405060708090a0b002000080001a147e112a643",
		"[::ffff:192.0.2.1]:32853": "0101000c2112a442000102030405060708090a0b002000080001a147e112a643",
		"[2001:db8::1]:32853":      "010100182112a442000102030405060708090a0b002000140002a1470113a9fa000102030405060708090a0a",
	} {
		answer := AnswerSTUN(nil, request, netip.MustParseAddrPort(from))
		if hex.EncodeToString(answer) != want {
			t.Errorf("%s: %x", from, answer)
		}
		if again := AnswerSTUN(nil, answer, netip.MustParseAddrPort(from)); again != nil {
			t.Error("an answer is answered, so two servers could be set on each other")
		}
	}
}

func FuzzServerPackets(f *testing.F) {
	request, _ := hex.DecodeString("000100002112a442000102030405060708090a0b")
	for _, seed := range [][]byte{request, (&Hello{}).Encode(), AppendParcel(nil, 2, []byte("a"))} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = ParseHello(data)
		if answer := AnswerSTUN(nil, data, netip.MustParseAddrPort("[2001:db8::1]:1")); len(answer) > 44 || answer != nil && !bytes.Equal(answer[4:20], data[4:20]) {
			t.Errorf("the answer is %x", answer)
		}
		var m Meeting
		ada := join(t, &m, 1)
		join(t, &m, 2)
		_ = ada.SendMessage(data)
		if bytes, _ := ada.device.Relay(); bytes > len(data) {
			t.Errorf("%d bytes became %d", len(data), bytes)
		}
	})
}
