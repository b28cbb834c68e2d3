package rollback_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/testdata/testgame"
)

func TestRightGuessesNeverRewind(t *testing.T) {
	tb := fullTable(t, 3, rollback.Rollback, ordinary)
	tb.members[1].hold(&testgame.Input{Steer: 3})
	tb.members[2].hold(&testgame.Input{Throttle: 200})
	tb.run(time.Second)
	before := tb.members[0].Session.Stats().Rewinds
	tb.run(10 * time.Second)
	if after := tb.members[0].Session.Stats().Rewinds; after != before {
		t.Errorf("its own inputs caused %d rewinds", after-before)
	}
}

func TestHostAndSessionsShareTheGamesGuess(t *testing.T) {
	fading := testgame.New(core.Info{Name: "fading"})
	fading.SetGuess(func(last testgame.Input) testgame.Input { return testgame.Input{Throttle: last.Throttle - 1} })
	spec := must(fading.Spec(1, 2, testgame.Setup{}))
	tb := newTableOf(t, fading.Rules, spec, rollback.HostOptions{Players: rollback.FirstSeats(2)}).fill(ordinary)
	tb.members[1].Up.Cut(tb.Now() + 5*time.Second)
	tb.run(300 * ms)
	from, rewinds := tb.tick(), tb.members[0].Session.Stats().Rewinds
	tb.run(500 * ms)
	if got, want := tb.sealedInput(from+20, 1).Throttle, tb.sealedInput(from, 1).Throttle-20; got != want {
		t.Errorf("the host filled in %d, not %d", got, want)
	}
	expectBetween(t, "the rewinds", tb.members[0].Session.Stats().Rewinds, rewinds, rewinds)
}

func TestInputShowsAfterItsDelay(t *testing.T) {
	for _, delay := range []int{0, 2, 20} {
		tb := newTable(t, 1, rollback.HostOptions{Players: 1})
		m := tb.join(ordinary, 0)
		tb.check(m.Session.SetDelay(rollback.FixedDelay(delay)))
		var input testgame.Input
		m.hold(&input)
		tb.run(3 * time.Second)
		input.Buttons = 1
		frames := 0
		m.each = func(*rollback.Output) {
			if game.State(m.Session.Predicted()).Presses[0] == 0 {
				frames++
			}
		}
		tb.run(time.Second)
		expectBetween(t, "the frames before the press showed", frames, delay, delay)
	}
}

func TestAutomaticDelayFollowsTheLink(t *testing.T) {
	for _, test := range []struct {
		mode    rollback.Mode
		latency time.Duration
		delay   rollback.Delay
		want    int
	}{
		{rollback.Rollback, 0, rollback.AutoDelay, 0},
		{rollback.Rollback, 50 * ms, rollback.AutoDelay, 2},
		{rollback.Rollback, 150 * ms, rollback.AutoDelay, 3},
		{rollback.Rollback, 150 * ms, rollback.AutoDelayUpTo(2), 2},
		{rollback.Rollback, 0, rollback.AutoDelayUpTo(2), 0},
		{rollback.Lockstep, 50 * ms, rollback.AutoDelayUpTo(2), 8},
	} {
		tb := newTable(t, 1, rollback.HostOptions{Mode: test.mode, Players: 1})
		m := tb.join(netsim.Conditions{Latency: test.latency}, 0)
		tb.check(m.Session.SetDelay(test.delay))
		tb.run(5 * time.Second)
		if got := m.Session.Stats().InputDelay; got != test.want {
			t.Errorf("%+v: the delay is %d", test, got)
		}
	}
}

func TestDrawingIsSmoothAtAnyFrameRate(t *testing.T) {
	for _, rate := range []int{22, 60, 144} {
		tb := newTable(t, 2, rollback.HostOptions{Players: 3})
		m := tb.join(netsim.Conditions{Latency: 40 * ms, Jitter: 10 * ms, Loss: 0.02}, 0)
		m.FrameTime = time.Second / time.Duration(rate)
		tb.join(ordinary, 1)
		tb.run(5 * time.Second)
		var last float64
		m.each = func(*rollback.Output) {
			previous, predicted := m.Session.Previous(), m.Session.Predicted()
			if previous.Tick()+1 != predicted.Tick() {
				t.Fatalf("the previous state is of tick %d, and the predicted of %d", previous.Tick(), predicted.Tick())
			}
			shown := float64(previous.Tick()) + m.Session.Fraction()
			if last != 0 {
				expectBetween(t, "the speed", (shown-last)*float64(rate)/60, 0.955, 1.045)
			}
			last = shown
		}
		tb.run(20 * time.Second)
		expectBetween(t, "the late inputs", m.Session.Stats().LateInputs, 0, 12)
	}
}

