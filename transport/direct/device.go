package direct

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/meeting"
	"github.com/retick/retick/transport/internal/page"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/roomcode"
)

// device is a Room. Its work is done in steps, which a goroutine takes as packets arrive and frames fall due, so that
// a hosted match does not wait for the game to draw.
type device struct {
	config  Config
	connect Connect
	client  *play.Client
	// status belongs to the game's loop.
	status Status

	mu sync.Mutex
	// clock is the time since the start, and now the same less any time for which the device was frozen.
	clock, now time.Duration
	started    time.Time
	wake       chan struct{}
	// timer is nil in virtual time.
	timer *time.Timer

	id     meeting.ID
	code   string
	server uplink
	links  []*link
	// counter numbers beats and links.
	counter uint32
	scratch []byte

	// hosted is set while this device hosts, and host while another does.
	hosted *hosted
	host   *link
	// waiting is the far end of the client's connection, until there is a host to lead it to.
	waiting transport.Conn
	search
	copy    roomCopy
	witness witness
	// me and footing are the client's, as of its last update.
	me      message.MemberID
	footing rollback.Footing

	// parting is set by Close, and failure when the device gives up by itself.
	parting  bool
	partedAt time.Duration
	failure  *transport.Refusal
	ended    bool
	done     chan struct{}
}

