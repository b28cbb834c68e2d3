package rollback_test

import (
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
)

func (tb *table) expectPausedAt(at core.Tick, members ...*member) {
	tb.t.Helper()
	if !tb.Host().Paused() || tb.tick() != at {
		tb.t.Fatalf("the host is at tick %d, and not paused at %d", tb.tick(), at)
	}
	for _, m := range members {
		if shown := m.Session.Predicted(); !m.Session.Paused() || shown.Tick() != at || shown.Checksum() != tb.Host().Match().Checksum() {
			tb.t.Fatalf("connection %d shows tick %d, and not the host's state at %d", m.ID, shown.Tick(), at)
		}
	}
}

func TestAPauseStopsEveryoneAtOneTickAndCostsNothing(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := newTable(t, 3, rollback.HostOptions{Mode: mode, Players: rollback.FirstSeats(3)})
		for seat, latency := range []time.Duration{0, 50 * ms, 150 * ms} {
			m, shown := tb.join(netsim.Conditions{Latency: latency}, seat), core.Tick(0)
			m.each = func(*rollback.Output) {
				expectBetween(t, "the ticks drawn in a frame", m.Session.Predicted().Tick()-shown, 0, 3)
				shown = m.Session.Predicted().Tick()
			}
		}
		tb.watch(ordinary)
		tb.run(5 * time.Second)
		costs := func() (stalled, late int64) {
			for _, m := range tb.members {
				stalled, late = stalled+m.Session.Stats().StalledTicks, late+tb.Host().Stats(m.ID).LateInputs
			}
			return stalled, late
		}
		stalledBefore, lateBefore := costs()
		at := tb.Host().Pause()
		tb.run(40 * time.Second)
		tb.expectPausedAt(at, tb.members...)
		tb.Host().Resume(3 * time.Second)
		tb.run(2500 * ms)
		tb.expectPausedAt(at, tb.members...)
		expectBetween(t, "the rest of the countdown", tb.until(time.Second, func() bool { return !tb.Host().Paused() }), 490*ms, 520*ms)
		tb.run(3 * time.Second)
		tb.agree()
		stalled, late := costs()
		expectBetween(t, "the stalled ticks", stalled-stalledBefore, 0, 0)
		expectBetween(t, "the late inputs", late-lateBefore, 0, 0)
		for seat, m := range tb.members[:3] {
			if marks := tb.marksOf(seat); len(marks) != 1 || m.Session.Paused() {
				t.Errorf("seat %d was %v, and is paused: %t", seat, marks, m.Session.Paused())
			}
		}
	})
}

func TestThoseWhoMissAPauseStandAtItsTickToo(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 3, mode, poor)
		tb.run(3 * time.Second)
		unheard, dropped := tb.members[0], tb.members[1]
		unheard.Down.Cut(tb.Now() + 1500*ms)
		tb.Drop(dropped.Client)
		at := tb.Host().Pause()
		tb.run(5 * time.Second)
		tb.rejoin(dropped, 1)
		tb.Remove(tb.members[2].Client)
		reloaded := tb.join(poor, 2)
		tb.run(2 * time.Second)
		tb.expectPausedAt(at, unheard, dropped, reloaded)
		// This one hears of the end only after the frames that follow it.
		unheard.Down.Cut(tb.Now() + 1200*ms)
		tb.Host().Resume(time.Second)
		tb.run(4 * time.Second)
		tb.agree(unheard, dropped, reloaded)
		if marks := tb.Host().Marks(); marks.Present != 7 {
			t.Errorf("the marks are %+v", marks)
		}
	})
}

func TestPausesCanComeAtAnyMoment(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := newTable(t, 1, rollback.HostOptions{Mode: mode, Players: 1})
		m := tb.join(ordinary, 0)
		tb.Host().Pause()
		tb.run(time.Minute)
		tb.expectPausedAt(0, m)
		tb.Host().Resume(2 * time.Second)
		tb.run(time.Second)
		tb.Host().Pause()
		tb.run(5 * time.Second)
		tb.expectPausedAt(0, m)
		tb.Host().Resume(0)
		tb.run(2 * time.Second)
		at := tb.Host().Pause()
		tb.Host().Resume(2 * time.Second)
		tb.run(time.Second)
		tb.expectPausedAt(at, m)
		tb.agree()
		if marks := tb.marksOf(0); len(marks) != 1 || marks[0] != core.Present {
			t.Errorf("the seat was %v", marks)
		}
	})
}