func TestVerySlowDeviceStaysPresent(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := newTable(t, 1, rollback.HostOptions{Mode: mode, Players: 1})
		tb.join(netsim.Conditions{Latency: ms}, 0).FrameTime = 300 * ms
		tb.run(30 * time.Second)
		if got := tb.marksOf(0); !slices.Equal(got, []core.Mark{core.Present}) {
			t.Errorf("the seat was %v", got)
		}
		tb.agree()
	})
}

// A browser may run a hidden tab once a second, rather than not at all.
func TestThrottledTabIsAwayAndHoldsNobodyUp(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 2, mode, ordinary)
		tb.members[0].FrameTime = time.Second
		tb.run(3 * time.Second)
		from := tb.tick()
		tb.run(20 * time.Second)
		expectBetween(t, "the ticks sealed in 20 s", tb.tick()-from, 1199, 1201)
		tb.members[0].FrameTime = tick
		tb.untilPresent(2*time.Second, 0)
		tb.agree()
	})
}

func TestStatsDescribeTheLink(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, netsim.Conditions{Latency: 80 * ms, Jitter: 15 * ms})
	m := tb.members[0]
	m.Up.Conditions.Loss, m.Down.Conditions.Loss = 0.2, 0.05
	m.Up.Cut(tb.Now() + 900*ms)
	tb.run(time.Minute)
	stats, hosts := m.Session.Stats(), tb.Host().Stats(m.ID)
	expectBetween(t, "the round trip", stats.RoundTrip, 150*ms, 170*ms)
	expectBetween(t, "the jitter", stats.Jitter, 6*ms, 14*ms)
	expectBetween(t, "the loss up", stats.LossUp, 0.14, 0.26)
	expectBetween(t, "the loss down", stats.LossDown, 0.02, 0.09)
	expectBetween(t, "the late inputs", stats.LateInputs, max(hosts.LateInputs-2, 1), hosts.LateInputs)
	expectBetween(t, "the share of bytes that arrived", float64(hosts.BytesReceived)/float64(stats.BytesSent), 0.77, 0.83)
	expectBetween(t, "the median depth", stats.DepthPercentile(50), 9, stats.DepthPercentile(99))
}

func TestLatePressesAreCarried(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, ordinary)
	m := tb.members[0]
	var input testgame.Input
	m.hold(&input)
	tb.run(time.Second)
	want := tb.state().Presses[0]
	tap := func(held time.Duration) {
		input.Buttons = 1
		tb.run(held)
		input.Buttons = 0
		tb.run(2 * tick)
		want++
	}
	// Outages begin and end at every point of three taps, short and long.
	for _, held := range []time.Duration{2 * tick, 9 * tick} {
		for begin := range 12 {
			for length := 3; length < 40; length += 5 {
				cutAt, cut := tb.Now()+time.Duration(begin)*tick, false
				m.each = func(*rollback.Output) {
					if !cut && tb.Now() >= cutAt {
						cut = true
						m.Up.Cut(tb.Now() + time.Duration(length)*tick)
					}
				}
				tap(held)
				tap(held)
				tap(held)
				tb.run(time.Second)
				if got := tb.state().Presses[0]; got != want {
					t.Fatalf("held for %v, with an outage of %d ticks from %d: %d presses of %d", held, length, begin, got, want)
				}
			}
		}
	}
}

func TestTapBetweenTicksIsKept(t *testing.T) {
	tb := fullTable(t, 1, rollback.Rollback, ordinary)
	m := tb.members[0]
	m.hold(&testgame.Input{})
	tb.run(time.Second)
	before := tb.state().Presses[0]
	for range 10 {
		m.Session.SetInput(0, game.Pack(testgame.Input{Buttons: 1}))
		m.Session.SetInput(0, game.Pack(testgame.Input{}))
		tb.run(3 * tick)
	}
	tb.run(time.Second)
	expectBetween(t, "the presses", tb.state().Presses[0]-before, 10, 10)
}

func TestPressesFromBeforeBeingAwayAreDropped(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, ordinary)
	m := tb.members[0]
	var input testgame.Input
	m.hold(&input)
	tb.run(time.Second)
	before := tb.state().Presses[0]
	m.Up.Cut(tb.Now() + 1500*ms)
	tb.run(700 * ms)
	input.Buttons = 1
	tb.run(50 * ms)
	input.Buttons = 0
	tb.run(2 * time.Second)
	expectBetween(t, "the presses", tb.state().Presses[0]-before, 0, 0)
}

