package rollback_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/testdata/testgame"
)

func TestDesyncHealsAndNamesTheField(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 3, mode, poor)
		tb.until(5*time.Second, func() bool { return tb.tick() >= 150 })
		m := tb.members[1]
		game.State(m.Session.Sealed()).Presses[20] = 41
		sealed := m.Session.Sealed().Tick()
		m.each = func(*rollback.Output) {
			if m.Session.Sealed().Tick() < sealed {
				t.Errorf("the sealed state went back from tick %d to %d", sealed, m.Session.Sealed().Tick())
			}
			sealed = m.Session.Sealed().Tick()
		}
		tb.until(time.Second, func() bool { return m.checksum.Tick == 180 })
		tb.until(time.Second, func() bool { return len(m.desyncs) > 0 })
		report, want := m.desyncs[0], core.FieldDiff{Path: "Presses[20]", A: "41", B: "0"}
		if report.Tick != 180 || report.FieldsTick != 180 || len(report.Fields) != 1 || report.Fields[0] != want {
			t.Errorf("the report is %+v", report)
		}
		m.desyncs = nil
		tb.agree()
		if counted := tb.Host().Stats(m.ID).Desyncs; counted != 1 || len(tb.marksOf(1)) != 1 {
			t.Errorf("the host counted %d desyncs, and the seat was %v", counted, tb.marksOf(1))
		}
		if mode == rollback.Rollback {
			tb.expectNoStalls(tb.members...)
		}
	})
}

func TestDesyncAboutTheEndHeals(t *testing.T) {
	bothModes(t, testDesyncAboutTheEnd)
}

func testDesyncAboutTheEnd(t *testing.T, mode rollback.Mode) {
	for name, left := range map[string]core.Tick{"too soon": 5, "too late": 5000} {
		spec := must(game.Spec(1, 2, testgame.Setup{Ticks: 110}))
		tb := newTableOf(t, game.Rules, spec, rollback.HostOptions{Mode: mode, Players: rollback.FirstSeats(2)}).fill(poor)
		tb.run(1200 * ms)
		m := tb.members[0]
		game.State(m.Session.Sealed()).Left = left
		tb.until(3*time.Second, tb.Host().Done)
		if !m.Session.Over() {
			t.Errorf("ending %s, the host was done before the session", name)
		}
		if m.Session.Sealed().Checksum() != tb.checksums[110] || len(m.desyncs) != 1 || len(m.desyncs[0].Fields) == 0 {
			t.Errorf("ending %s, it was over at tick %d with the desyncs %v", name, m.Session.Sealed().Tick(), m.desyncs)
		}
	}
}

func TestLateSpectatorSkipsOldEvents(t *testing.T) {
	tb := fullTable(t, 4, rollback.Rollback, ordinary)
	tb.run(20500 * ms)
	from, spectator := tb.tick(), tb.watch(ordinary)
	tb.until(200*ms, spectator.Session.Joined)
	tb.run(5 * time.Second)
	tb.agree()
	if len(spectator.events) == 0 || spectator.events[0].Tick < from {
		t.Errorf("joining at tick %d, it was told of %v", from, spectator.events)
	}
	tb.expectNoStalls(spectator)
}

func TestSnapshotThatTakesSecondsIsEnough(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, ordinary)
	tb.run(5 * time.Second)
	slow := tb.watch(ordinary)
	slow.Down.Cut(tb.Now() + 10*time.Second)
	tb.run(11 * time.Second)
	tb.agree()
	expectBetween(t, "the snapshots", slow.Session.Stats().Snapshots, 1, 1)
}

// crash replaces the host with one recovered from the journal, which lacks the frames since its last chunk.
func (tb *table) crash() {
	resumed := must(replay.Resume(tb.rules, bytes.Clone(tb.journal.Bytes()), &tb.journal))
	tb.writer = resumed.Writer
	tb.options.Epoch++
	tb.ReplaceHost(must(rollback.NewHost(resumed.Match, tb.options)))
}

func TestRecoveryHoldsForThePlayers(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 2, mode, ordinary)
		tb.run(5700 * ms)
		tb.crash()
		first, second := tb.members[0], tb.members[1]
		tb.run(2 * time.Second)
		tb.rejoin(first, 0)
		tb.run(10 * time.Second)
		if tb.tick() != 300 || first.newEpochs != 1 || first.Session.Epoch() != 1 || first.Session.Predicted().Tick() != 300 {
			t.Fatalf("the host is at tick %d, and the session at %d after %d new epochs",
				tb.tick(), first.Session.Predicted().Tick(), first.newEpochs)
		}
		open := 0
		for _, event := range first.events {
			open += map[bool]int{true: 1, false: -1}[event.Status == rollback.Predicted]
		}
		if open != 0 {
			t.Errorf("%d events of the old epoch are still open", open)
		}
		tb.rejoin(second, 1)
		tb.until(1500*ms, func() bool { return tb.tick() > 360-30 })
		tb.run(2 * time.Second)
		tb.agree()
		if len(tb.marksOf(0)) != 1 || len(tb.marksOf(1)) != 1 {
			t.Errorf("the seats were %v and %v", tb.marksOf(0), tb.marksOf(1))
		}
		tb.verifyReplay()
	})
}

func TestRecoveryGivesUpAfterThirtySeconds(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, ordinary)
	tb.run(1500 * ms)
	tb.crash()
	tb.rejoin(tb.members[0], 0)
	expectBetween(t, "the hold", tb.until(time.Minute, tb.Host().Started), 30*time.Second, 30100*ms)
	tb.run(2 * time.Second)
	tb.agree(tb.members[0])
	if got := tb.Host().Marks(); got != (core.Marks{Present: 1, Away: 2}) {
		t.Errorf("the marks are %+v", got)
	}
}

func TestTakeOverFromAReplay(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, ordinary)
	tb.run(4 * time.Second)
	recorded := *tb.verifyReplay()
	player := must(replay.NewPlayer(tb.rules, must(replay.Parse(bytes.Clone(tb.journal.Bytes())))))
	tb.check(player.Seek(97))
	tb.journal.Reset()
	tb.writer = must(player.Branch(&tb.journal))
	tb.options.Players = rollback.SeatsOf(1)
	for _, m := range tb.members {
		tb.Remove(m.Client)
	}
	tb.ReplaceHost(must(rollback.NewHost(player.Match().Clone(), tb.options)))
	driver := tb.join(ordinary, 1)
	tb.start()
	tb.agree(driver)
	branch := tb.verifyReplay()
	if branch.Checksums[1] != recorded.Checksums[1] || branch.Checksums[2] == recorded.Checksums[2] {
		t.Errorf("the branch has %v, and the original %v", branch.Checksums, recorded.Checksums)
	}
}
