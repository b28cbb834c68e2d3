package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
)

func TestRocketStart(t *testing.T) {
	for _, c := range []struct {
		held         int
		gain         fixed.Num
		boost, stall uint8
	}{
		{59, 0, 0, 0}, {60, percent(30), 36, 0}, {89, percent(30), 36, 0},
		{90, percent(40), 90, 0}, {120, percent(40), 90, 0}, {121, 0, 0, 120}, {300, 0, 0, 120},
	} {
		r := onGrid(t, 1, Setup{})
		r.run(5*second-c.held, input.Input{Throttle: 127})
		r.run(c.held, input.Input{Throttle: 128})
		k := r.kart(0)
		equal(t, fmt.Sprint("held for ", c.held), fmt.Sprint(k.BoostGain, k.Boost, k.Stall), fmt.Sprint(c.gain, c.boost, c.stall))
		equal(t, "ticks to move", r.until(func() bool { return k.Speed > 0 }, flatOut), int(c.stall)+1)
	}
}

func TestABotNeverStallsOnWhatAHumanLeftIt(t *testing.T) {
	for held := 1; held < 5*second; held += 13 {
		r := onGrid(t, 1, Setup{Bots: Ace})
		r.run(held, flatOut)
		r.frame.Marks.Set(0, core.Away)
		r.until(r.saw(EventGo))
		equal(t, fmt.Sprint("stall after ", held), r.Karts[0].Stall, 0)
	}
}