func TestEventsAreReportedOnceThenSettled(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		spec := must(game.Spec(1, 3, testgame.Setup{Ticks: 1800}))
		tb := newTableOf(t, game.Rules, spec, rollback.HostOptions{Mode: mode, Players: 7}).fill(poor)
		tb.members[1].input = func(at core.Tick, _ int) core.PackedInput {
			return game.Pack(testgame.Input{Steer: int8(at / 40 % 2 * 127)})
		}
		m := tb.members[0]
		for range 10 {
			m.Up.Cut(tb.Now() + 150*ms) // its presses land late, so rewinds move them
			tb.run(2500 * ms)
		}
		tb.until(time.Minute, m.Session.Over)

		happened, match := map[core.EventID]bool{}, must(game.Start(spec))
		for i := range tb.frames {
			tb.check(match.Step(&tb.frames[i]))
			for _, event := range match.Events() {
				happened[event.ID()] = true
			}
		}
		told := map[core.EventID][]rollback.EventStatus{}
		for _, event := range m.events {
			told[event.ID()] = append(told[event.ID()], event.Status)
		}
		cancelled := 0
		for id, statuses := range told {
			want := []rollback.EventStatus{rollback.Predicted, rollback.Confirmed}
			if !happened[id] {
				want[1] = rollback.Cancelled
				cancelled++
			}
			if !slices.Equal(statuses, want) {
				t.Errorf("event %#x was %v, not %v", id, statuses, want)
			}
		}
		if len(told)-cancelled != len(happened) || (cancelled > 0) != (mode == rollback.Rollback) {
			t.Errorf("%d events happened; it was told of %d, and %d were cancelled", len(happened), len(told), cancelled)
		}
	})
}

func TestCommandsAreSealedOnceAndInOrder(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb := fullTable(t, 4, mode, poor)
		const count = 200
		text := func(n int) string { return fmt.Sprintf("%0*d", 1+n*37%core.MaxCommandBytes, n) }
		for n := range count {
			for seat, m := range tb.members {
				tb.check(m.Session.SendCommand(seat, []byte(text(n))))
			}
			if n%17 == 16 {
				tb.rejoin(tb.members[0], 0)
			}
			tb.run(time.Duration(n%9) * tick)
		}
		tb.run(3 * time.Second)
		tb.agree()
		var sealed [4]int
		for _, frame := range tb.frames {
			for _, command := range frame.Commands {
				if string(command.Data) != text(sealed[command.Seat]) || frame.Marks.Of(int(command.Seat)) != core.Present {
					t.Fatalf("command %d of seat %d is %q", sealed[command.Seat], command.Seat, command.Data)
				}
				sealed[command.Seat]++
			}
		}
		if sealed != [4]int{count, count, count, count} {
			t.Errorf("sealed %v", sealed)
		}
		tb.verifyReplay()
	})
}

func TestCommandsAreLimited(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, ordinary)
	m := tb.members[0]
	if err := m.Session.SendCommand(1, nil); !errors.Is(err, rollback.ErrNotOwner) {
		t.Errorf("for another's seat: %v", err)
	}
	if m.Session.SendCommand(-1, nil) == nil || m.Session.SendCommand(0, make([]byte, core.MaxCommandBytes+1)) == nil {
		t.Error("a bad command was taken")
	}
	m.each = func(*rollback.Output) {
		for {
			if err := m.Session.SendCommand(0, nil); errors.Is(err, rollback.ErrTooManyCommands) {
				return
			}
		}
	}
	tb.run(10 * time.Second)
	sealed := 0
	for _, frame := range tb.frames {
		sealed += len(frame.Commands)
	}
	expectBetween(t, "the commands in 10 s", sealed, 10*rollback.CommandsPerSecond, 10*rollback.CommandsPerSecond+rollback.CommandBurst)
}

func TestFastestTickRateKeepsTimeOnASlowLink(t *testing.T) {
	fast := testgame.New(core.Info{Name: "fast", TickRate: core.MaxTickRate})
	tb := newTableOf(t, fast.Rules, must(fast.Spec(1, 1, testgame.Setup{})), rollback.HostOptions{Players: 1})
	tb.fill(netsim.Conditions{Latency: 350 * ms}).run(2 * time.Second)
	m := tb.members[0]
	expectBetween(t, "the round trip", m.Session.Stats().RoundTrip, 695*ms, 705*ms)
	// The round trip is longer than the countdown, so the inputs of the first 200 ms cannot be in time.
	expectBetween(t, "the number of late inputs", tb.Host().Stats(m.ID).LateInputs, 0, 250)
}

func TestPredictionTakesInCommandsAndMarks(t *testing.T) {
	for name, change := range map[string]func(*table){
		"a command": func(tb *table) { tb.check(tb.members[1].Session.SendCommand(1, []byte("hello"))) },
		"a mark":    func(tb *table) { tb.Drop(tb.members[1].Client) },
	} {
		tb := newTable(t, 2, rollback.HostOptions{Players: 3})
		m := tb.join(ordinary, 0)
		m.hold(&testgame.Input{})
		tb.join(ordinary, 1).hold(&testgame.Input{})
		tb.start()
		change(tb)
		tb.run(500 * ms)
		predicted := m.Session.Predicted().Clone()
		truth := must(game.Start(tb.spec))
		tb.run(500 * ms)
		for at := range predicted.Tick() {
			tb.check(truth.Step(&tb.frames[at]))
		}
		if diffs := predicted.Diff(truth); len(diffs) > 0 {
			t.Errorf("after %s the prediction differs in %v", name, diffs)
		}
	}
}
