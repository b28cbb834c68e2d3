package view

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/sim"
)

func TestWorkKeepsToItsRation(t *testing.T) {
	r := newRig(t, sim.Setup{Track: "speedway", Class: sim.CircuitClass, Bots: sim.Ace})
	r.Options.Follow = []int{12}
	r.step(5 * sim.TickRate)
	// run drives on a device that takes so long for a model or a face, and returns the work of its 95th frame in 100.
	run := func(each time.Duration) int {
		var works []int
		for frame := range 200 {
			r.step(1)
			r.build(1)
			if r.ration.spent(time.Duration(r.scene.Work)*each, 1); frame >= 60 {
				works = append(works, r.scene.Work)
			}
		}
		slices.Sort(works)
		return works[len(works)*95/100]
	}
	if work := run(500 * time.Nanosecond); work > fullWork*11/10 || work < fullWork*3/4 || r.ration.short() {
		t.Errorf("a quick device has %d models and faces, and the ration %+v", work, r.ration)
	}
	const slow = 2000 * time.Nanosecond
	if took := time.Duration(run(slow)) * slow; took > longestDraw*13/10 || !r.ration.short() {
		t.Errorf("a slow device takes %v, with the ration %+v", took, r.ration)
	}
	if run(500 * time.Nanosecond); r.ration.short() || r.ration.sight < 0.5 {
		t.Errorf("a device that is quick again has the ration %+v", r.ration)
	}
}
