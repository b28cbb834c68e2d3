package roomlink

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/page"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/internal/wiring"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/roomcode"
)

// wire is a Link's [wiring.Wire].
type wire struct{ link *Link }

// New returns a link that will dial on its first update. It is for packages play and pad.
func New(config wiring.Config) (*Link, wiring.Wire) {
	config.Hello.Build = cmp.Or(config.Hello.Build, page.Build())
	l := &Link{config: config, view: &message.View{}}
	if config.Dial == nil {
		l.end(errors.New("no Dial was given"))
	} else if config.Code != "" {
		var err error
		if l.config.Code, err = roomcode.Parse(config.Code); err != nil {
			l.end(&transport.Refusal{Cause: transport.NoRoom, Message: fmt.Sprintf("Check the code: %v.", err)})
		}
	}
	return l, wire{l}
}

func (w wire) Now() time.Duration { return w.link.now }

func (w wire) Fail(err error) { w.link.end(err) }

func (w wire) Request(request message.Message) { w.link.request(request) }

func (w wire) Send(kind protocol.Kind, packet []byte, reliable bool) {
	if l := w.link; l.welcomed {
		l.scratch = append(append(l.scratch[:0], byte(kind)), packet...)
		l.send(l.scratch, reliable)
	}
}

func (w wire) Update(elapsed time.Duration) {
	l := w.link
	since := l.now
	l.now += max(elapsed, 0)
	if l.status != Closed && l.conn == nil {
		l.connect()
	}
	if l.conn != nil {
		l.poll(since)
	}
}

func (l *Link) poll(since time.Duration) {
	var wall time.Time
	for l.conn != nil {
		packet, ok := l.conn.Poll()
		if !ok {
			break
		}
		at := l.now
		if l.conn.Kind() != transport.Memory {
			// A packet may have waited most of a frame, which is not the network's doing.
			if wall.IsZero() {
				wall = time.Now()
			}
			at = max(at-max(wall.Sub(packet.At), 0), since)
		}
		l.arrive(packet.Data, packet.Reliable, at)
	}
	l.release()
	if l.conn != nil {
		if err := l.conn.Err(); err != nil {
			l.lose(err)
		}
	}
}

func (l *Link) transmit(data []byte, reliable bool) {
	if reliable {
		_ = l.conn.SendMessage(data) // A failure ends the connection, which the next poll sees.
	} else {
		l.conn.SendDatagram(data)
	}
}

func (l *Link) receive(data []byte, at time.Duration) {
	var err error
	switch {
	case len(data) == 0:
		err = protocol.ErrShort
	case protocol.Kind(data[0]).IsNetcode(), protocol.Kind(data[0]) == protocol.KindFeed:
		if l.welcomed {
			err = l.config.Handler.Packet(data, at)
		}
	case protocol.Kind(data[0]) == protocol.KindPing:
		err = l.answerPing(data)
	default:
		err = l.receiveMessage(data, at)
	}
	if refusal, ok := errors.AsType[*transport.Refusal](err); ok {
		l.end(refusal)
	} else if err != nil {
		l.end(fmt.Errorf("the server sent something that this version cannot use: %w", err))
	}
}

func (l *Link) answerPing(ping []byte) error {
	count, trips, err := protocol.ReadCounted(ping)
	if err != nil {
		return err
	}
	l.scratch = protocol.AppendCounted(l.scratch[:0], protocol.KindPong, count)
	l.send(l.scratch, false)
	l.changes++
	return protocol.ReadRoundTrips(trips, func(member uint32, millis int) {
		for i, m := range l.view.Members {
			if m.ID == message.MemberID(member) {
				l.view.Members[i].PingMillis = millis
			}
		}
	})
}

func (l *Link) receiveMessage(data []byte, at time.Duration) error {
	decoded, err := message.Decode(data)
	if err != nil {
		return err
	}
	l.changes++
	switch m := decoded.(type) {
	case *message.Welcome:
		l.me, l.config.Code, l.config.Hello.Token, l.welcomed = m.Member, m.Code, m.Token, true
		l.menu = m.Menu
		queued := l.queued
		l.queued = nil
		for _, request := range queued {
			l.send(request, true)
		}
	case *message.View:
		for i, member := range m.Members {
			before, _ := l.view.Member(member.ID)
			m.Members[i].PingMillis = before.PingMillis
		}
		l.view, l.viewedAt, l.status = m, at, Connected
		token, _ := message.SplitToken(l.Token())
		l.config.Hello.Token = message.JoinToken(token, m.Receipts)
		l.config.Handler.Viewed(m)
	case *protocol.Assets:
		l.assets = m.Assets
	case *protocol.Denied:
		l.denied = &transport.Refusal{Cause: transport.Cause(m.Cause), Message: m.Text}
	case *protocol.Match:
		if m.RoomAssets && m.Spec != nil {
			m.Spec.Assets = l.assets
		}
		return l.config.Handler.Match(m)
	default:
		return fmt.Errorf("a room cannot send a message of kind %d", m.Kind())
	}
	return nil
}
