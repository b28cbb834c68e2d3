package room_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

const (
	frame = time.Second / 60
	code  = "KXBQ"
)

var (
	errDiskFull = errors.New("no space left")
	errNetwork  = errors.New("the network is down")
)

// disk is a store that can be told to fail or to hang.
type disk struct {
	record            []byte
	journals, replays map[string][]byte
	saves             map[string][]byte
	finished          []room.Finished
	queue             []room.Request
	failing           bool
	// deleting is set once the room has ended.
	deleting bool
	// holds says which requests hang, and with them all that follow.
	holds func(room.Request) bool
}

func (d *disk) carryOut(request room.Request) error {
	id := request.Replay
	d.deleting = d.deleting || request.Kind == room.DeleteRecord
	if d.failing {
		if request.Kind == room.AppendJournal {
			d.journals[id] = append(d.journals[id], request.Data[:len(request.Data)/2]...)
		}
		return errDiskFull
	}
	switch request.Kind {
	case room.SaveRecord:
		d.record = slices.Clone(request.Data)
	case room.ReportMatch:
		d.finished = append(d.finished, *request.Finished)
	case room.SaveMatch:
		d.saves[request.Save] = request.Data
	case room.DeleteRecord:
		d.record = nil
	case room.AppendJournal:
		d.journals[id] = append(d.journals[id], request.Data...)
	case room.ReplaceJournal:
		d.journals[id] = slices.Clone(request.Data)
	case room.FinishReplay:
		if d.replays[id] == nil {
			compact, err := replay.Compact(d.journals[id])
			if err != nil {
				return err
			}
			d.replays[id] = compact
			delete(d.journals, id)
		}
	}
	return nil
}

// device is a client and its way to the room.
type device struct {
	update          func(time.Duration)
	conn            transport.Conn
	offline, hidden bool
	lastUpdate      time.Time
}

// world is a room, its store and its clients, in virtual time.
type world struct {
	t       testing.TB
	config  room.Config
	room    *room.Room // nil while the server is down
	now     time.Time
	disk    disk
	devices map[*roomlink.Link]*device
	order   []*device
	reports []error
	// who is the identity of each new device.
	who room.Identity
	// wrap, if set, stands between the room and each new connection.
	wrap func(transport.Conn) transport.Conn
}

func newWorld(t testing.TB, adjust ...func(*room.Config)) *world {
	w := &world{
		t: t, now: time.Unix(1e9, 0), devices: map[*roomlink.Link]*device{},
		disk: disk{journals: map[string][]byte{}, replays: map[string][]byte{}, saves: map[string][]byte{}},
	}
	w.config = room.Config{
		Code: code, Rules: tally.Game.Rules, Random: rand.NewChaCha8([32]byte{}),
		Report: func(err error) { w.reports = append(w.reports, err) },
	}
	for _, change := range adjust {
		change(&w.config)
	}
	var err error
	if w.room, err = room.New(w.config, w.now); err != nil {
		t.Fatal(err)
	}
	return w
}

func withLobby(lobby room.Lobby) func(*room.Config) {
	return func(config *room.Config) { config.Lobby = lobby }
}

func (w *world) connect() transport.Conn { return w.connectAs(w.who) }

func (w *world) connectAs(who room.Identity) transport.Conn {
	near, far := transport.Pipe()
	if w.wrap != nil {
		far = w.wrap(far)
	}
	w.room.AcceptAs(far, who, w.now)
	return near
}

func (w *world) newDevice() (*device, transport.Dial) {
	d, who := &device{lastUpdate: w.now}, w.who
	w.order = append(w.order, d)
	return d, func(context.Context, string) (transport.Conn, error) {
		if d.offline || w.room == nil {
			return nil, errNetwork
		}
		d.conn = w.connectAs(who)
		return d.conn, nil
	}
}

// dial adds a client without waiting for it.
func (w *world) dial(config play.Config) *play.Client {
	d, dial := w.newDevice()
	config.Dial, config.DialInPlace, config.Code = dial, true, code
	if config.Rules == nil {
		config.Rules = w.config.Rules
	}
	client := play.Join(config)
	d.update, w.devices[client.Link] = client.Update, d
	return client
}

func (w *world) join(config play.Config) *play.Client {
	w.t.Helper()
	client := w.dial(config)
	w.answered(client.Link)
	return client
}

func (w *world) player(name string) *play.Client { return w.join(play.Config{Name: name}) }

func (w *world) screen(players ...message.Entrant) *play.Client {
	return w.join(play.Config{Role: message.RoleScreen, Players: players})
}

func (w *world) pad(config pad.Config) *pad.Pad {
	w.t.Helper()
	d, dial := w.newDevice()
	config.Game, config.Dial, config.DialInPlace, config.Code = w.config.Rules.Name, dial, true, " kx bq"
	p := pad.Join(config)
	d.update, w.devices[p.Link] = p.Update, d
	w.answered(p.Link)
	return p
}

func (w *world) answered(link *roomlink.Link) {
	w.t.Helper()
	w.until("an answer to the hello", 5*time.Second, func() bool { return link.Status() != roomlink.Connecting })
}

// unplug ends a client's connection and keeps it from dialling.
func (w *world) unplug(link *roomlink.Link) {
	d := w.devices[link]
	d.offline = true
	d.conn.Close()
}

func (w *world) plug(link *roomlink.Link) { w.devices[link].offline = false }

