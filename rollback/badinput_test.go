package rollback_test

import (
	"bytes"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/internal/delta"
	"github.com/retick/retick/rollback/internal/packet"
	"github.com/retick/retick/rollback/internal/piece"
	"github.com/retick/retick/rollback/testdata/testgame"
)

// intruder is a connection whose packets a test writes itself.
const intruder rollback.PeerID = 99

func helloFor(rules *core.Rules, spec core.Spec) []byte {
	session := must(rollback.NewSession(must(rules.Start(spec)), rollback.SessionOptions{}))
	return must(session.Advance(0)).Packets[0].Data
}

// admit gives the intruder the last seat, and returns the sync that it is sent. Its generation is 1.
func (d *direct) admit() []byte { return d.admitWithSnapshot()[0] }

// admitWithSnapshot is admit for a match that is under way. It returns the messages up to the sync.
func (d *direct) admitWithSnapshot() (messages [][]byte) {
	match, last := d.host.Match(), len(d.sessions)-1
	d.host.Disconnect(rollback.PeerID(last))
	d.sessions, d.down = d.sessions[:last], d.down[:last]
	check(d.host.Join(intruder, rollback.SeatsOf(last)))
	check(d.host.Receive(d.now, intruder, helloFor(match.Rules(), match.Spec())))
	for _, sent := range must(d.host.Advance(d.now)) {
		if sent.To == intruder && sent.Reliable {
			messages = append(messages, bytes.Clone(sent.Data))
		}
	}
	return messages
}

func (d *direct) uplink(ahead int32, inputs ...byte) []byte {
	up := packet.Uplink{Generation: 1, Ack: uint16(d.host.Match().Tick()), HasInputs: true, Ahead: ahead, Inputs: inputs}
	return up.Append(nil)
}

func (d *direct) expectUnharmed(t *testing.T) {
	t.Helper()
	from := d.host.Match().Tick()
	d.run(130)
	stats := d.sessions[0].Stats()
	if d.host.Match().Tick() < from+129 || stats.Desyncs+stats.StalledTicks+stats.LateInputs != 0 || d.host.Marks().Of(0) != core.Present {
		t.Errorf("the host went from tick %d to %d, and seat 0 has %+v", from, d.host.Match().Tick(), stats)
	}
}

