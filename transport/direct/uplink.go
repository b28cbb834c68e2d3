package direct

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/dialing"
	"github.com/retick/retick/transport/internal/meeting"
	"github.com/retick/retick/transport/play/roomlink"
)

// unreachable is the cause of the refusals that a device gives its own client. Trying again may help.
const unreachable transport.Cause = "unreachable"

// uplink is a device's connection to the server. It is dialled again for as long as the device is in the room.
type uplink struct {
	hello    meeting.Hello
	conn     transport.Conn
	attempt  dialing.Attempt
	failures int
	nextDial time.Duration

	// answered is set by the first roster, and listed by the first on this connection.
	answered, listed bool
	servers          []ICEServer
	// settledAt is when the others will have found the server too, and heardAt when it last sent anything.
	settledAt, heardAt, probedAt time.Duration

	allowance *rate.Limiter
	// batch gathers a step's datagrams. A connection keeps only a few that it has yet to send.
	batch, scratch []byte
	parcels        int
}

func newUplink() uplink {
	return uplink{heardAt: longAgo, allowance: rate.NewLimiter(relayBytesPerSecond, windowBytes)}
}

func (d *device) mindServer() {
	u := &d.server
	if u.conn == nil {
		d.dialServer()
	}
	for polls := 0; u.conn != nil && polls < maxPolls; polls++ {
		packet, ok := u.conn.Poll()
		var err error
		if ok {
			u.heardAt, err = d.now, d.receiveFromServer(packet)
		} else if err = u.conn.Err(); err == nil {
			return
		}
		if err != nil {
			d.loseServer(err)
		}
	}
}

func (d *device) dialServer() {
	u := &d.server
	if !u.attempt.UnderWay() && d.now >= u.nextDial {
		config := &d.config.Play
		ask := meeting.Ask{Code: d.code, Again: u.answered || config.Token != ""}
		u.attempt.Start(d.timer == nil, func(ctx context.Context) (result dialing.Result) {
			if result.Credential, result.Err = config.Credential.Get(ctx); result.Err == nil {
				result.Conn, result.Err = config.Dial(ctx, ask.String())
			}
			return result
		}, d.signal)
	}
	if result, answered := u.attempt.Take(); result.Err != nil {
		d.loseServer(result.Err)
	} else if answered {
		hello := u.hello
		u.conn, hello.Credential = result.Conn, result.Credential
		u.conn.Notify(d.wake)
		_ = u.conn.SendMessage(hello.Encode()) // A failure ends the connection, which the next poll sees.
	}
}

func (d *device) loseServer(err error) {
	u := &d.server
	if u.conn != nil {
		u.conn.Close()
	}
	u.conn, u.listed, u.nextDial = nil, false, d.now+min(firstRedial<<min(u.failures, 8), slowRedial)
	u.failures++
	refusal, refused := errors.AsType[*transport.Refusal](err)
	switch {
	case u.answered || refused && refusal.Cause == transport.Unavailable:
	case refused:
		d.failure = refusal
	case u.failures >= firstDials && d.config.Play.Token == "":
		d.failure = &transport.Refusal{Cause: unreachable, Message: (&roomlink.UnreachableError{Last: err}).Error()}
	}
}

func (d *device) receiveFromServer(packet transport.Packet) error {
	if len(packet.Data) > 0 && packet.Data[0] == meeting.KindRoster {
		var roster meeting.Roster
		if err := meeting.Decode(packet.Data[1:], &roster); err != nil {
			return err
		}
		d.takeRoster(&roster)
		return nil
	}
	return meeting.ReadParcels(packet.Data, func(from meeting.ID, data []byte) {
		if l := d.link(from); l != nil {
			d.receive(l, data, packet.Reliable)
		}
	})
}

func (d *device) takeRoster(roster *meeting.Roster) {
	u := &d.server
	if !u.listed && (u.answered || u.failures > 0) {
		u.settledAt = d.now + regroupTime
	}
	u.answered, u.listed, u.failures, u.servers = true, true, 0, roster.Servers
	if d.code == "" {
		d.code = roster.Code
		d.makeRoom()
	}
	for _, id := range roster.Devices {
		if id == d.id || d.link(id) != nil {
			continue
		}
		if len(d.links) >= maxLinks {
			d.dropStrangers(roster.Devices)
		}
		if len(d.links) < maxLinks {
			d.links = append(d.links, d.newLink(id))
		}
	}
	for _, l := range d.links {
		l.listed = slices.Contains(roster.Devices, l.id)
		// One end may have been away from the server, which then dropped what the other sent.
		if !l.direct {
			l.stream.rewind()
		}
	}
}

// probeServer sends this device a parcel while another is silent. Its return shows that the fault is not at this end.
func (d *device) probeServer() {
	u := &d.server
	quiet := func(l *link) bool { return d.now-l.heardAt >= 2*beatEvery }
	if d.now-u.probedAt >= beatEvery && (d.host == nil && d.hosted == nil || slices.ContainsFunc(d.links, quiet)) {
		u.probedAt = d.now
		u.sendDatagram(d.id, []byte{0})
	}
}

// hearsServer is quicker to tell than the end of the connection, but holds only while the server is being probed.
func (d *device) hearsServer() bool {
	return d.server.listed && d.now-d.server.heardAt < playPatience-2*beatEvery
}

func (u *uplink) sendDatagram(to meeting.ID, data []byte) {
	if u.parcels == meeting.MaxParcels || len(u.batch)+meeting.ParcelHeader+len(data) > transport.MaxDatagram {
		u.flush()
	}
	u.batch, u.parcels = meeting.AppendParcel(u.batch, to, data), u.parcels+1
}

func (u *uplink) sendMessage(to meeting.ID, data []byte) {
	u.scratch = meeting.AppendParcel(u.scratch[:0], to, data)
	_ = u.conn.SendMessage(u.scratch) // It is sent again on the next connection.
}

func (u *uplink) flush() {
	if u.listed && u.parcels > 0 {
		u.conn.SendDatagram(u.batch)
	}
	u.batch, u.parcels = u.batch[:0], 0
}

func (u *uplink) close() {
	if u.conn != nil {
		u.conn.Close()
	}
	u.attempt.Abandon()
}
