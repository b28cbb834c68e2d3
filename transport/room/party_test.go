package room_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// feedingLobby tells each pad its seat and its last push, at the greatest length allowed.
type feedingLobby struct{ room.DefaultLobby }

type pushFeed struct{ state *tally.State }

func (feedingLobby) NewFeed(match *core.Match) room.Feed { return &pushFeed{tally.Game.State(match)} }

func (f *pushFeed) Observe(match *core.Match) { f.state = tally.Game.State(match) }

func (f *pushFeed) Append(dst []byte, seat int) []byte {
	feed := [message.MaxFeed]byte{byte(seat), f.state.Seats[seat].LastPush}
	return append(dst, feed[:]...)
}

func newParty(t testing.TB) *world {
	return newWorld(t, withLobby(feedingLobby{room.DefaultLobby{Rules: tally.Game.Rules}}))
}

func TestTwoScreensAndFivePhonesRace(t *testing.T) {
	w := newParty(t)
	left, right := w.screen(), w.screen(message.Entrant{Name: "Keys"})
	var pads []*pad.Pad
	for i := range 5 {
		pads = append(pads, w.pad(pad.Config{Screen: []message.MemberID{left.Me(), right.Me()}[i%2]}))
	}
	equal(t, "the first phone leads", left.View().Leader, pads[0].Me())
	pads[1].Start()
	w.denied(pads[1].Link, message.NotLeader)

	pads[0].SetPicks(setupBytes(tally.Setup{Ticks: 600}))
	pads[0].StartLesson()
	w.settle()
	for _, p := range pads {
		p.Lesson(1)
		if p != pads[4] {
			p.Lesson(2)
		}
	}
	w.run(2 * time.Second)
	slowest, _ := pads[4].Player()
	equal(t, "while one is learning", fmt.Sprint(left.View().Phase, slowest.Lesson), fmt.Sprint(message.PhaseLesson, 1))
	pads[4].Lesson(2)
	w.untilTick(60)

	w.unplug(pads[2].Link)
	w.unplug(right.Link)
	pads[2] = w.pad(pad.Config{Token: pads[2].Token()})
	right = w.join(play.Config{Role: message.RoleScreen, Token: right.Token()})
	equal(t, "players on the reloaded screen", len(right.View().AppendPlayersOn(nil, right.Me())), 3)
	for i, p := range pads {
		p.SetInput([]byte{byte(10 + i)})
	}
	w.run(time.Second)
	for i, p := range pads {
		feed, _ := p.Feed()
		equal(t, "a feed's seat and push", fmt.Sprintf("%d", feed[:2]), fmt.Sprint([]int{i + 1, 10 + i}))
	}
	state := w.verified(pads[2].Link)
	for i := range pads {
		equal(t, "a phone's last input", state.Seats[i+1].LastPush, byte(10+i))
	}
	w.agrees(left)
	w.agrees(right)

	pads[0].StartLesson()
	w.settle()
	equal(t, "phase of the rematch", left.View().Phase, message.PhaseLesson)
	pads[0].Start()
	w.untilTick(1)
}

func TestPlacesOnAScreen(t *testing.T) {
	w := newParty(t)
	w.player("Online")
	w.refused(w.pad(pad.Config{}).Link, message.NoScreen)
	first := w.screen(entrants(2)...)
	w.pad(pad.Config{Screen: first.Me()})
	mover := w.pad(pad.Config{Screen: first.Me()})
	w.refused(w.pad(pad.Config{Screen: first.Me()}).Link, message.Full)
	first.SetPlayers(entrants(3)...)
	w.denied(first.Link, message.Full)
	equal(t, "a player who made the room keeps the lead", first.View().Leader, 1)

	second := w.screen()
	w.pad(pad.Config{})
	moved := w.pad(pad.Config{Screen: second.Me(), Token: mover.Token()})
	w.refused(mover.Link, message.Replaced)
	equal(t, "a phone that scans again", moved.Me(), mover.Me())
	w.pad(pad.Config{})
	w.pad(pad.Config{})
	w.refused(w.pad(pad.Config{}).Link, message.Full)
	view := first.View()
	equal(t, "players on each screen", fmt.Sprint(len(view.AppendPlayersOn(nil, first.Me())), len(view.AppendPlayersOn(nil, second.Me()))), "4 3")
}

func TestTheLeadPassesFromPhoneToPhoneToScreen(t *testing.T) {
	w := newParty(t)
	screen := w.screen()
	first, second := w.pad(pad.Config{}), w.pad(pad.Config{})
	first.Leave()
	w.settle()
	equal(t, "the second phone leads", second.Leads(), true)
	second.Leave()
	w.settle()
	equal(t, "the screen leads", screen.Leads(), true)
	screen.Start()
	w.denied(screen.Link, message.Invalid)
}