// Join is a [Joiner] over lines of the caller's own. With a nil connect every link is relayed.
func Join(config Config, connect Connect) Room {
	d := &device{connect: connect, started: time.Now(), wake: make(chan struct{}, 1), done: make(chan struct{})}
	config.Play.Build = cmp.Or(config.Play.Build, page.Build())
	config.Netcode.SpectatorDelay = 0 // Every member is sent the frames as they are stored.
	config.ShowAddress = config.ShowAddress && connect != nil
	if config.Lobby == nil {
		config.Lobby = room.DefaultLobby{Rules: config.Play.Rules}
	}
	d.config, d.server = config, newUplink()
	_, _ = rand.Read(d.server.hello.Secret[:])
	d.id = d.server.hello.ID()
	d.code, _ = roomcode.Parse(config.Play.Code) // The client refuses a bad one.
	d.resume(config.Resume)

	joining := config.Play
	joining.Credential = nil // It is for the server, and the host is another player.
	if joining.Dial != nil {
		joining.Dial, joining.DialInPlace = d.dial, true
	}
	joining.Session.OnSealed = func(state *core.Match, frame *core.PackedFrame) {
		if games := config.Play.Session.OnSealed; games != nil {
			games(state, frame)
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		d.witness.see(state, frame)
	}
	d.client = play.Join(joining)
	d.status.ShowsAddress = config.ShowAddress
	if d.client.Status() == roomlink.Closed {
		d.end()
	} else if !config.Play.DialInPlace {
		d.timer = time.NewTimer(0)
		go d.run()
	}
	return d
}

func (d *device) run() {
	defer mindTab(d.signal, func() { d.Close() })()
	for {
		select {
		case <-d.wake:
		case <-d.timer.C:
		case <-d.done:
			return
		}
		d.mu.Lock()
		d.step(0)
		d.mu.Unlock()
	}
}

func (d *device) signal() {
	select {
	case d.wake <- struct{}{}:
	default:
	}
}

// ownConn is the client's end of its connection. It is of the kind that the path is.
type ownConn struct {
	transport.Conn
	device *device
}

func (c ownConn) Kind() transport.Kind { return c.device.status.Path }

// dial succeeds at once. What the client sends waits until there is a host.
func (d *device) dial(context.Context, string) (transport.Conn, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ended {
		return nil, cmp.Or(d.failure, errClosed)
	}
	near, far := transport.Pipe()
	d.waiting, d.waitingSince, d.hopeAt = far, d.now, d.now
	return ownConn{near, d}, nil
}

func (d *device) Client() *play.Client { return d.client }

func (d *device) Status() Status { return d.status }

func (d *device) Update(elapsed time.Duration) {
	if d.timer == nil {
		d.step(max(elapsed, 0))
	}
	d.client.Update(elapsed)
	if d.client.Status() == roomlink.Closed {
		d.Close()
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.me, d.footing = d.client.Me(), rollback.Footing{}
	if session := d.client.Session(); session != nil {
		session.KeepLevel(d.farthestGuest())
		d.footing = session.Footing()
	}
	d.step(0)
	d.status = d.newStatus()
}

// farthestGuest is whom the hosting player keeps level with, so as to have no edge over anyone.
func (d *device) farthestGuest() (farthest rollback.Footing) {
	for _, l := range d.links {
		if l.guest.plays() && d.hears(l) {
			farthest.Lead = max(farthest.Lead, time.Duration(l.said.LeadMillis)*time.Millisecond)
			farthest.Delay = max(farthest.Delay, int(l.said.Delay))
		}
	}
	return farthest
}

func (d *device) newStatus() Status {
	s := Status{ShowsAddress: d.config.ShowAddress, ServerLost: d.server.answered && !d.server.listed}
	if d.hosted != nil {
		s.Path = transport.Hosting
	} else if d.host != nil {
		s.Path = d.host.path()
	}
	for _, l := range d.links {
		switch {
		case l.guest == nil || !l.guest.welcomed || !d.hears(l):
		case l.direct:
			s.Direct++
		default:
			s.Relayed++
		}
	}
	return s
}

func (d *device) ShowAddress() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.config.ShowAddress = d.connect != nil
	d.status.ShowsAddress = d.config.ShowAddress
}

func (d *device) Replay(id string) ([]byte, error) {
	d.mu.Lock()
	var data []byte
	if j := d.copy.kept.Journal(id); j != nil && j.Finished {
		data = j.Data
	}
	d.mu.Unlock()
	if data == nil {
		return nil, play.ErrNoReplay
	}
	return replay.Compact(data)
}

// step does all that is due. In virtual time the clock moves on by elapsed.
func (d *device) step(elapsed time.Duration) {
	if d.ended {
		return
	}
	if d.timer != nil {
		elapsed = time.Since(d.started) - d.clock
	}
	d.clock, d.now = d.clock+elapsed, d.now+min(elapsed, maxStep)
	d.mindServer()
	for _, l := range d.links {
		d.mindLine(l)
	}
	d.links = slices.DeleteFunc(d.links, d.expire)
	next := beatEvery / 4
	if !d.parting {
		d.elect()
		d.seatClient()
	}
	if d.host != nil {
		d.pumpOwn(d.host)
	}
	if d.hosted != nil {
		next = min(next, d.runRoom())
	}
	for _, l := range d.links {
		d.transmit(l)
	}
	d.probeServer()
	d.server.flush()
	unheard := func(l *link) bool { return l.stream.waiting > 0 && d.hears(l) }
	if d.failure != nil || d.parting && (d.now-d.partedAt >= partingTime || !slices.ContainsFunc(d.links, unheard)) {
		d.end()
	} else if d.timer != nil {
		d.timer.Reset(next)
	}
}

var errClosed = &transport.Refusal{Cause: unreachable, Message: "This device has left the room."}

func (d *device) Close() <-chan struct{} {
	d.client.Close()
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.parting || d.ended {
		return d.done
	}
	d.step(0) // It carries the client's last words.
	d.parting, d.partedAt = true, d.now
	if d.hosted != nil {
		d.handOn()
	}
	for _, l := range d.links {
		l.stream.push(nil, kindGoodbye)
	}
	if d.step(0); d.timer == nil && !d.ended {
		d.end()
	}
	return d.done
}

func (d *device) end() {
	d.ended = true
	for _, l := range d.links {
		d.closeLine(l)
	}
	d.server.close()
	if d.waiting != nil {
		d.waiting.Refuse(cmp.Or(d.failure, errClosed))
	}
	close(d.done)
}
