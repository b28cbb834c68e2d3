package pad_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/client/racing/internal/cockpit"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

const tick = time.Second / sim.TickRate

// meter counts the bytes that cross a phone's connection, and delays its datagrams.
type meter struct {
	transport.Conn
	up, down int
	air      *netsim.Link
	now      *time.Duration
}

func (m *meter) SendDatagram(data []byte) {
	m.up += len(data)
	m.air.Send(*m.now, data, false)
}

func (m *meter) deliver() {
	for packet, ok := m.air.Receive(*m.now); ok; packet, ok = m.air.Receive(*m.now) {
		m.Conn.SendDatagram(packet.Data)
	}
}

func (m *meter) Poll() (transport.Packet, bool) {
	packet, ok := m.Conn.Poll()
	m.down += len(packet.Data)
	return packet, ok
}

// sofa is a real race in virtual time: a room, a screen that draws 60 frames a second, and a driver
// whose phone is pumped as its page does it.
type sofa struct {
	host   *play.Host
	screen *play.Client
	phone  *pad.Pad
	meter  meter

	now, pumped, drawn time.Duration
	// beat is how far the screen's frames are out of step with the room's ticks.
	beat time.Duration
}

func newSofa(t *testing.T, oneWay time.Duration) *sofa {
	s := &sofa{}
	var err error
	if s.host, err = play.NewHost(room.Config{Rules: sim.Game.Rules, Lobby: lobby.Rules{}}); err != nil {
		t.Fatal(err)
	}
	s.screen = s.host.Join(play.Config{Rules: sim.Game.Rules, Role: message.RoleScreen})
	s.screen.Update(0)
	s.host.Update(0)
	s.phone = pad.Join(pad.Config{Game: cockpit.Game, Code: "KXBQ", DialInPlace: true, Dial: func(ctx context.Context, code string) (_ transport.Conn, err error) {
		s.meter.Conn, err = s.host.Dial(ctx, code)
		return &s.meter, err
	}})
	s.screen.SetConditions(netsim.Conditions{Latency: oneWay})
	s.meter.air, s.meter.now = netsim.NewLink(netsim.Conditions{Latency: oneWay}, 1), &s.now
	s.run(time.Second)
	s.phone.Start()
	s.run(8 * time.Second)
	if !s.phone.Playing() || sim.Game.State(s.screen.Session().Predicted()).Phase != sim.Racing {
		t.Fatalf("the race has not started: %v, %v", s.phone.Err(), s.phone.TakeDenied())
	}
	return s
}

func (s *sofa) pump() {
	s.phone.Update(s.now - s.pumped)
	s.pumped = s.now
}

func (s *sofa) run(d time.Duration) {
	for range d / time.Millisecond {
		s.now += time.Millisecond
		if s.now-s.pumped >= s.phone.Wait() {
			s.pump()
		}
		s.meter.deliver()
		if (s.now+s.beat)/tick != (s.drawn+s.beat)/tick {
			s.screen.Update(s.now - s.drawn)
			s.drawn = s.now
		}
		s.host.Update(time.Millisecond)
	}
}

func (s *sofa) touch(in input.Input) {
	packed := cockpit.Pack(in)
	s.phone.SetInput(packed[:])
	s.pump()
}

func (s *sofa) kart() *sim.Racer { return &sim.Game.State(s.screen.Session().Predicted()).Racers[0] }

func TestATouchReachesTheScreensKartWithinThreeTicksOfTheNetwork(t *testing.T) {
	for _, oneWay := range []time.Duration{0, 10 * time.Millisecond, 40 * time.Millisecond} {
		s, random := newSofa(t, oneWay), rand.New(rand.NewPCG(1, 2))
		const touches = 200
		var extras []float64
		var total float64
		for i := range uint8(touches) {
			s.beat = time.Duration(i/20) * tick / 10
			s.run(time.Duration(random.IntN(120)) * time.Millisecond)
			touched, in := s.now, input.Input{Throttle: i + 1}
			for s.touch(in); s.kart().Input != in && s.now-touched < time.Second; {
				s.run(time.Millisecond)
			}
			extra := float64(s.now-touched-2*oneWay) / float64(tick)
			total, extras = total+extra, append(extras, extra)
		}
		slices.Sort(extras)
		// The worst touch waits in full for the next tick, the jitter buffer and the next frame.
		worst := extras[touches-1]
		t.Logf("network %v: %.1f ticks more on average, %.1f at worst", 2*oneWay, total/touches, worst)
		if worst > 3 {
			t.Fail()
		}
	}
}

func TestAPhoneThatNeverKeepsStillUsesUnderAKilobyteASecond(t *testing.T) {
	s := newSofa(t, 0)
	s.meter.up, s.meter.down = 0, 0
	const seconds = 10
	for i := range seconds * 1000 {
		s.touch(input.Input{Steer: int8(i), Throttle: input.Full})
		s.run(time.Millisecond)
	}
	up, down := s.meter.up/seconds, s.meter.down/seconds
	t.Logf("%d bytes a second up, %d down", up, down)
	if max(up, down) >= 1000 || min(up, down) < 100 {
		t.Fail()
	}
}

func TestABotDrivesWhileThePhoneIsLockedAndItsTapsAreNotPlayedLater(t *testing.T) {
	s := newSofa(t, 0)
	s.phone.SetAway(true)
	s.run(3 * time.Second)
	s.touch(input.Input{Buttons: input.Hop})
	s.touch(input.Input{Brake: 9})
	s.run(time.Second)
	if !s.kart().Bot {
		t.Fatal("no bot took the wheel")
	}
	s.phone.SetAway(false)
	for range 60 {
		if s.run(tick); !s.kart().Bot && s.kart().Input != (input.Input{Brake: 9}) {
			t.Fatalf("the phone came back with %+v", s.kart().Input)
		}
	}
	if s.kart().Bot {
		t.Error("the phone did not get the wheel back")
	}
}
