package server_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/server"
)

var leakRooms = flag.Int("rooms", 100, "how many rooms come and go in the test for leaks")

var bothKinds = [...]transport.Kind{transport.WebTransport, transport.WebSocket}

func TestAMatchOverBothTransportsLeavesAReplay(t *testing.T) {
	t.Parallel()
	r, p := newRig(t, nil), newParty(t)
	leader := p.join(r.dialer(transport.WebTransport), "", tally.Setup{Ticks: endless})
	guest := p.join(r.dialer(transport.WebSocket), " "+strings.ToLower(leader.Code()), tally.Setup{})
	if leader.Transport() != transport.WebTransport || guest.Transport() != transport.WebSocket {
		t.Fatalf("connected over %q and %q", leader.Transport(), guest.Transport())
	}
	leader.Start()
	// On a busy machine inputs may be late for a while, so the match lasts until both seats' have come.
	p.untilTick(leader, 70)
	p.until("both seats' inputs", func() bool {
		seats := tally.Game.State(leader.Session().Sealed()).Seats
		return seats[0].Pushed > 0 && seats[1].Pushed > 0
	})
	seen := leader.Session().Sealed().Clone()
	leader.Stop()
	result := p.result(guest)
	r.verified(result)
	parsed, err := replay.Parse([]byte(r.get("/replays/" + result.Replay + ".rtk").body))
	must(t, err)
	player, err := replay.NewPlayer(tally.Game.Rules, parsed)
	must(t, err)
	must(t, player.Seek(seen.Tick()))
	if player.Match().Checksum() != seen.Checksum() {
		t.Error("the leader's state is not the server's")
	}
	for _, line := range []string{"retick_rooms 1", "retick_players 2", `retick_connections{transport="websocket"} 1`} {
		if !r.hasMetric(line) {
			t.Errorf("no metric %s", line)
		}
	}
	if r.hasMetric("retick_seal_lateness_seconds_count 0") {
		t.Error("no frame was timed")
	}
	r.get("/metrics").want(t, http.StatusNotFound)
	r.stop()
	if !r.logged(leader.Code()) || r.logged(leader.Token()) || r.logged(guest.Token()) {
		t.Error("the log lacks the room, or has a token")
	}
}

func TestStoppingLosesNoFrameAndTheMatchGoesOn(t *testing.T) {
	t.Parallel()
	r, p := newRig(t, nil), newParty(t)
	client := p.join(r.dialer(transport.WebTransport), "", tally.Setup{Ticks: endless})
	client.Start()
	p.untilTick(client, 20)
	r.stop()
	p.until("the connection's end", func() bool { return client.Status() == roomlink.Reconnecting })

	seen := sealed(client)
	data, err := os.ReadFile(r.journalOf(client.Code()))
	must(t, err)
	journal, err := replay.Parse(data)
	must(t, err)
	if journal.Ticks < seen {
		t.Fatalf("the journal has %d frames, and the player saw %d", journal.Ticks, seen)
	}
	// A crash in the middle of a write would leave this.
	must(t, os.WriteFile(r.journalOf(client.Code()), append(data, data[len(data)-9:len(data)-4]...), 0o600))

	r.start()
	p.untilTick(client, journal.Ticks+20)
	client.Stop()
	r.verified(p.result(client))
}

func (r *rig) journalOf(code string) string {
	r.t.Helper()
	paths, _ := filepath.Glob(filepath.Join(r.dir, "rooms", code, strings.Repeat("?", 26)))
	if len(paths) != 1 {
		r.t.Fatalf("journals: %v", paths)
	}
	return paths[0]
}

