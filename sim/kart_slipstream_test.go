package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/core/fixed"
)

func TestSlipstreamZone(t *testing.T) {
	for _, c := range []struct {
		back, aside, leaderSpeed, angle float64
		want                            uint8
	}{
		{11.8, 1.1, 30, 0, 1}, {12.2, 0, 30, 0, 0}, {6, 1.3, 30, 0, 0}, {-6, 0, 30, 0, 0},
		{6, 0, 15.2, 0, 1}, {6, 0, 14.5, 0, 0}, {6, 0, 30, 0.49, 1}, {6, 0, 30, 0.51, 0},
	} {
		r := underWay(t, 2, Setup{})
		k := r.place(0, 100-c.back, c.aside, 30)
		k.Heading = fixed.AngleFromFloat(c.angle)
		r.place(1, 100, 0, c.leaderSpeed)
		r.run(1, flatOut, flatOut)
		equal(t, fmt.Sprintf("%+v", c), k.Draft, c.want)
	}
}

func TestSlipstreamTakesASecondAndLingersForOne(t *testing.T) {
	r := underWay(t, 2, Setup{})
	k := r.place(0, 0, 0, 30)
	r.place(1, 11, 0, 30)
	equal(t, "ticks to build", r.until(r.saw(EventSlipstream), flatOut, flatOut), second)
	r.run(80, flatOut, flatOut)
	about(t, "speed", k.Speed, 34.5, 0.01)
	r.place(1, 300, 20, 0)
	equal(t, "ticks to fade", r.until(func() bool { return k.Slipstream == 0 }, flatOut), second)

	k.Slipstream = 255
	about(t, "speed on a kerb", settledSpeed(r, 42), 28.5, 0.01)
	r.fire(ItemStar)
	equal(t, "slipstream after a star", k.Slipstream, 0)
}

func TestNoSlipstreamForAStarOrFromAnotherRoad(t *testing.T) {
	r := underWay(t, 2, Setup{})
	k, leader := r.place(0, 0, 0, 30), r.place(1, 11, 0, 30)
	k.Star = 255
	r.run(5, flatOut, flatOut)
	equal(t, "a star's draft", k.Draft, 0)
	leader.Progress += 20 * metre
	equal(t, "towed from a bridge", r.shared().tows(leader, k, k.Pos.Sub(leader.Pos)), false)
}
