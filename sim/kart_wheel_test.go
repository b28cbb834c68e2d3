package sim

import (
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

func TestTheWheelCrossesOnItsCycleAndBouncesTwice(t *testing.T) {
	r := underWay(t, 1, Setup{}, withFeature(track.WheelZone, 100, 0, 6, 10))
	r.until(r.saw(EventMarshal))
	paths := map[fixed.Vec]bool{}
	for range 3 {
		warnedAt := r.Tick
		equal(t, "warning", 1+r.until(func() bool { return r.Wheel(r.State).Rolling }), second)
		first, bounces, falling := r.Wheel(r.State), 0, false
		last := first
		for wheel := first; wheel.Rolling; wheel = r.Wheel(r.State) {
			equal(t, "in its zone", r.Track.Covers(&r.Track.WheelZones[0], wheel.Progress, wheel.Offset, 0), true)
			if falling && wheel.Z > last.Z {
				bounces++
			}
			falling, last = wheel.Z < last.Z, wheel
			r.run(1)
		}
		equal(t, "bounces", bounces, 2)
		about(t, "distance across", (last.Offset - first.Offset).Abs(), 20, 0.2)
		paths[last.Pos] = true
		r.until(r.saw(EventMarshal))
		equal(t, "cycle", r.Tick-warnedAt, 7*second)
	}
	equal(t, "different paths", len(paths), 3)
}

func TestTheWheelSpinsWhoeverItMeets(t *testing.T) {
	r := underWay(t, 1, Setup{}, withFeature(track.WheelZone, 100, 0, 0.5, 10))
	r.place(0, 100, 0, 0)
	r.until(r.saw(EventSpin))
	equal(t, "cause", SpinCause(r.events[len(r.events)-1].Values[0]), SpunByWheel)
}
