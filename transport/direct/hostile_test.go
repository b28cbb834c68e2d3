package direct

import (
	"context"
	"encoding/binary"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/meeting"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

const testCode, testCredential = "DRCT", "a ticket"

// stub is a device, and a test in the place of both the server and the one other device.
type stub struct {
	*device
	other *link
}

// newStub makes the room if it has no code, and is otherwise the guest of the other.
func newStub(code string) stub {
	near, far := transport.Pipe()
	dial := func(context.Context, string) (transport.Conn, error) { return near, nil }
	ticket := func(context.Context) (string, error) { return testCredential, nil }
	d := Join(Config{Play: play.Config{Rules: tally.Game.Rules, Dial: dial, DialInPlace: true, Code: code, Credential: ticket}}, nil).(*device)
	_ = far.SendMessage(meeting.Encode(&meeting.Roster{Code: testCode, Devices: []meeting.ID{1, d.id}}, meeting.KindRoster))
	d.Update(0)
	s := stub{d, d.link(1)}
	said, _ := binary.Append([]byte{kindBeat}, binary.LittleEndian, beat{Count: 1, Epoch: 1, YourEpoch: s.other.epoch, Role: role{Hosts: code != ""}})
	d.receive(s.other, said, false)
	s.pass(4 * time.Millisecond)
	return s
}

func (s stub) pass(d time.Duration) {
	for range 4 {
		s.Update(d / 4)
	}
}

func (s stub) say(m message.Message) {
	s.receiveMessage(s.other, append([]byte{kindFromRoom, 1}, message.Encode(m)...))
}

func TestAHostThatSaysWhatNoRoomWouldIsLeft(t *testing.T) {
	members := []message.Member{{ID: 1}}
	for want, m := range map[string]message.Message{
		"another room":     &message.Welcome{Code: "../x"},
		"another menu":     &message.Welcome{Code: testCode, Menu: []byte{1}},
		"no phase":         &message.View{Code: testCode, Phase: 9},
		"too full":         &message.View{Code: testCode, MaxPlayers: 1 << 40},
		"no role":          &message.View{Code: testCode, Members: []message.Member{{ID: 1, Role: 7}}},
		"out of place":     &message.View{Code: testCode, MaxPlayers: 2, Members: members, Players: []message.Player{{Member: 1, Seat: 99}}},
		"no picks":         &message.View{Code: testCode, MaxPlayers: 2, Members: members, Players: []message.Player{{Member: 1, Picks: []byte{9}}}},
		"out of range":     &message.View{Code: testCode, Results: []message.Result{{Ticks: -1}}},
		"a saved match":    &message.View{Code: testCode, Results: []message.Result{{Saved: "a code"}}},
		"cannot be used: ": &message.View{Code: testCode, Picks: []byte{0xc1}},
		"no spec":          &protocol.Match{Number: 1},
	} {
		s := newStub(testCode)
		s.say(m)
		if s.pass(time.Millisecond); s.client.Err() == nil || !strings.Contains(s.client.Err().Error(), want) || s.client.View().Code != "" {
			t.Errorf("%s: the client has %v", want, s.client.Err())
		}
	}
}

func TestAnEndlessMessageCostsOnlyItsLink(t *testing.T) {
	s := newStub("")
	epoch, le := s.other.epoch, binary.LittleEndian
	for number := range uint32(maxMessage/pieceBytes + 2) {
		header := le.AppendUint32(le.AppendUint32(le.AppendUint32([]byte{kindPiece}, 1), epoch), number)
		s.receive(s.other, append(append(header, 1), make([]byte, pieceBytes)...), true)
	}
	if s.pass(time.Millisecond); s.other.epoch == epoch || len(s.other.stream.partial) > 0 || s.client.Err() != nil {
		t.Errorf("the link holds %d bytes, and the host's client has %v", len(s.other.stream.partial), s.client.Err())
	}
}

func TestOffersThatLeadNowhereAreAnsweredOnlySoOften(t *testing.T) {
	s, lines := newStub(testCode), 0
	s.connect = func(LineConfig) (Line, error) {
		lines++
		return nil, errClosed
	}
	s.ShowAddress()
	for attempt := range byte(20) {
		s.other.heardAt = s.now
		s.receiveSignal(s.other, attempt+1, "v=0")
		s.pass(lineRetry)
	}
	if lines != maxLineTries {
		t.Errorf("%d were answered", lines)
	}
}

func TestAStrangerWhoNeverSaysHowItStandsCannotHoldUpATakeover(t *testing.T) {
	s := newStub(testCode)
	stranger := s.newLink(2)
	stranger.listed = true
	if !s.comesFirst(stranger) {
		t.Error("a device that has just come is not waited for")
	}
	s.pass(playPatience)
	if s.receive(stranger, []byte{0, 0}, false); s.comesFirst(stranger) {
		t.Error("it is still waited for")
	}
}

// Whatever another device sends, as a guest or as the host, this one goes on or ends with a sentence. A guest then
// loses that host, and takes over with the copy that it was given.
func FuzzWhatAnotherDeviceSends(f *testing.F) {
	source := newStub("")
	source.client.Start()
	for range 8 {
		source.pass(500 * time.Millisecond)
	}
	f.Add(meeting.Encode(source.copy.since(&feed{}, true), kindCopy, 1, 0))
	f.Add(append([]byte{kindFromRoom, 1}, message.Encode(source.client.View())...))
	f.Add(append([]byte{kindToRoom, 1}, message.Encode(&message.Hello{Game: "tally", Revision: 2})...))
	f.Add([]byte{kindSendAway, 1, 'a', 0, 'b'})
	f.Add([]byte{kindSignal, 1, 'v', '='})
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, code := range []string{"", testCode} {
			s := newStub(code)
			s.receive(s.other, data, false)
			s.receive(s.other, data, true)
			if len(data) > 0 {
				s.receiveMessage(s.other, data)
			}
			s.pass(time.Millisecond)
			s.receiveMessage(s.other, []byte{kindGoodbye})
			s.pass(2 * time.Second)
			if err := s.client.Err(); code == "" && err != nil {
				t.Errorf("a guest ended the host's own stay: %v", err)
			} else if refusal, ok := errors.AsType[*transport.Refusal](err); ok && len(refusal.Message) > maxRefusal {
				t.Errorf("a sentence has %d bytes", len(refusal.Message))
			}
			s.Close()
		}
	})
}

func TestTheHostIsNotSentTheCredential(t *testing.T) {
	s := newStub(testCode)
	if len(s.other.stream.pieces) == 0 {
		t.Fatal("the host was sent nothing")
	}
	for _, p := range s.other.stream.pieces {
		if strings.Contains(string(p.data), testCredential) {
			t.Errorf("the host was sent %q", p.data)
		}
	}
}
