package rollback_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
)

func TestStartWaitsForEveryPlayer(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := newTable(t, 4, rollback.HostOptions{Mode: mode, Players: rollback.SeatsOf(0, 1), Absent: rollback.SeatsOf(2)})
		tb.join(ordinary, 0)
		tb.run(5 * time.Second)
		if tb.Host().Started() || tb.members[0].Session.Started() {
			t.Fatal("it started without seat 1")
		}
		tb.join(netsim.Conditions{Latency: 120 * ms}, 1)
		tb.until(2*time.Second, func() bool { return tb.tick() > 0 })
		if got, want := tb.frames[0].Marks, (core.Marks{Present: 0b011, Away: 0b100}); got != want {
			t.Errorf("the first marks are %+v", got)
		}
		tb.agree()
		for _, m := range tb.members {
			expectBetween(t, "the late inputs", tb.Host().Stats(m.ID).LateInputs, 0, 0)
		}
	})
}

func TestLatecomerStartsAway(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := newTable(t, 2, rollback.HostOptions{Mode: mode, Players: rollback.FirstSeats(2)})
		tb.join(ordinary, 0)
		expectBetween(t, "the wait", tb.until(time.Minute, tb.Host().Started), 15*time.Second, 15100*ms)
		tb.run(3 * time.Second)
		tb.join(ordinary, 1)
		tb.untilPresent(time.Second, 1)
		if got := tb.marksOf(1); !slices.Equal(got, []core.Mark{core.Away, core.Present}) {
			t.Errorf("the seat was %v", got)
		}
		tb.agree()
	})
}

func TestSilentSeatGoesAwayAndNobodyStalls(t *testing.T) {
	for _, awayAfter := range []time.Duration{0, 300 * ms} {
		tb := newTable(t, 8, rollback.HostOptions{Players: rollback.FirstSeats(8), AwayAfter: awayAfter}).fill(ordinary)
		tb.run(time.Second)
		tb.members[0].Cut(1500 * ms)
		took := tb.until(2*time.Second, func() bool { return tb.Host().Marks().Of(0) == core.Away })
		if awayAfter == 0 {
			awayAfter = time.Second
		}
		expectBetween(t, "the time to be away", took, awayAfter, awayAfter+120*ms)
		tb.untilPresent(2*time.Second, 0)
		tb.agree()
		tb.expectNoStalls(tb.members[1:]...)
	}
}

func TestSeatsJoinAndLeaveMidMatch(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := newTable(t, 3, rollback.HostOptions{Mode: mode, Players: rollback.SeatsOf(0)}).fill(ordinary)
		sofa := tb.members[0]
		tb.run(time.Second)
		tb.check(tb.Host().Assign(sofa.ID, rollback.SeatsOf(0, 2)))
		tb.untilPresent(time.Second, 2)
		tb.run(time.Second)
		tb.Host().Vacate(rollback.SeatsOf(2))
		tb.agree()
		if got := tb.marksOf(2); got[0] != core.Empty || !slices.Equal(got[len(got)-2:], []core.Mark{core.Present, core.Empty}) {
			t.Errorf("the seat was %v", got)
		}
		if late := tb.Host().Stats(sofa.ID).LateInputs; late != 0 || sofa.lostSeats != rollback.SeatsOf(2) {
			t.Errorf("%d inputs were late, and the session lost %b", late, sofa.lostSeats)
		}
		tb.expectNoStalls(sofa)
		tb.verifyReplay()
	})
}

func TestSeatsChangeOftenWhileASessionHearsNothing(t *testing.T) {
	tb := newTable(t, 2, rollback.HostOptions{Players: 1}).fill(ordinary)
	deaf := tb.members[0]
	deaf.Down.Cut(tb.Now() + 900*ms)
	for change := range 31 {
		tb.check(tb.Host().Assign(deaf.ID, []rollback.Seats{0b11, 0, 0b01}[change%3]))
		tb.run(tick)
	}
	tb.check(tb.Host().Assign(deaf.ID, 1))
	tb.run(2 * time.Second)
	tb.untilPresent(0, 0)
	tb.agree()
}

func TestNewestConnectionOwnsASeat(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 2, mode, ordinary)
		older := tb.members[0]
		older.hold(&testgame.Input{Steer: -5})
		tb.run(time.Second)
		from := tb.tick()
		tb.join(ordinary, 0).hold(&testgame.Input{Steer: 9})
		tb.run(2 * time.Second)
		tb.agree()
		if older.lostSeats != rollback.SeatsOf(0) || older.Session.Seats() != 0 {
			t.Errorf("the older session lost %b and has %b", older.lostSeats, older.Session.Seats())
		}
		for at := from + 30; at < tb.tick(); at++ {
			if got := tb.sealedInput(at, 0).Steer; got != 9 {
				t.Fatalf("tick %d steers %d", at, got)
			}
		}
	})
}