func TestHostRefusesBadPackets(t *testing.T) {
	d := newTestDirect(2, rollback.Rollback)
	d.admit()
	for name, data := range map[string][]byte{
		"empty":              {},
		"short":              {1, 0},
		"trailing bytes":     {1, 0, 0, 0},
		"oversized":          d.uplink(1, make([]byte, 2000)...),
		"no inputs":          d.uplink(1),
		"input cut short":    d.uplink(1, 0xfe),
		"far tick":           d.uplink(211, 0),
		"furthest tick":      d.uplink(1<<31-1, 0),
		"negative tick":      d.uplink(-1<<31, 0),
		"ack of the future":  (&packet.Uplink{Generation: 1, Ack: 5000}).Append(nil),
		"unknown kind":       {0xff},
		"a host's kind":      {byte(packet.KindSync), 0, 0},
		"a pad's kind":       (&packet.Pad{Input: make([]byte, 4), Presses: make([]byte, 2)}).Append(nil),
		"short hello":        {byte(packet.KindHello), packet.Version, 1},
		"short resync":       {byte(packet.KindResync)},
		"seat out of range":  (&packet.Command{Seat: 200}).Append(nil),
		"oversized command":  (&packet.Command{Seat: 1, Data: make([]byte, core.MaxCommandBytes+1)}).Append(nil),
		"command of no seat": {byte(packet.KindCommand)},
	} {
		if err := d.host.Receive(d.now, intruder, data); !errors.Is(err, rollback.ErrMalformed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	var err error
	for sent := 0; err == nil; sent++ {
		if sent > rollback.MaxPendingCommands {
			t.Fatal("commands piled up without limit")
		}
		err = d.host.Receive(d.now, intruder, (&packet.Command{Seat: 1}).Append(nil))
	}
	d.expectUnharmed(t)
}

func TestNobodyActsForAnothersSeat(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, ordinary)
	tb.members[0].hold(&testgame.Input{Steer: 1})
	cheat := tb.members[1]
	cheat.each = func(*rollback.Output) {
		cheat.Session.SetInput(0, game.Pack(testgame.Input{Steer: 100}))
		cheat.Up.Send(tb.Now(), (&packet.Command{Seat: 0, Data: []byte("mine")}).Append(nil), true)
	}
	tb.run(2 * time.Second)
	for at := core.Tick(30); at < tb.tick(); at++ {
		if got := tb.sealedInput(at, 0); got.Steer != 1 || len(tb.frames[at].Commands) > 0 {
			t.Fatalf("tick %d has %+v and %v", at, got, tb.frames[at].Commands)
		}
	}
	spectator := tb.watch(ordinary)
	tb.run(time.Second)
	up := packet.Uplink{Generation: 1, Ack: uint16(tb.tick()), HasInputs: true, Ahead: 5, Inputs: []byte{0}}
	if err := tb.Host().Receive(0, spectator.ID, up.Append(nil)); !errors.Is(err, rollback.ErrMalformed) {
		t.Errorf("a spectator's input: got %v", err)
	}
}

func TestReplayedDatagramsChangeNothing(t *testing.T) {
	var sums [2]uint64
	for i, replayed := range []bool{false, true} {
		tb := fullTable(t, 2, rollback.Rollback, ordinary)
		m := tb.members[0]
		var sent [][]byte
		m.each = func(output *rollback.Output) {
			for _, packet := range output.Packets {
				sent = append(sent, bytes.Clone(packet.Data))
			}
			if replayed {
				m.Up.Send(tb.Now(), sent[len(sent)*7919%(len(sent)/2+1)], false)
			}
		}
		tb.run(5 * time.Second)
		tb.agree()
		sums[i] = uint64(tb.state().Presses[0])<<32 | uint64(tb.Host().Stats(m.ID).LateInputs)
	}
	if sums[0] != sums[1] {
		t.Errorf("presses and late inputs were %#x, and with replays %#x", sums[0], sums[1])
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestFloodOfSnapshotRequests(t *testing.T) {
	d := newTestDirect(2, rollback.Rollback)
	d.admit()
	hello, resync := helloFor(game.Rules, d.host.Match().Spec()), (&packet.Resync{}).Append(nil)
	before := liveHeap()
	for range 600 {
		for range 100 {
			check(errors.Join(d.host.Receive(d.now, intruder, hello), d.host.Receive(d.now, intruder, resync)))
		}
		d.tick()
	}
	expectBetween(t, "the growth of the heap", liveHeap()-before, -1<<40, 256<<10)
	expectBetween(t, "the snapshots in 10 s", d.host.Stats(intruder).Snapshots, 2, 21)
	d.expectUnharmed(t)
}

func TestJoiningComparesTheBuilds(t *testing.T) {
	spec := must(game.Spec(1, 2, testgame.Setup{}))
	helloOf := func(rules *core.Rules, seed uint64) []byte {
		return helloFor(rules, must(rules.NewSpec(seed, 2, rules.NewSetup())))
	}
	otherFields := core.Must(core.NewGame(core.Info{Name: game.Name},
		func(*struct{}, core.Opening) bulkState { return bulkState{} },
		func(*bulkState, *struct{}, *core.Frame[testgame.Input]) {}, func(*bulkState) bool { return false }))
	for want, hello := range map[string][]byte{
		"protocol 2, and this build 9": {byte(packet.KindHello), 9},
		`this build "wide"`:            helloOf(wideGame.Rules, 1),
		"revision 1 of the rules":      helloOf(testgame.New(core.Info{Name: game.Name, Revision: 2}).Rules, 1),
		"other state or input fields":  helloOf(otherFields.Rules, 1),
		"another seed":                 helloOf(game.Rules, 2),
	} {
		host := must(rollback.NewHost(must(game.Start(spec)), rollback.HostOptions{}))
		host.Watch(1)
		if err := host.Receive(0, 1, hello); !errors.Is(err, rollback.ErrIncompatible) || !strings.Contains(err.Error(), want) {
			t.Errorf("wanted %q, got %v", want, err)
		}
	}
}

func greetingSession(spec core.Spec) *rollback.Session {
	session := must(rollback.NewSession(must(game.Start(spec)), rollback.SessionOptions{}))
	must(session.Advance(0))
	return session
}

func TestSnapshotFromLongAgoDoesNotMakeASessionPredictWithoutEnd(t *testing.T) {
	d := newTestDirect(2, rollback.Rollback)
	old := d.admit()
	d.run(1000)
	var sync packet.Sync
	check(sync.Parse(old))
	sync.Seats, sync.Start = 1, packet.FromDownload
	session, first := d.sessions[0], must(game.Start(d.host.Match().Spec())).AppendSnapshot(nil)
	check(session.Receive(d.now, (&packet.Snapshot{Checksum: sync.Checksum, Size: len(first), Base: sync.Base}).Append(nil)))
	check(session.Receive(d.now, piece.New(first)))
	check(session.Receive(d.now, sync.Append(nil)))
	must(session.Advance(d.now + tick))
	expectBetween(t, "the prediction", session.Stats().Prediction, 0, 60)
}

func TestACommandThatTheGameLacksIsRefused(t *testing.T) {
	accept := func(data []byte) bool { return string(data) == "quit" }
	tb := newTable(t, 1, rollback.HostOptions{Players: 1, AcceptCommand: accept}).fill(ordinary)
	tb.check(tb.members[0].Session.SendCommand(0, []byte("quit")))
	tb.run(time.Second)
	tb.check(tb.members[0].Session.SendCommand(0, []byte("ballast")))
	if err := tb.Run(time.Second); !errors.Is(err, rollback.ErrMalformed) {
		t.Errorf("got %v", err)
	}
}

func TestOldOwnerWhoWasNotToldActsNoMore(t *testing.T) {
	tb := fullTable(t, 1, rollback.Rollback, ordinary)
	old := tb.members[0]
	old.hold(&testgame.Input{})
	tb.run(time.Second)
	old.hold(&testgame.Input{Steer: 100})
	old.Down.Cut(tb.Now() + time.Minute)
	from := tb.tick()
	tb.join(ordinary, 0).hold(&testgame.Input{Steer: 1})
	tb.run(2 * time.Second)
	tb.untilPresent(time.Second, 0)
	for at := from; at < tb.tick(); at++ {
		if got := tb.sealedInput(at, 0); got.Steer == 100 {
			t.Fatalf("tick %d, after a change of hands at %d, has %+v", at, from, got)
		}
	}
}

func TestFrameWithAnInputForAnAbsentSeatIsAnError(t *testing.T) {
	d := newTestDirect(2, rollback.Rollback)
	sync, session := d.admit(), greetingSession(d.host.Match().Spec())
	check(session.Receive(0, sync))
	frame := delta.Frame{PackedFrame: core.PackedFrame{Inputs: []byte{0, 0, 0, 0, 9, 9, 9, 9}}}
	down := packet.Downlink{
		End:    uint16(d.host.Match().Tick() + 1),
		Frames: delta.Codec{Seats: 2, Size: 4}.AppendFrame(nil, make([]byte, 8), &frame, true),
	}
	if err := session.Receive(0, down.Append(nil)); err == nil || !strings.Contains(err.Error(), "not present") {
		t.Errorf("got %v", err)
	}
}
