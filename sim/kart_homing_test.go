package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/sim/input"
)

// chased has the first kart fire at the second, which stands round a bend, with a third beyond it.
func chased(t *testing.T) (*rig, kart) {
	t.Helper()
	r := underWay(t, 3, Setup{})
	r.place(0, 400, 0, 0)
	r.place(2, 800, 0, 0)
	target := r.place(1, 700, 10, 0)
	r.run(1)
	r.fire(ItemHoming)
	return r, target
}

func TestHomingFollowsTheTrackToTheKartOnePlaceAhead(t *testing.T) {
	r, target := chased(t)
	from := r.Homings[0].Progress
	r.run(second)
	about(t, "metres in a second", r.Homings[0].Progress-from, 48, 0.01)
	r.until(r.saw(EventWarning))
	about(t, "distance at the warning", target.Progress-r.Homings[0].Progress, 39.6, 0.41)
	r.until(r.saw(EventSpin))
	equal(t, "target spins", target.Spin, second)
	equal(t, "still warned", target.Warned, false)
}

func TestATrailedHazardAbsorbsHoming(t *testing.T) {
	r, target := chased(t)
	target.Item = ItemHazard
	r.until(r.saw(EventBlocked), input.Input{}, holdItem)
	equal(t, "what is left", fmt.Sprint(target.Spin, target.Trailing, len(r.Homings), len(r.Hazards)), "0 false 0 0")
}

func TestTheLeadersHomingIsWasted(t *testing.T) {
	r := underWay(t, 2, Setup{})
	r.place(0, 100, 0, 0)
	r.run(1)
	r.fire(ItemHoming)
	r.until(func() bool { return len(r.Homings) == 0 })
	equal(t, "spins and warnings", r.count(EventSpin)+r.count(EventWarning), 0)
}

func TestAStarClearsHomingAndKeepsItsTrail(t *testing.T) {
	r, target := chased(t)
	target.Star, target.Trailing = 1000, true
	r.until(func() bool { return len(r.Homings) == 0 }, input.Input{}, holdItem)
	equal(t, "what is left", fmt.Sprint(target.Spin, target.Trailing, r.count(EventCleared)), "0 true 1")
}