func (w *world) step(elapsed time.Duration) {
	w.now = w.now.Add(elapsed)
	for _, d := range w.order {
		if !d.hidden {
			d.update(w.now.Sub(d.lastUpdate))
			d.lastUpdate = w.now
		}
	}
	if w.room != nil {
		w.room.Update(w.now)
		w.serveDisk()
	}
}

func (w *world) serveDisk() {
	d := &w.disk
	for {
		for request, ok := w.room.NextRequest(); ok; request, ok = w.room.NextRequest() {
			d.queue = append(d.queue, request)
		}
		if len(d.queue) == 0 || d.holds != nil && d.holds(d.queue[0]) {
			return
		}
		request := d.queue[0]
		d.queue = slices.Delete(d.queue, 0, 1)
		w.room.Done(request, d.carryOut(request))
	}
}

func (w *world) run(d time.Duration) {
	for range d / frame {
		w.step(frame)
	}
}

// idle passes a long time outside a match, in long steps.
func (w *world) idle(d time.Duration) {
	for range d / (250 * time.Millisecond) {
		w.step(250 * time.Millisecond)
	}
}

func (w *world) settle() { w.run(6 * frame) }

func (w *world) until(what string, limit time.Duration, done func() bool) {
	w.t.Helper()
	for deadline := w.now.Add(limit); !done(); w.step(frame) {
		if w.now.After(deadline) {
			w.t.Fatalf("waited %v for %s; reports: %v", limit, what, w.reports)
		}
	}
}

func (w *world) untilTick(tick core.Tick) {
	w.t.Helper()
	w.until("a tick", time.Minute, func() bool { return w.room.Stats().Tick >= tick })
}

// start has the leader start a match of so many ticks, and waits for its first.
func (w *world) start(leader *roomlink.Link, ticks core.Tick) {
	w.t.Helper()
	leader.SetPicks(setupBytes(tally.Setup{Ticks: ticks}))
	leader.Start()
	w.untilTick(1)
}

func setupBytes(setup tally.Setup) []byte {
	data, _ := wire.Marshal(setup)
	return data
}

func (w *world) result(link *roomlink.Link) *message.Result {
	w.t.Helper()
	w.until("a result", 2*time.Minute, func() bool { return link.View().Result() != nil })
	return link.View().Result()
}

// verified waits for a result, checks it against a rerun of its replay, and returns the last state.
func (w *world) verified(link *roomlink.Link) *tally.State {
	w.t.Helper()
	result := w.result(link)
	summary, err := replay.Verify(w.config.Rules, w.disk.replays[result.Replay], replay.Limits{})
	if err != nil {
		w.t.Fatalf("replay %q: %v; reports: %v", result.Replay, err, w.reports)
	}
	if summary.Match.Checksum() != result.Checksum || summary.Ticks != result.Ticks {
		w.t.Fatalf("the replay ends at tick %d and the result at %d, or their checksums differ", summary.Ticks, result.Ticks)
	}
	return tally.Game.State(summary.Match)
}

// agrees checks a client's own checksums against the stored replay's.
func (w *world) agrees(client *play.Client) {
	w.t.Helper()
	result := w.result(client.Link)
	w.until("the session's end", 5*time.Second, func() bool { return client.Session().Over() })
	parsed, err := replay.Parse(w.disk.replays[result.Replay])
	if err != nil {
		w.t.Fatal(err)
	}
	for _, own := range client.Checksums() {
		if recorded, _ := parsed.ChecksumAt(own.Tick); recorded != own.Sum {
			w.t.Errorf("the checksum at tick %d is not the replay's", own.Tick)
		}
	}
	if client.Session().Sealed().Checksum() != result.Checksum {
		w.t.Errorf("member %d ended in another state than the room", client.Me())
	}
}

// crash loses the room and every request that the store has not carried out.
func (w *world) crash() {
	w.room, w.disk.queue = nil, nil
	for _, d := range w.order {
		if d.conn != nil {
			d.conn.Close()
		}
	}
}

func (w *world) restore() error {
	stored, err := room.DescribeRecord(w.disk.record)
	if err != nil {
		w.t.Fatal(err)
	}
	journal := w.disk.journals[stored.Journal]
	if journal == nil {
		journal = w.disk.replays[stored.Journal]
	}
	w.room, err = room.Restore(w.config, w.disk.record, journal, w.now)
	return err
}

func causeOf(err error) transport.Cause {
	if refusal, ok := errors.AsType[*transport.Refusal](err); ok && refusal != nil && refusal.Message != "" {
		return refusal.Cause
	}
	return ""
}

func (w *world) refused(link *roomlink.Link, want transport.Cause) {
	w.t.Helper()
	w.settle()
	if link.Status() != roomlink.Closed || causeOf(link.Err()) != want {
		w.t.Errorf("the link is %v with %v, and should be refused as %q", link.Status(), link.Err(), want)
	}
}

func (w *world) denied(link *roomlink.Link, want transport.Cause) {
	w.t.Helper()
	w.settle()
	if got := link.TakeDenied(); causeOf(got) != want || link.Status() != roomlink.Connected {
		w.t.Errorf("the link is %v and was denied with %+v, not %q", link.Status(), got, want)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func push(amount uint8) core.PackedInput { return tally.Game.Pack(tally.Input{Push: amount}) }

func entrants(count int) []message.Entrant { return make([]message.Entrant, count) }
