package sim

import (
	"testing"

	"github.com/retick/retick/sim/track"
)

func TestBoostItemGives40PercentFor90Ticks(t *testing.T) {
	r := underWay(t, 1, Setup{})
	k := r.place(0, 0, 0, 30)
	r.fire(ItemBoost)
	r.run(90, flatOut)
	about(t, "speed in its last tick", k.Speed, 42, 0.01)
	r.run(1, flatOut)
	below(t, "speed after it", k.Speed, num(41.9))
}

func TestPadBoostsOncePerCrossing(t *testing.T) {
	r := underWay(t, 2, Setup{}, withFeature(track.Pad, 20, 0, 3, 1.5))
	over, beside := r.place(0, 0, 0, 30), r.place(1, 0, 5, 30)
	r.run(second, flatOut, flatOut)
	about(t, "speed over the pad", over.Speed, 40.5, 0.01)
	about(t, "speed beside it", beside.Speed, 30, 0.01)
	equal(t, "boosts", r.count(EventBoost), 1)
}

func TestAnEqualBoostIsNeverCutShort(t *testing.T) {
	r := underWay(t, 1, Setup{})
	k, rules := r.kart(0), r.shared()
	rules.giveBoost(k, rules.red, BoostRed)
	rules.giveBoost(k, rules.orange, BoostOrange)
	equal(t, "ticks", k.Boost, second)
}