func TestRemovingAScreenRemovesItsPhones(t *testing.T) {
	w := newParty(t)
	ada, screen := w.player("Ada"), w.screen()
	phone := w.pad(pad.Config{})
	ada.Remove(screen.Me())
	w.refused(phone.Link, message.Removed)
	equal(t, "members", len(ada.View().Members), 1)
}

func TestPhonesAreToldOfADesertedRoomAndJoinTheNextScreen(t *testing.T) {
	w := newParty(t)
	screen := w.screen()
	phone := w.pad(pad.Config{})
	screen.Leave()
	w.idle(18 * time.Second)
	equal(t, "deserted after 18 s", phone.View().Deserted, false)
	w.idle(4 * time.Second)
	equal(t, "deserted after 22 s", phone.View().Deserted, true)
	next := w.screen()
	w.idle(2 * time.Second)
	equal(t, "deserted with a new screen", phone.View().Deserted, false)
	equal(t, "players on it", len(next.View().AppendPlayersOn(nil, next.Me())), 1)
}

func TestAScreenThatLostItsTokenGetsItsPhonesBackButARivalDoesNot(t *testing.T) {
	w := newParty(t)
	lost := w.screen()
	phone, rival := w.pad(pad.Config{}), w.screen()
	w.unplug(lost.Link)
	w.settle()
	again := w.screen()
	screenOfPhone := func() message.MemberID { member, _ := rival.View().Member(phone.Me()); return member.Screen }
	w.idle(18 * time.Second)
	equal(t, "its screen after 18 s", screenOfPhone(), lost.Me())
	w.idle(4 * time.Second)
	equal(t, "its screen after 22 s", screenOfPhone(), again.Me())
}

func TestTheStartWaitsForAScreenButNotForALockedPhone(t *testing.T) {
	w := newParty(t)
	screen := w.screen()
	leader, locked := w.pad(pad.Config{}), w.pad(pad.Config{})
	w.unplug(locked.Link)
	w.idle(5 * time.Minute)
	w.plug(locked.Link)
	w.devices[locked.Link].hidden, w.devices[screen.Link].hidden = true, true
	leader.Start()
	w.run(3 * time.Second)
	equal(t, "tick while the screen loads", w.room.Stats().Tick, 0)
	w.devices[screen.Link].hidden = false
	w.until("the first tick", time.Second, func() bool { return w.room.Stats().Tick > 0 })

	woken := w.pad(pad.Config{Token: locked.Token()})
	equal(t, "the woken phone's mark", w.verified(woken.Link).Seats[1].Mark, core.Present)
}

func TestTapsFromBeforeAGapAreNotPlayed(t *testing.T) {
	w := newParty(t)
	w.screen()
	phone := w.pad(pad.Config{})
	tap := func() {
		phone.SetInput([]byte{0, 1})
		phone.SetInput([]byte{0, 0})
		w.settle()
	}
	w.start(phone.Link, 600)
	w.run(time.Second)
	tap()
	w.unplug(phone.Link)
	tap()
	tap()
	w.run(time.Second)
	w.plug(phone.Link)
	w.run(3 * time.Second)
	tap()
	equal(t, "taps", w.verified(phone.Link).Seats[0].Taps, 2)
}

// meter counts the bytes that cross a connection.
type meter struct {
	transport.Conn
	in, out int
}

func (m *meter) SendDatagram(data []byte) { m.out += len(data); m.Conn.SendDatagram(data) }

func (m *meter) SendMessage(data []byte) error { m.out += len(data); return m.Conn.SendMessage(data) }

func (m *meter) Poll() (transport.Packet, bool) {
	packet, ok := m.Conn.Poll()
	m.in += len(packet.Data)
	return packet, ok
}

func TestAPhoneIsCheapAndQuick(t *testing.T) {
	w := newParty(t)
	screen := w.screen()
	count := &meter{}
	w.wrap = func(conn transport.Conn) transport.Conn { count.Conn = conn; return count }
	phone := w.pad(pad.Config{})
	w.start(phone.Link, 1000)
	w.run(time.Second)

	count.in, count.out = 0, 0
	slowest, feeds := 0, 0
	for i := 1; i <= 600; i++ {
		phone.SetInput([]byte{byte(i)})
		w.step(frame)
		if shown := tally.Game.State(screen.Session().Predicted()).Seats[0].LastPush; i > 10 {
			slowest = max(slowest, int(byte(i)-shown))
		}
		if _, fresh := phone.Feed(); fresh {
			feeds++
		}
	}
	t.Logf("%d bytes a second up, %d down, %d feeds a second; shown after at most %d ticks", count.in/10, count.out/10, feeds/10, slowest)
	if count.in > 10_000 || count.out > 10_000 || feeds < 110 || slowest > 3 {
		t.Fail()
	}
}