func TestBoundedWaitKeepsEveryInput(t *testing.T) {
	for maxWait, wantAll := range map[time.Duration]bool{0: false, 300 * ms: true} {
		tb := newTable(t, 2, rollback.HostOptions{Players: rollback.FirstSeats(2), MaxWait: maxWait}).fill(ordinary)
		m := tb.members[0]
		m.input = func(at core.Tick, _ int) core.PackedInput { return game.Pack(testgame.Input{Throttle: uint8(at)}) }
		tb.run(time.Second)
		from := tb.tick()
		m.Up.Cut(tb.Now() + 200*ms)
		tb.run(time.Second)
		expectBetween(t, "the ticks sealed in that second", tb.tick()-from, 59, 61)
		longest, run := 0, 0
		for at := from; at < tb.tick(); at++ {
			if run++; tb.sealedInput(at, 0) != tb.sealedInput(at-1, 0) {
				run = 0
			}
			longest = max(longest, run)
		}
		if (longest <= 1) != wantAll {
			t.Errorf("with a wait of %v an input was repeated %d times", maxWait, longest)
		}

		// A longer silence holds frames back by the bound and no more.
		from = tb.tick()
		m.Up.Cut(tb.Now() + 900*ms)
		tb.run(800 * ms)
		expectBetween(t, "the ticks sealed in the silence", tb.tick()-from, core.Tick((780*ms-maxWait)/tick), core.Tick((840*ms-maxWait)/tick))
		tb.agree()
	}
}

func TestLockstepWaitsUntilASeatIsAway(t *testing.T) {
	tb := fullTable(t, 2, rollback.Lockstep, ordinary)
	tb.run(time.Second)
	from := tb.tick()
	tb.members[0].Cut(5 * time.Second)
	tb.run(900 * ms)
	expectBetween(t, "the ticks sealed while it waited", tb.tick()-from, 1, 8)
	tb.run(1100 * ms)
	expectBetween(t, "the ticks sealed in all", tb.tick()-from, 50, 70)
	tb.untilPresent(5*time.Second, 0)
	tb.agree()
}

func TestLockstepWithNoDelayCrawlsOn(t *testing.T) {
	tb := newTable(t, 2, rollback.HostOptions{Mode: rollback.Lockstep, Players: rollback.FirstSeats(2)})
	for seat := range 2 {
		tb.check(tb.join(poor, seat).Session.SetDelay(rollback.FixedDelay(0)))
	}
	tb.start()
	tb.members[0].Cut(3 * time.Second)
	tb.run(3 * time.Second)
	tb.untilPresent(2*time.Second, 0)
	tb.agree()
}

func TestFrozenHostPausesTheMatch(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 2, mode, ordinary)
		tb.run(time.Second)
		from := tb.tick()
		tb.Server.Freeze(30 * time.Second)
		tb.run(33 * time.Second)
		expectBetween(t, "the ticks sealed", tb.tick()-from, 160, 230)
		if got := tb.marksOf(0); len(got) != 1 {
			t.Errorf("the seat was %v", got)
		}
		tb.agree()
	})
}

func TestSpectatorsAreKeptBehind(t *testing.T) {
	spec := must(game.Spec(1, 2, testgame.Setup{Ticks: 1800}))
	options := rollback.HostOptions{Players: rollback.FirstSeats(2), SpectatorDelay: 20 * time.Second}
	tb := newTableOf(t, game.Rules, spec, options).fill(ordinary)
	early, screen := tb.watch(ordinary), tb.join(ordinary)
	tb.run(25 * time.Second)
	late := tb.watch(poor)
	for _, m := range []*member{early, late} {
		m.each = func(*rollback.Output) {
			if seen := m.Session.Predicted().Tick(); seen > 0 && !tb.Host().Match().Over() {
				expectBetween(t, "the spectator's lag", tb.tick()-seen, 1200, 1230)
			}
		}
	}
	tb.run(2 * time.Second)
	expectBetween(t, "the screen's lag", tb.tick()-screen.Session.Predicted().Tick(), 3, 6)
	expectBetween(t, "the time until all have seen the end", tb.until(time.Minute, tb.Host().Done), 22900*ms, 23500*ms)
	tb.run(time.Second)
	for _, m := range tb.members {
		if !m.Session.Over() || m.Session.Sealed().Checksum() != tb.checksums[1800] {
			t.Errorf("connection %d stopped at tick %d", m.ID, m.Session.Sealed().Tick())
		}
	}
}