func TestAPressDuringAPauseIsNotPlayed(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 1, mode, ordinary)
		var input testgame.Input
		tb.members[0].hold(&input)
		tb.run(2 * time.Second)
		before := tb.state().Presses[0]
		tb.Host().Pause()
		tb.run(time.Second)
		input.Buttons = 1
		tb.run(100 * ms)
		input.Buttons = 0
		tb.Host().Resume(time.Second)
		tb.run(3 * time.Second)
		expectBetween(t, "the presses", tb.state().Presses[0]-before, 0, 0)
	})
}

func TestMovementDuringACountdownIsNotPlayed(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := mouseTable(t, rollback.HostOptions{Mode: mode, Players: 1})
		m := tb.join(ordinary, 0)
		var input mouse
		m.BeforeFrame = func() { m.Session.SetInput(0, mouseGame.Pack(input)) }
		tb.start()
		tb.run(2 * time.Second)
		tb.Host().Pause()
		tb.run(time.Second)
		tb.Host().Resume(3 * time.Second)
		input.Move.X = 1
		tb.run(2800 * ms)
		input.Move.X = 0
		if !m.Session.Paused() {
			t.Fatal("the countdown has ended")
		}
		tb.run(time.Second)
		input.Move.Y = 1
		tb.run(time.Second)
		input.Move.Y = 0
		tb.run(time.Second)
		moved := mouseGame.State(tb.Host().Match())
		expectBetween(t, "the movement from the countdown", moved.X, 0, 0)
		expectBetween(t, "the movement after it", moved.Y, 59, 61)
	})
}

func TestAPauseKeepsSpectatorsAsFarBehind(t *testing.T) {
	tb := newTable(t, 1, rollback.HostOptions{Players: 1, SpectatorDelay: 2 * time.Second}).fill(ordinary)
	spectator := tb.watch(ordinary)
	tb.run(5 * time.Second)
	at := tb.Host().Pause()
	tb.run(10 * time.Second)
	if shown := spectator.Session.Predicted().Tick(); shown != at-120 || !spectator.Session.Paused() {
		t.Errorf("the match is paused at tick %d, and the spectator shows %d", at, shown)
	}
	tb.Host().Resume(0)
	tb.agree()
}

func TestAMatchRunsAtItsOwnSpeed(t *testing.T) {
	for speed, ticks := range map[int]core.Tick{50: 300, 200: 1200} {
		spec := must(game.Spec(1, 2, testgame.Setup{}))
		spec.Speed = speed
		tb := newTableOf(t, game.Rules, spec, rollback.HostOptions{Players: 3}).fill(ordinary)
		tb.run(10 * time.Second)
		expectBetween(t, "the ticks in 10 s", tb.tick(), ticks, ticks+3)
		tb.agree()
		tb.expectNoStalls(tb.members...)
		expectBetween(t, "the replay's speed", tb.verifyReplay().Spec.Speed, speed, speed)
	}
}

func TestAFarPlayerIsOnTimeAfterAPause(t *testing.T) {
	tb := fullTable(t, 1, rollback.Rollback, netsim.Conditions{Latency: rollback.MaxRoundTrip/2 - 50*ms})
	m := tb.members[0]
	tb.run(20 * time.Second)
	at := tb.Host().Pause()
	tb.run(10 * time.Second)
	tb.expectPausedAt(at, m)
	late := tb.Host().Stats(m.ID).LateInputs
	tb.Host().Resume(3 * time.Second)
	tb.run(10 * time.Second)
	tb.agree()
	expectBetween(t, "the late inputs", tb.Host().Stats(m.ID).LateInputs-late, 0, 0)
	if marks := tb.marksOf(0); len(marks) != 1 {
		t.Errorf("the seat was %v", marks)
	}
}