func TestUnreadableFilesAreSetAsideAndTheServerStarts(t *testing.T) {
	t.Parallel()
	r, p := newRig(t, nil), newParty(t)
	badJournal := p.join(r.dialer(transport.WebSocket), "", tally.Setup{Ticks: endless})
	badRecord := p.join(r.dialer(transport.WebSocket), "", tally.Setup{Ticks: endless})
	badJournal.Start()
	badRecord.Start()
	p.untilTick(badJournal, 1)
	p.untilTick(badRecord, 1)
	r.stop()
	must(t, os.WriteFile(r.journalOf(badJournal.Code()), []byte("not a journal"), 0o600))
	must(t, os.WriteFile(filepath.Join(r.dir, "rooms", badRecord.Code(), store.Record), []byte("not a record"), 0o600))

	r.start()
	p.until("both verdicts", func() bool {
		return badJournal.View().Phase == message.PhaseLobby && badRecord.Status() == roomlink.Closed
	})
	wantRefusal(t, badRecord.Err(), transport.NoRoom, badRecord.Code())
	// The two damaged files, and the good journal that lost its record.
	if aside, _ := os.ReadDir(filepath.Join(r.dir, "aside")); len(aside) != 3 {
		t.Errorf("set aside: %v", aside)
	}
	r.wantLogged("setting aside")
}

// faultyStore gives out leases whose writes fail with the error that it holds.
type faultyStore struct {
	store.Store
	fault *atomic.Pointer[error]
}

type faultyLease struct {
	store.Lease
	fault *atomic.Pointer[error]
}

func (s faultyStore) Create(ctx context.Context, code string) (store.Lease, error) {
	lease, err := s.Store.Create(ctx, code)
	return faultyLease{lease, s.fault}, err
}

func (l faultyLease) Append(ctx context.Context, name string, data []byte) error {
	if fault := l.fault.Load(); fault != nil {
		return errors.Join(*fault, l.Lease.Append(ctx, name, data[:len(data)/2]))
	}
	return l.Lease.Append(ctx, name, data)
}

func (l faultyLease) Replace(ctx context.Context, name string, data []byte) error {
	if fault := l.fault.Load(); fault != nil {
		return *fault
	}
	return l.Lease.Replace(ctx, name, data)
}

func newFaultyRig(t *testing.T) (*rig, *atomic.Pointer[error]) {
	var fault atomic.Pointer[error]
	return newRig(t, func(c *server.Config) { c.Store = faultyStore{c.Store, &fault} }), &fault
}

func TestAFailingDiskStopsNoMatchAndHandsOutNoDeadLink(t *testing.T) {
	t.Parallel()
	for name, heals := range map[string]bool{"to the end": false, "for a while": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, fault := newFaultyRig(t)
			fault.Store(new(errors.New("no space left on device")))
			p := newParty(t)
			client := p.join(r.dialer(transport.WebSocket), "", tally.Setup{Ticks: endless})
			client.Start()
			p.untilTick(client, 30)
			p.until("the notice", func() bool { return client.View().Notice != "" && r.logged("no space left") })
			if heals {
				fault.Store(nil)
			}
			client.Stop()
			if result := p.result(client); heals {
				r.verified(result)
			} else if result.Replay != "" {
				t.Errorf("a link was handed out: %+v", result)
			}
			fault.Store(nil)
		})
	}
}

func TestAServerThatHasLostItsLeaseShowsNoResultOfItsOwn(t *testing.T) {
	t.Parallel()
	r, fault := newFaultyRig(t)
	p := newParty(t)
	client := p.join(r.dialer(transport.WebSocket), "", tally.Setup{Ticks: endless})
	client.Start()
	p.untilTick(client, 70)
	p.until("the first chunk", func() bool {
		data, _ := os.ReadFile(r.journalOf(client.Code()))
		journal, err := replay.Parse(data)
		return err == nil && journal.Ticks > 0
	})
	fault.Store(&store.ErrLeaseLost)
	client.Stop()
	p.until("the takeover", func() bool {
		if client.View().Phase == message.PhaseResults {
			t.Fatal("a result was shown")
		}
		return client.Status() == roomlink.Reconnecting
	})
}

func TestAFullStoreRecordsNoMatchButPlaysIt(t *testing.T) {
	t.Parallel()
	for want, limits := range map[string]server.Limits{"size limit": {StoreBytes: 1}, "replays a day": {StoredBytesPerDay: 4 << 10}} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			r, p := newRig(t, func(c *server.Config) { c.Limits = limits }), newParty(t)
			client := p.join(r.dialer(transport.WebSocket), "", tally.Setup{Ticks: 10})
			client.Start()
			first := p.result(client)
			client.Start()
			p.until("the second match", func() bool { return client.View().Matches == 2 })
			if second := p.result(client); second.Replay != "" || !strings.Contains(client.View().Notice, want) {
				t.Errorf("got %+v with notice %q", second, client.View().Notice)
			}
			r.wantLogged(want)
			r.verified(first)
		})
	}
}

