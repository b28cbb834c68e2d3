package transport_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/retick/retick/transport"
)

func ExamplePipe() {
	player, server := transport.Pipe()
	_ = server.SendMessage([]byte("welcome"))
	server.Refuse(&transport.Refusal{Cause: transport.NoRoom, Message: "The room has ended."})

	for packet, ok := player.Poll(); ok; packet, ok = player.Poll() {
		fmt.Println(string(packet.Data), packet.Reliable)
	}
	fmt.Println(player.Err())
	// Output:
	// welcome true
	// The room has ended.
}

func TestUnreadDatagramsGiveWayToNewOnesAndMessagesStay(t *testing.T) {
	a, b := transport.Pipe()
	for i := range 1000 {
		a.SendDatagram(fmt.Append(nil, i))
		if i%100 == 0 {
			_ = a.SendMessage(fmt.Append(nil, i))
		}
	}
	var messages, datagrams []string
	for p, ok := b.Poll(); ok; p, ok = b.Poll() {
		if p.Reliable {
			messages = append(messages, string(p.Data))
		} else {
			datagrams = append(datagrams, string(p.Data))
		}
	}
	if got := fmt.Sprint(messages); got != "[0 100 200 300 400 500 600 700 800 900]" {
		t.Errorf("messages: %s", got)
	}
	if len(datagrams) > 128 || datagrams[len(datagrams)-1] != "999" {
		t.Errorf("datagrams: %v", datagrams)
	}
}

func TestBacklogEndsTheConnection(t *testing.T) {
	a, _ := transport.Pipe()
	for range transport.MaxBacklog>>20 + 1 {
		_ = a.SendMessage(make([]byte, 1<<20))
	}
	if err := a.Err(); !errors.Is(err, transport.ErrBacklog) {
		t.Fatalf("got %v", err)
	}
}

func TestErrWaitsForTheLastPacket(t *testing.T) {
	a, b := transport.Pipe()
	a.SendDatagram([]byte{1})
	a.Close()
	if err := b.Err(); err != nil {
		t.Fatalf("before polling: %v", err)
	}
	b.Poll()
	if err := b.Err(); !errors.Is(err, transport.ErrClosed) {
		t.Fatalf("after polling: %v", err)
	}
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	a, b := transport.Pipe()
	data := make([]byte, 40)
	if allocations := testing.AllocsPerRun(100, func() { a.SendDatagram(data); b.Poll() }); allocations != 0 {
		t.Fatalf("%v allocations a packet", allocations)
	}
}
