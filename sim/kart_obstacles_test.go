package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

func TestTheSquarerAStackIsHitTheMoreIsLost(t *testing.T) {
	var previous fixed.Num
	for _, offset := range []float64{0, 0.8, 1.5} {
		r := underWay(t, 1, Setup{}, withFeature(track.Stack, 20, 0, 1, 1))
		k := r.place(0, 0, offset, 30)
		r.until(r.saw(EventTyreStack), flatOut)
		below(t, fmt.Sprint("speed kept at ", offset), previous, k.Speed)
		about(t, "push off straight out", (k.push.Angle() - k.Pos.Sub(r.Track.Stacks[0].Pos).Angle()).Radians(), 0, 0.001)
		previous = k.Speed
		for range 3 * second {
			r.run(1, flatOut)
			below(t, "distance from its middle", metre, k.Pos.Sub(r.Track.Stacks[0].Pos).Len())
		}
	}
}

func TestARaisedKerbLaunchesSlowsAndEndsADrift(t *testing.T) {
	r := underWay(t, 1, Setup{}, withFeature(track.RaisedKerb, 25, 0, 2, 30))
	k := r.place(0, 0, 0, 30)
	r.until(r.saw(EventRaisedKerb), hopLeft)
	equal(t, "drifts begun", r.count(EventDrift), 1)
	equal(t, "drift and hop", fmt.Sprint(k.Drift, k.Hop), "0 18")
	about(t, "speed", k.Speed, 24, 0.01)
}
