package rollback_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/internal/packet"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
)

const mebibyte = 1 << 20

func line(kbits int) netsim.Conditions { return netsim.Conditions{Latency: 50 * ms, Kbits: kbits} }

// bulkTable has two seats and no session yet. It is in lockstep, where a session does not copy its state each tick.
func bulkTable(t *testing.T, setup testgame.BulkSetup) *table {
	return newTableOf(t, testgame.Bulk.Rules, must(testgame.Bulk.Spec(7, 2, setup)), rollback.HostOptions{Mode: rollback.Lockstep})
}

// underWay is a bulkTable that has been played for longer than the host keeps frames.
func underWay(t *testing.T, setup testgame.BulkSetup) *table {
	tb := bulkTable(t, setup)
	tb.run(20 * time.Second)
	return tb
}

// joinBulk adds a session that keeps no previous state.
func (tb *table) joinBulk(conditions netsim.Conditions, seats ...int) *member {
	session := must(rollback.NewSession(must(tb.rules.Start(tb.spec)), rollback.SessionOptions{SkipPrevious: true}))
	return tb.seat(must(tb.Join(session, rollback.SeatsOf(seats...), conditions)))
}

func TestASlowLineGetsInAsFastAsItsBytes(t *testing.T) {
	for name, c := range map[string]struct {
		setup testgame.BulkSetup
		kbits int
		limit time.Duration
	}{
		"zeros":            {testgame.BulkSetup{Zeros: 2 * mebibyte, Noise: 20_000}, 1000, 2 * time.Second},
		"noise":            {testgame.BulkSetup{Noise: 2 * mebibyte}, 1000, 21800 * ms},
		"for minutes":      {testgame.BulkSetup{Noise: 2 * mebibyte}, 128, 170 * time.Second},
		"over one message": {testgame.BulkSetup{Noise: 9000 << 10}, 20_000, 4790 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			tb := underWay(t, c.setup)
			m := tb.joinBulk(line(c.kbits), 0)
			shares, queued := []float64{0}, 0
			m.each = func(*rollback.Output) {
				if share, loading := m.Session.Loading(); loading && share != shares[len(shares)-1] {
					expectBetween(t, "the progress", share, shares[len(shares)-1], 1)
					shares = append(shares, share)
				}
				queued = max(queued, m.Down.Queued())
			}
			tb.untilPresent(c.limit, 0)
			tb.agree()
			expectBetween(t, "the snapshots", tb.Host().Stats(m.ID).Snapshots, 1, 1)
			expectBetween(t, "the packets on their way at once", queued, 1, 4*mebibyte/(32<<10)+20)
			if _, loading := m.Session.Loading(); loading || len(shares) < 3 {
				t.Errorf("it is loading: %t, after the reports %v", loading, shares)
			}
		})
	}
}

func TestALineUnderTheMinimumRateIsRefusedByName(t *testing.T) {
	tb := underWay(t, testgame.BulkSetup{Noise: mebibyte})
	tb.joinBulk(line(rollback.MinSnapshotKbits/2), 0)
	if err := tb.Run(2 * time.Minute); !errors.Is(err, rollback.ErrTooSlow) || !strings.Contains(err.Error(), "32 kbit/s") {
		t.Errorf("got %v", err)
	}
	tb = underWay(t, testgame.BulkSetup{Noise: mebibyte})
	m := tb.joinBulk(line(rollback.MinSnapshotKbits*5/4), 0)
	tb.until(5*time.Minute, m.Session.Joined)
}

func TestADownloadOutlastsAHiddenTab(t *testing.T) {
	for hidden, snapshots := range map[time.Duration]int64{20 * time.Second: 1, 2 * time.Minute: 2} {
		tb := underWay(t, testgame.BulkSetup{Noise: mebibyte})
		m := tb.joinBulk(line(1000), 0)
		tb.run(3 * time.Second)
		m.Freeze(hidden)
		tb.untilPresent(hidden+12*time.Second, 0)
		tb.agree()
		expectBetween(t, "the snapshots", tb.Host().Stats(m.ID).Snapshots, snapshots, snapshots)
	}
}

func TestNoSnapshotGoesToASessionThatHasTheState(t *testing.T) {
	tb := bulkTable(t, testgame.BulkSetup{Noise: 100_000})
	first := tb.joinBulk(line(1000), 0)
	tb.run(5 * time.Second)
	late := tb.joinBulk(line(1000), 1)
	tb.run(20 * time.Second)
	for _, trouble := range []func(){
		func() { tb.Drop(first.Client); tb.run(8 * time.Second); tb.rejoin(first, 0) },
		func() { first.Freeze(8 * time.Second); tb.run(8 * time.Second) },
		func() { tb.check(tb.Host().Assign(first.ID, rollback.SeatsOf(0, 1))) },
	} {
		trouble()
		tb.run(time.Second)
		tb.agree()
		tb.untilPresent(time.Second, 0)
	}
	for _, m := range []*member{first, late} {
		expectBetween(t, "the snapshots", m.Session.Stats().Snapshots, 0, 0)
	}
	first.Freeze(20 * time.Second)
	tb.run(22 * time.Second)
	tb.agree()
	expectBetween(t, "the snapshots after a long absence", first.Session.Stats().Snapshots, 1, 1)
}