func TestAPanicEndsItsRoomAloneAndKeepsTheReplay(t *testing.T) {
	t.Parallel()
	r, p := newRig(t, nil), newParty(t)
	doomed := p.join(r.dialer(transport.WebSocket), "", tally.Setup{PanicAt: 1})
	other := p.join(r.dialer(transport.WebSocket), "", tally.Setup{Ticks: 90})
	doomed.Start()
	other.Start()
	r.verified(p.result(other))
	// The client meets the panic too, and may leave before the room has started.
	p.until("the room's end", func() bool { return r.hasMetric("retick_rooms 1") })
	kept, _ := filepath.Glob(filepath.Join(r.dir, "replays", "*.rtk"))
	if len(kept) != 2 || doomed.Status() != roomlink.Closed || !r.hasMetric("retick_panics_total 1") {
		t.Errorf("replays %v, status %v", kept, doomed.Status())
	}
	r.wantLogged("the setup asked for this")
}

func TestAReplayThatAPanicCutShortIsNotPlayedOn(t *testing.T) {
	t.Parallel()
	r, p := newRig(t, nil), newParty(t)
	client := p.join(r.dialer(transport.WebSocket), "", tally.Setup{Ticks: endless})
	client.Start()
	p.untilTick(client, 1)
	r.stop()
	// A crash after the room had published its journal, and before it deleted its record, leaves this.
	journal := r.journalOf(client.Code())
	must(t, os.Rename(journal, filepath.Join(r.dir, "replays", filepath.Base(journal)+replay.Extension)))
	r.start()
	_, err := r.dialer("")(t.Context(), client.Code())
	wantRefusal(t, err, transport.NoRoom, client.Code())
}

func TestSomebodysOwnFilesInTheDataFolderAreLeftAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	r.stop()
	// Rooms are swept in order of their names.
	plan, swept := filepath.Join(r.dir, "rooms", "Kitchen", "plan.txt"), filepath.Join(r.dir, "rooms", "ZZZZ")
	must(t, errors.Join(os.Mkdir(filepath.Dir(plan), 0o700), os.WriteFile(plan, nil, 0o600)))
	must(t, errors.Join(os.Mkdir(swept, 0o700), os.WriteFile(filepath.Join(swept, "record.bak"), nil, 0o600)))
	r.start()
	newParty(t).until("the sweep", func() bool {
		_, err := os.Stat(swept)
		return err != nil
	})
	_, err := os.Stat(plan)
	if aside, _ := filepath.Glob(filepath.Join(r.dir, "aside", "*record.bak")); err != nil || len(aside) != 1 {
		t.Errorf("set aside: %v; the plan: %v", aside, err)
	}
}

func TestAStalledLogStopsNoMatch(t *testing.T) {
	t.Parallel()
	reader, writer := io.Pipe()
	defer reader.Close()
	r := newRig(t, func(c *server.Config) { c.Log, c.Limits.StoreBytes = slog.New(slog.NewTextHandler(writer, nil)), -1 })
	p := newParty(t)
	client := p.join(r.dialer(transport.WebSocket), "", tally.Setup{Ticks: 10})
	client.Start()
	if result := p.result(client); result.Replay != "" {
		t.Errorf("the room had no trouble to report: %+v", result)
	}
}

func TestAMalformedPacketCostsOnlyItsSender(t *testing.T) {
	t.Parallel()
	r, p := newRig(t, nil), newParty(t)
	client := p.join(r.dialer(transport.WebTransport), "", tally.Setup{Ticks: 30})
	client.Start()
	for _, kind := range bothKinds {
		conn, err := r.dialer(kind)(t.Context(), client.Code())
		must(t, err)
		must(t, conn.SendMessage([]byte{0x7f, 0xdd, 4, 0, 0, 0}))
		p.until("the refusal", func() bool { return conn.Err() != nil })
		wantRefusal(t, conn.Err(), transport.Malformed, "could not read")
	}
	r.verified(p.result(client))
}

