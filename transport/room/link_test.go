package room_test

import (
	"errors"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

func goodHello() *message.Hello {
	return &message.Hello{Game: "tally", Revision: 2, Schema: tally.Game.Fingerprint(2)}
}

func endOf(conn transport.Conn) error {
	for _, ok := conn.Poll(); ok; _, ok = conn.Poll() {
	}
	return conn.Err()
}

func (w *world) neverPanicked() {
	if fault, ok := errors.AsType[*core.PanicError](errors.Join(w.reports...)); ok {
		w.t.Fatalf("%v\n%s", fault, fault.Stack)
	}
}

func TestTheHelloComparesBuilds(t *testing.T) {
	changed := func(change func(*message.Hello)) []byte {
		hello := goodHello()
		change(hello)
		return message.Encode(hello)
	}
	for name, test := range map[string]struct {
		hello []byte
		want  transport.Cause
	}{
		"same":           {message.Encode(goodHello()), ""},
		"older protocol": {[]byte{byte(protocol.KindHello), message.Protocol - 1, 0xc1}, message.Outdated},
		"newer protocol": {[]byte{byte(protocol.KindHello), message.Protocol + 1, 0xc1}, message.Incompatible},
		"other game":     {changed(func(h *message.Hello) { h.Game = "chess" }), message.Incompatible},
		"older revision": {changed(func(h *message.Hello) { h.Revision-- }), message.Outdated},
		"newer revision": {changed(func(h *message.Hello) { h.Revision++ }), message.Incompatible},
		"other schema":   {changed(func(h *message.Hello) { h.Schema++ }), message.Outdated},
		"no schema":      {changed(func(h *message.Hello) { h.Schema = 0 }), message.Outdated},
		"older pad":      {changed(func(h *message.Hello) { h.Role, h.Revision = message.RolePad, 1 }), message.Outdated},
		"no such role":   {changed(func(h *message.Hello) { h.Role = 9 }), transport.Malformed},
		"not a hello":    {message.Encode(&protocol.Start{}), transport.Malformed},
	} {
		w := newWorld(t)
		conn := w.connect()
		_ = conn.SendMessage(test.hello)
		w.settle()
		equal(t, name, causeOf(endOf(conn)), test.want)
	}
}

func TestSilentConnectionsAreBoundedAndClosed(t *testing.T) {
	w := newWorld(t)
	w.player("Ada")
	conn := w.connect()
	for range 127 {
		w.connect()
	}
	equal(t, "the first", endOf(conn), nil)
	equal(t, "one too many", causeOf(endOf(w.connect())), transport.Unavailable)
	w.idle(12 * time.Second)
	equal(t, "cause", causeOf(endOf(conn)), transport.Unavailable)
}

func TestBadPacketsCostOnlyTheirSender(t *testing.T) {
	send := func(data []byte, times int) func(transport.Conn) {
		return func(conn transport.Conn) {
			for range times {
				_ = conn.SendMessage(data)
			}
		}
	}
	datagram := func(data ...byte) func(transport.Conn) { return func(conn transport.Conn) { conn.SendDatagram(data) } }
	for name, test := range map[string]struct {
		act  func(transport.Conn)
		want transport.Cause
	}{
		"empty":            {datagram(), transport.Malformed},
		"unknown datagram": {datagram(99), transport.Malformed},
		"short pong":       {datagram(byte(protocol.KindPong)), transport.Malformed},
		"short netcode":    {datagram(byte(protocol.NetcodeKind(1))), transport.Malformed},
		"another match's":  {datagram(byte(protocol.NetcodeKind(2))), ""},
		"huge array":       {send([]byte{byte(protocol.KindSetPlayers), 0xdd, 4, 0, 0, 0}, 1), transport.Malformed},
		"second hello":     {send(message.Encode(goodHello()), 1), transport.Malformed},
		"a room's message": {send(message.Encode(&message.View{}), 1), transport.Malformed},
		"too large":        {send(message.Encode(&message.SetPlayers{Players: []message.Entrant{{Picks: make([]byte, 9000)}}}), 1), transport.Limited},
		"too many":         {send(message.Encode(&protocol.Lesson{}), 200), transport.Limited},
		"too much":         {send(message.Encode(&protocol.SetPicks{Picks: make([]byte, 1<<20)}), 7), transport.Limited},
	} {
		w := newWorld(t)
		ada, bo := w.player("Ada"), w.player("Bo")
		w.start(ada.Link, 90)
		w.devices[bo.Link].hidden = true
		test.act(w.devices[bo.Link].conn)
		equal(t, name+": ticks that the other player was present", w.verified(ada.Link).Seats[0].Present, 90)
		equal(t, name, causeOf(endOf(w.devices[bo.Link].conn)), test.want)
	}
}

// FuzzRoom reads its input as packets: a byte for who sends it and how, a length, and the data.
func FuzzRoom(f *testing.F) {
	var script []byte
	for i, m := range []message.Message{
		goodHello(), &message.Hello{Game: "tally", Role: message.RolePad}, &message.SetPlayers{Players: entrants(2)},
		&protocol.Lesson{Steps: 2}, &protocol.Start{Lesson: true}, &protocol.Leave{}, &message.Remove{Member: 2}, &protocol.Stop{},
	} {
		data := message.Encode(m)
		script = append(append(script, byte(i%2), byte(len(data))), data...)
	}
	f.Add(script, true)
	f.Add(script, false)
	f.Fuzz(func(t *testing.T, script []byte, playing bool) {
		w := newParty(t)
		ada := w.player("Ada")
		w.screen()
		if playing {
			w.start(ada.Link, 1000)
		}
		var conns [4]transport.Conn
		for len(script) >= 2 {
			who, size := script[0], min(int(script[1]), len(script)-2)
			data, conn := script[2:2+size], &conns[who%4]
			script = script[2+size:]
			if *conn == nil || endOf(*conn) != nil {
				*conn = w.connect()
			}
			if who&4 == 0 {
				_ = (*conn).SendMessage(data)
			} else {
				(*conn).SendDatagram(data)
			}
			w.run(2 * frame)
		}
		w.neverPanicked()
		if ada.Status() != roomlink.Connected || !ada.Leads() {
			t.Fatalf("a bystander is %v: %v", ada.Status(), ada.Err())
		}
	})
}