func TestLastFramesAreReliable(t *testing.T) {
	spec := must(game.Spec(1, 2, testgame.Setup{Ticks: 100}))
	tb := newTableOf(t, game.Rules, spec, rollback.HostOptions{Players: rollback.FirstSeats(2)}).fill(ordinary)
	tb.run(time.Second)
	tb.members[0].Down.Cut(tb.Now() + 1500*ms)
	tb.until(time.Second, tb.Host().Match().Over)
	tb.Server.Freeze(time.Hour)
	tb.until(2*time.Second, tb.members[0].Session.Over)
}

func TestPanicEndsTheMatchWithAnError(t *testing.T) {
	tb := fullTable(t, 1, rollback.Rollback, ordinary)
	tb.check(tb.members[0].Session.SendCommand(0, []byte(testgame.PanicCommand)))
	var panicked *core.PanicError
	if err := tb.Run(time.Second); !errors.As(err, &panicked) {
		t.Fatalf("got %v", err)
	}
	if _, err := tb.Host().Advance(time.Hour); !errors.As(err, &panicked) {
		t.Errorf("the host went on, with %v", err)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	match := must(game.Start(must(game.Spec(1, 2, testgame.Setup{}))))
	for want, options := range map[string]rollback.HostOptions{
		"no seat 2":      {Players: rollback.SeatsOf(2)},
		"no mode":        {Mode: 9},
		"MaxWait":        {MaxWait: -1},
		"SpectatorDelay": {SpectatorDelay: time.Hour},
	} {
		if _, err := rollback.NewHost(match, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("wanted %q, got %v", want, err)
		}
	}
	for _, delay := range []int{-1, 61, 1 << 30} {
		if _, err := rollback.NewSession(match, rollback.SessionOptions{Delay: rollback.FixedDelay(delay)}); err == nil {
			t.Errorf("a delay of %d was taken", delay)
		}
	}
	host := must(rollback.NewHost(match, rollback.HostOptions{}))
	for i, err := range []error{host.Join(1, 4), host.JoinPad(1, -1), host.JoinPad(1, 99), host.Assign(5, 1), host.Receive(0, 5, nil)} {
		if err == nil {
			t.Errorf("call %d was taken", i)
		}
	}
}

func TestSeatThatIsTakenAndGivenBackAtOnceRepeatsNoCommand(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 2, mode, ordinary)
		m := tb.members[0]
		for range rollback.MaxPendingCommands {
			tb.check(m.Session.SendCommand(0, []byte("dropped")))
		}
		tb.run(200 * ms)
		tb.Host().Vacate(rollback.SeatsOf(0))
		tb.check(tb.Host().Assign(m.ID, rollback.SeatsOf(0)))
		tb.run(2 * time.Second)
		tb.check(m.Session.SendCommand(0, []byte("once")))
		tb.run(time.Second)
		tb.rejoin(m, 0)
		tb.run(5 * time.Second)
		count := 0
		for _, frame := range tb.frames {
			for _, command := range frame.Commands {
				if string(command.Data) == "once" {
					count++
				}
			}
		}
		if count != 1 || m.lostSeats != rollback.SeatsOf(0) {
			t.Errorf("the command was sealed %d times, and the session was told of losing %b", count, m.lostSeats)
		}
		tb.agree()
	})
}

func TestCommandsOnTheirWayWhenASeatIsTakenAndGivenBackAreDropped(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, ordinary)
	m := tb.members[0]
	send := func(text string) {
		for range rollback.MaxPendingCommands {
			tb.check(m.Session.SendCommand(0, []byte(text)))
		}
	}
	m.Up.Conditions.Latency = 900 * ms
	send("old")
	tb.run(50 * ms)
	m.Up.Conditions = ordinary
	tb.Host().Vacate(rollback.SeatsOf(0))
	tb.check(tb.Host().Assign(m.ID, rollback.SeatsOf(0)))
	tb.run(500 * ms)
	send("new")
	tb.run(6 * time.Second)
	counts := map[string]int{}
	for _, frame := range tb.frames {
		for _, command := range frame.Commands {
			counts[string(command.Data)]++
		}
	}
	if counts["old"] != 0 || counts["new"] != rollback.MaxPendingCommands {
		t.Errorf("sealed %v", counts)
	}
	tb.agree()
}
