package rollback_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
)

func farTable(t *testing.T, mode rollback.Mode, link netsim.Conditions) (tb *table, near, far *member) {
	tb = newTable(t, 2, rollback.HostOptions{Mode: mode, Players: rollback.FirstSeats(2)})
	return tb, tb.join(ordinary, 0), tb.join(link, 1)
}

func TestFarPlayerPlaysFromTheFirstFrame(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		for _, roundTrip := range []time.Duration{700 * ms, 1100 * ms, 1500 * ms, rollback.MaxRoundTrip} {
			for _, link := range []netsim.Conditions{{}, poor} {
				link.Latency = roundTrip / 2
				t.Run(fmt.Sprint(roundTrip, ",loss=", link.Loss), func(t *testing.T) {
					tb, near, far := farTable(t, mode, link)
					tb.start()
					tb.run(time.Minute)
					stats := far.Session.Stats()
					if marks := tb.marksOf(1); !slices.Equal(marks, []core.Mark{core.Present}) || stats.TooFar {
						t.Errorf("the seat was %v, and has %+v", marks, stats)
					}
					expectBetween(t, "the late inputs", stats.LateInputs, 0, 36)
					expectBetween(t, "the ticks", tb.tick(), 3540, 3601)
					if mode == rollback.Rollback {
						tb.expectNoStalls(near)
						expectBetween(t, "its own stalls", stats.StalledTicks, 0, 10)
					}
					tb.agree()
				})
			}
		}
	})
}

func TestFarPlayerOutgrowsAFixedDelayAndGetsItBack(t *testing.T) {
	tb, _, far := farTable(t, rollback.Rollback, ordinary)
	check(far.Session.SetDelay(rollback.FixedDelay(1)))
	tb.start()
	far.SetConditions(netsim.Conditions{Latency: 750 * ms})
	tb.run(20 * time.Second)
	from := len(tb.frames)
	tb.run(20 * time.Second)
	if slices.ContainsFunc(tb.frames[from:], func(f core.PackedFrame) bool { return f.Marks.Of(1) != core.Present }) {
		t.Error("the seat was away")
	}
	expectBetween(t, "the forced delay", far.Session.Stats().ForcedDelay, 30, 45)
	far.SetConditions(ordinary)
	tb.run(40 * time.Second)
	expectBetween(t, "the delay afterwards", far.Session.InputTick()-far.Session.Predicted().Tick(), 1, 1)
	tb.agree()
}

func TestPlayerWhoIsTooFarIsTold(t *testing.T) {
	bothModes(t, func(t *testing.T, mode rollback.Mode) {
		for _, seconds := range []float64{2.4, 3.5, 6} {
			tb, _, far := farTable(t, mode, netsim.Conditions{Latency: time.Duration(seconds * float64(time.Second) / 2)})
			tb.until(20*time.Second, func() bool { return far.Session.Stats().TooFar })
			err := tb.Run(30 * time.Second)
			if !errors.Is(err, rollback.ErrTooFar) || !strings.Contains(err.Error(), fmt.Sprintf("takes %.1f s", seconds)) {
				t.Errorf("at %v s: %v", seconds, err)
			}
		}
	})
}

func TestShortCongestionAndFarSpectatorsAreNotTooFar(t *testing.T) {
	tb, _, player := farTable(t, rollback.Rollback, ordinary)
	tb.watch(netsim.Conditions{Latency: 1200 * ms})
	tb.start()
	player.Up.Conditions.Latency = 2500 * ms
	tb.run(8 * time.Second)
	player.SetConditions(ordinary)
	tb.run(30 * time.Second)
	tb.untilPresent(time.Second, 1)
	tb.agree()
}