func TestAPlayerPlaysOnWhileALargeDesyncHeals(t *testing.T) {
	spec := must(testgame.Bulk.Spec(7, 1, testgame.BulkSetup{Noise: 600_000}))
	tb := newTableOf(t, testgame.Bulk.Rules, spec, rollback.HostOptions{Players: 1}).fill(line(1000))
	m := tb.members[0]
	m.hold(&testgame.Input{})
	testgame.Bulk.State(m.Session.Sealed()).State.Presses[20] = 41
	tb.until(10*time.Second, func() bool { return len(m.desyncs) > 0 })
	if fields := m.desyncs[0].Fields; len(fields) != 1 || fields[0].Path != "State.Presses[20]" {
		t.Errorf("the report is %+v", m.desyncs)
	}
	m.desyncs = nil
	tb.agree()
	if marks := tb.marksOf(0); len(marks) != 1 || marks[0] != core.Present {
		t.Errorf("the seat was %v", marks)
	}
}

func TestASlowMachineCatchesUpWithoutFreezingOrIsTold(t *testing.T) {
	tb := underWay(t, testgame.BulkSetup{Noise: mebibyte})
	m := tb.joinBulk(line(256), 0)
	m.StepTime = 6 * ms
	last, longest := tb.Now(), time.Duration(0)
	m.each = func(*rollback.Output) { last, longest = tb.Now(), max(longest, tb.Now()-last) }
	tb.untilPresent(time.Minute, 0)
	tb.agree()
	expectBetween(t, "the longest frame", longest, 0, 500*ms)
	expectBetween(t, "the snapshots", m.Session.Stats().Snapshots, 1, 1)

	tb = underWay(t, testgame.BulkSetup{Noise: mebibyte})
	tb.joinBulk(line(256), 0).StepTime = 20 * ms
	if err := tb.Run(3 * time.Minute); !errors.Is(err, rollback.ErrTooSlow) || !strings.Contains(err.Error(), "this device") {
		t.Errorf("a step that is longer than a tick: got %v", err)
	}
}

func TestAStateOverTheLimitIsRefusedByName(t *testing.T) {
	over := must(testgame.Bulk.Start(must(testgame.Bulk.Spec(1, 2, testgame.BulkSetup{Zeros: rollback.MaxStateBytes}))))
	_, atStart := rollback.NewHost(over, rollback.HostOptions{})
	tb := bulkTable(t, testgame.BulkSetup{GrowAt: 70, Growth: rollback.MaxStateBytes})
	for _, err := range []error{atStart, tb.Run(5 * time.Second)} {
		if !errors.Is(err, rollback.ErrStateTooLarge) || !strings.Contains(err.Error(), "the limit is 64 MiB") {
			t.Errorf("got %v", err)
		}
	}
	if ticks := tb.verifyReplay().Ticks; ticks != 120 {
		t.Errorf("the replay has %d ticks", ticks)
	}
}

func TestSpectatorsWaitWhileTheHostHoldsTooManySnapshots(t *testing.T) {
	const size = 43 * mebibyte // three pass the limit
	spec := must(testgame.Bulk.Spec(1, 1, testgame.BulkSetup{Growth: size}))
	host := must(rollback.NewHost(must(testgame.Bulk.Start(spec)), rollback.HostOptions{}))
	hello, now := helloFor(testgame.Bulk.Rules, spec), time.Duration(0)
	play := func(ticks int) {
		for range ticks {
			now += tick
			must(host.Advance(now))
		}
	}
	play(100)
	// None of them reads what it is sent. Each has reported a desync, and so needs a snapshot.
	ask := func(id rollback.PeerID, seats rollback.Seats) bool {
		check(errors.Join(host.Join(id, seats), host.Receive(now, id, hello), host.Receive(now, id, (&packet.Resync{}).Append(nil))))
		play(60)
		return host.Stats(id).Loading
	}
	if got := [...]bool{ask(1, 0), ask(2, 0), ask(3, 0), ask(4, 1)}; got != [...]bool{true, true, false, true} {
		t.Errorf("of three spectators and a player, these were being sent one: %v", got)
	}
	host.Disconnect(1)
	host.Disconnect(2)
	if play(1); !host.Stats(3).Loading {
		t.Error("the spectator's turn did not come")
	}
}

func TestASyncThatDatagramsOvertookByFarTakesTheSessionBackAndOnAgain(t *testing.T) {
	tb := fullTable(t, 1, rollback.Rollback, ordinary)
	m := tb.members[0]
	game.State(m.Session.Sealed()).Presses[20] = 41
	tb.until(2*time.Second, func() bool { return m.checksum.Tick > 0 })
	m.Down.Conditions.Latency = 10 * time.Second
	tb.until(time.Second, func() bool { return tb.Host().Stats(m.ID).Snapshots > 0 })
	m.Down.Conditions = ordinary
	tb.until(11*time.Second, func() bool { return len(m.desyncs) > 0 })
	m.desyncs = nil
	tb.run(500 * ms)
	expectBetween(t, "the ticks by which it trails", tb.tick()-m.Session.Sealed().Tick(), 0, 12)
	tb.agree()
}