func TestPastALimitTheRefusalSaysWhich(t *testing.T) {
	t.Parallel()
	for want, limits := range map[string]server.Limits{
		"limit of 1 rooms.":               {Rooms: 1},
		"1 rooms for one address":         {RoomsPerAddress: 1},
		"limit of 1 connections.":         {Connections: 1},
		"1 connections for one address":   {ConnectionsPerAddress: 1},
		"limit of 1 joins a minute. Wait": {JoinsPerMinute: 1},
	} {
		r, p := newRig(t, func(c *server.Config) { c.Limits = limits }), newParty(t)
		must(t, p.join(r.dialer(transport.WebTransport), "", tally.Setup{}).Err())
		_, err := r.dialer("")(t.Context(), "")
		wantRefusal(t, err, transport.Limited, want)
	}
}

func TestGuessingCodesIsCutOffForThatAddressAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t, func(c *server.Config) { c.Limits.WrongCodesPerMinute, c.Proxies = 1, loopback })
	const guesser = "203.0.113.7"
	r.get("/connect?room=AEIO", "X-Forwarded-For", guesser).want(t, http.StatusOK, "not a room code")
	r.get("/connect?room=BCDF", "X-Forwarded-For", guesser).want(t, http.StatusOK, "There is no room BCDF")
	r.get("/connect?room=BCDG", "X-Forwarded-For", "198.51.100.1, "+guesser).want(t, http.StatusOK, "1 wrong room codes a minute")
	r.get("/connect?room=BCDG", "X-Forwarded-For", "2001:db8::1").want(t, http.StatusOK, "There is no room")
	r.get("/connect?room=BCDG", "X-Forwarded-For", "2001:db8::2").want(t, http.StatusOK, "wrong room codes")

	direct := newRig(t, func(c *server.Config) { c.Limits.WrongCodesPerMinute = 1 })
	direct.get("/connect?room=BCDF", "X-Forwarded-For", guesser).want(t, http.StatusOK, "There is no room")
	direct.get("/connect?room=BCDF", "X-Forwarded-For", "198.51.100.1").want(t, http.StatusOK, "wrong room codes")
}

type footprint struct {
	goroutines, files int
	heap              uint64
}

func measureFootprint() footprint {
	var memory runtime.MemStats
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&memory)
	files, _ := os.ReadDir("/dev/fd")
	return footprint{runtime.NumGoroutine(), len(files), memory.HeapAlloc}
}

func TestRoomsThatComeAndGoLeaveNothingBehind(t *testing.T) {
	const atOnce, heapSlack = 25, 512 << 10
	r := newRig(t, func(c *server.Config) {
		c.Log, c.Limits.JoinsPerMinute, c.Limits.RequestsPerMinute, c.Limits.RoomsPerAddress = quiet, endless, endless, endless
	})
	visit := func(rooms int) {
		var visitors sync.WaitGroup
		for first := range atOnce {
			visitors.Go(func() {
				for i := first; i < rooms; i += atOnce {
					t.Run(fmt.Sprint(i), func(t *testing.T) {
						p := newParty(t)
						client := p.join(r.dialer(bothKinds[i%2]), "", tally.Setup{Ticks: 2})
						client.Start()
						p.result(client)
						client.Leave()
					})
				}
			})
		}
		visitors.Wait()
		newParty(t).until("the server to empty", func() bool {
			r.http.CloseIdleConnections()
			return r.hasMetric("retick_rooms 0") && r.hasMetric("retick_sockets 0") && r.hasMetric("retick_players 0")
		})
	}
	idle := measureFootprint()
	// The first round pays for what is set up once.
	visit(atOnce)
	before := measureFootprint()
	visit(*leakRooms)
	var after footprint
	for start := time.Now(); time.Since(start) < 30*time.Second; time.Sleep(200 * time.Millisecond) {
		if after = measureFootprint(); after.goroutines <= before.goroutines && after.files <= idle.files && after.heap <= before.heap+heapSlack {
			t.Logf("idle %+v, warm %+v, after %d rooms %+v", idle, before, *leakRooms, after)
			return
		}
	}
	t.Errorf("idle %+v, warm %+v, after %d rooms %+v", idle, before, *leakRooms, after)
}
