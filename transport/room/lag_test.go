package room_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
)

// distant holds up what a client sends to the room.
type distant struct {
	transport.Conn
	world *world
	link  *netsim.Link
}

func (w *world) holdUp(latency time.Duration) {
	w.wrap = func(conn transport.Conn) transport.Conn {
		return &distant{conn, w, netsim.NewLink(netsim.Conditions{Latency: latency}, 1)}
	}
}

func (d *distant) Poll() (transport.Packet, bool) {
	now := time.Duration(d.world.now.UnixNano())
	for packet, ok := d.Conn.Poll(); ok; packet, ok = d.Conn.Poll() {
		d.link.Send(now, packet.Data, packet.Reliable)
	}
	delivery, ok := d.link.Receive(now)
	return transport.Packet{Data: delivery.Data, Reliable: delivery.Reliable}, ok
}

func TestARoomPassesAnInputOnWhenItArrives(t *testing.T) {
	const latency, moment = 50 * time.Millisecond, time.Millisecond
	w := newWorld(t)
	w.holdUp(latency)
	config := play.Config{Session: rollback.SessionOptions{Delay: rollback.FixedDelay(0)}}
	ada, bo := w.join(config), w.join(config)
	w.start(ada.Link, 6000)
	for range 3000 {
		w.step(moment)
	}
	for push := range uint8(20) {
		ada.SetInput(0, tally.Game.Pack(tally.Input{Push: push + 1}))
		for next := ada.Session().InputTick(); ada.Session().InputTick() == next; {
			w.step(moment)
		}
		sent, seat := w.now, ada.Seats()[0]
		for tally.Game.State(bo.Session().Predicted()).Seats[seat].LastPush != push+1 && w.now.Sub(sent) < time.Second {
			w.step(moment)
		}
		sealed := tally.Game.State(bo.Session().Sealed()).Seats[seat].LastPush
		if took := w.now.Sub(sent); took > latency+2*moment || sealed == push+1 {
			t.Fatalf("push %d was seen after %v, and %d is sealed", push+1, took, sealed)
		}
	}
}

func TestAPlayerWhoIsTooFarIsToldAndDoesNotRedial(t *testing.T) {
	w := newWorld(t)
	ada := w.player("Ada")
	w.holdUp(3 * time.Second)
	bo := w.player("Bo")
	w.start(ada.Link, 6000)
	w.until("the end", 30*time.Second, func() bool { return bo.Status() == roomlink.Closed })
	if reason, ok := errors.AsType[*transport.Refusal](bo.Err()); !ok || !strings.Contains(reason.Message, "takes 3.0 s to the server and back") {
		t.Errorf("got %v", bo.Err())
	}
	equal(t, "the other's stalls", ada.Session().Stats().StalledTicks, 0)
}
