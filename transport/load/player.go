package load

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

// baselineWindow is how long the earliest frame stands as "on time". A host that stalls moves its clock.
const baselineWindow = 2 * time.Second

// player is one client and what is known of it.
type player struct {
	*play.Client
	table *table
	// member is who the room first said that this is.
	member message.MemberID
	dials  atomic.Int64
	name   string
	// reloads counts the times that it was turned away as another build.
	reloads int
	status  roomlink.Status

	// arrived is when the first netcode datagram came that no sealed frame has been put down to.
	arrived time.Time
	tick    core.Tick
	// earliest holds the earliest time for tick 0 that the frames of this window and the last imply.
	earliest    [2]time.Time
	windowStart time.Time
}

func newPlayer(t *table, code string) *player {
	p := &player{table: t}
	p.join(play.Config{Code: code, Name: fmt.Sprintf("Load %d", len(t.players)+1)})
	return p
}

func (p *player) join(config play.Config) {
	t := p.table
	config.Rules, config.Dial, config.Picks, config.Role = t.Rules, p.dial, t.Picks, message.RolePlayer
	config.Session = rollback.SessionOptions{SkipPrevious: true}
	if names := slices.Sorted(maps.Keys(t.Builds)); len(names) > 0 {
		config.Build = names[p.reloads%len(names)]
		config.Rules = t.Builds[config.Build]
	}
	p.Client, p.name = play.Join(config), config.Name
}

// reload reports whether the player was turned away, and has another build to try.
func (p *player) reload() bool {
	refusal, refused := errors.AsType[*transport.Refusal](p.Err())
	if !refused || refusal.Cause != message.Outdated || len(p.table.Builds) < 2 {
		return false
	}
	p.reloads++
	p.dials.Add(-1) // With the next server as well as the next build, a new room might never get a pair that agree.
	p.join(play.Config{Code: p.Code(), Token: p.Token(), Name: p.name})
	return true
}

func (p *player) dial(ctx context.Context, code string) (transport.Conn, error) {
	dials := p.table.dials
	conn, err := dials[(p.table.number+int(p.dials.Add(1))-1)%len(dials)](ctx, code)
	if err != nil {
		return nil, err
	}
	return &meteredConn{Conn: conn, player: p}, nil
}

func (p *player) update(now time.Time, elapsed time.Duration) {
	t := p.table
	if seats := p.Seats(); t.Drive != nil && len(seats) > 0 {
		p.SetInput(0, t.Drive(p.Session().Predicted(), seats[0]))
	}
	if p.Update(elapsed); p.reload() || p.reloads > 0 && p.Status() == roomlink.Connecting {
		return
	}

	status := p.Status()
	if status == roomlink.Connected && p.status == roomlink.Reconnecting {
		t.reconnects++
	}
	p.status = status
	if p.member == 0 {
		p.member = p.Me()
	}
	t.desyncs += len(p.Output().Desyncs)
	switch session := p.Session(); {
	case status == roomlink.Closed && p.member == 0:
		t.failf("a player could not join: %v", p.Err())
	case status == roomlink.Closed:
		t.loseSeat(fmt.Sprint(p.Err()))
	case p.Me() != p.member:
		t.loseSeat("the room took them for somebody new")
	case p.Output().LostSeats != 0 || session != nil && len(p.Seats()) == 0:
		t.loseSeat("the match goes on without them")
	case session == nil:
		p.tick, p.arrived = 0, time.Time{}
	default:
		p.timeFrames(now)
	}
}

// timeFrames measures how late each sealed frame came, against the earliest of those around it.
func (p *player) timeFrames(now time.Time) {
	session, live := p.Session(), p.table.Live
	tick, last, arrived := session.Sealed().Tick(), p.tick, p.arrived
	p.tick, p.arrived = tick, time.Time{}
	if p.Output().Jumped || tick < last || last == 0 {
		p.earliest = [2]time.Time{}
		return
	}
	if tick == last || arrived.IsZero() {
		return
	}
	period := time.Second / time.Duration(session.Sealed().Spec().TicksPerSecond())
	origin := arrived.Add(-time.Duration(last) * period)
	if p.earliest[0].IsZero() {
		p.earliest, p.windowStart = [2]time.Time{origin, origin}, now
	} else if now.Sub(p.windowStart) > baselineWindow {
		p.earliest, p.windowStart = [2]time.Time{origin, p.earliest[0]}, now
	} else if origin.Before(p.earliest[0]) {
		p.earliest[0] = origin
	}
	live.lateness.add(max(origin.Sub(p.earliest[0]), origin.Sub(p.earliest[1])), int64(tick-last))
	live.roundTrips.add(session.Stats().RoundTrip, 1)
}

// meteredConn counts bytes, and notes when frames arrive.
type meteredConn struct {
	transport.Conn
	player *player
}

func (c *meteredConn) SendDatagram(data []byte) {
	c.player.table.bytesUp += int64(len(data))
	c.Conn.SendDatagram(data)
}

func (c *meteredConn) SendMessage(data []byte) error {
	c.player.table.bytesUp += int64(len(data))
	return c.Conn.SendMessage(data)
}

func (c *meteredConn) Poll() (transport.Packet, bool) {
	packet, ok := c.Conn.Poll()
	p := c.player
	p.table.bytesDown += int64(len(packet.Data))
	if len(packet.Data) > 0 && !packet.Reliable && protocol.Kind(packet.Data[0]).IsNetcode() && p.arrived.IsZero() {
		p.arrived = packet.At
	}
	return packet, ok
}
