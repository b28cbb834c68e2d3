package rollback_test

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/pad"
	"github.com/retick/retick/rollback/testdata/testgame"
)

type phone struct {
	*netsim.Client
	tb *table
}

// padTable has a session in seat 0 and a pad in seat 1.
func padTable(t *testing.T, mode rollback.Mode, conditions netsim.Conditions) (*table, phone) {
	tb := newTable(t, 2, rollback.HostOptions{Mode: mode, Players: rollback.FirstSeats(2)})
	tb.join(ordinary, 0)
	client := must(tb.JoinPad(pad.NewSender(tb.Host().Match().InputLayout().PressMask), 1, conditions))
	tb.start()
	return tb, phone{client, tb}
}

func (p phone) set(input testgame.Input, d time.Duration) {
	packed := game.Pack(input)
	p.Pad.SetInput(packed[:])
	p.tb.run(d)
}

func TestPadSealsEachPressOnce(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb, p := padTable(t, mode, netsim.Conditions{Latency: 30 * ms, Jitter: 20 * ms, Loss: 0.15, Duplicate: 0.2, Reorder: 0.2})
		const taps = 100
		for n := range taps {
			p.set(testgame.Input{Buttons: 1}, time.Duration(n%7)*10*ms)
			p.set(testgame.Input{}, time.Duration(60+n%5*20)*ms)
		}
		p.set(testgame.Input{Steer: -77}, time.Second)
		if presses, last := tb.state().Presses[1], tb.sealedInput(tb.tick()-1, 1); presses != taps || last.Steer != -77 {
			t.Errorf("%d presses were sealed, and the last input is %+v", presses, last)
		}
		tb.agree()
	})
}

func TestPadIsQuickAndSmall(t *testing.T) {
	tb, p := padTable(t, rollback.Rollback, netsim.Conditions{Latency: 20 * ms})
	screen := tb.join(netsim.Conditions{Latency: 20 * ms})
	tb.run(3 * time.Second)
	var total time.Duration
	const taps = 20
	for n := range uint32(taps) {
		p.set(testgame.Input{Buttons: 1}, 0)
		from := tb.Now()
		for game.State(screen.Session.Predicted()).Presses[1] == n {
			tb.run(ms)
		}
		total += tb.Now() - from
		p.set(testgame.Input{}, 203*ms)
	}
	expectBetween(t, "the time from touch to screen", total/taps, 40*ms, 40*ms+3*tick)

	before := tb.Host().Stats(p.ID).BytesReceived
	p.FrameTime = 4 * ms
	for n := range 250 {
		p.set(testgame.Input{Steer: int8(n)}, 4*ms)
	}
	stats := tb.Host().Stats(p.ID)
	expectBetween(t, "the bytes in a second of steering", stats.BytesReceived-before, 400, 700)
	expectBetween(t, "the bytes sent to it", stats.BytesSent, 0, 0)
}

func TestPadIsNeverWaitedForAndPlaysNothingOld(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		tb, p := padTable(t, mode, ordinary)
		tb.run(time.Second)
		p.Cut(2 * time.Second)
		for range 5 {
			p.set(testgame.Input{Buttons: 1}, 100*ms)
			p.set(testgame.Input{}, 100*ms)
		}
		tb.run(2 * time.Second)
		if got := tb.marksOf(1); !slices.Equal(got, []core.Mark{core.Present, core.Away, core.Present}) || tb.state().Presses[1] != 0 {
			t.Errorf("the seat was %v, with %d presses", got, tb.state().Presses[1])
		}
		tb.expectNoStalls(tb.members[0])
	})
}

func TestPadSequenceWraps(t *testing.T) {
	tb, p := padTable(t, rollback.Rollback, ordinary)
	tb.Remove(tb.members[0].Client)
	for n := range 70_000 {
		p.set(testgame.Input{Throttle: uint8(n)}, tick)
	}
	if got := tb.marksOf(1); len(got) != 1 {
		t.Errorf("the seat was %v", got)
	}
}
