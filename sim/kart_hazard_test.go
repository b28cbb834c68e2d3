package sim

import (
	"testing"

	"github.com/retick/retick/sim/input"
)

// dropped leaves the first of two karts standing at 100 m, over the hazard that it has just dropped.
func dropped(t *testing.T) *rig {
	t.Helper()
	r := underWay(t, 2, Setup{})
	r.place(0, 100, 0, 0)
	r.fire(ItemHazard)
	r.run(20, holdItem)
	equal(t, "trailing", r.Karts[0].Trailing && len(r.Hazards) == 0, true)
	r.run(1)
	about(t, "where it drops", r.Hazards[0].Pos.X, 99, 0.01)
	return r
}

func TestAHazardLasts30SecondsAndSparesItsOwnerUntilClear(t *testing.T) {
	r := dropped(t)
	equal(t, "ticks", 1+r.until(func() bool { return len(r.Hazards) == 0 }), 30*second)
	equal(t, "spins", r.count(EventSpin), 0)

	r = dropped(t)
	r.run(30, flatOut)
	r.until(r.saw(EventSpin), input.Input{Brake: input.Full})
	equal(t, "hazards left", len(r.Hazards), 0)
}

func TestASpinOutIsASecondStoppedAndDeaf(t *testing.T) {
	r := dropped(t)
	r.place(0, 300, 0, 0)
	k := r.place(1, 90, 0, 30)
	k.Slipstream = 60
	r.until(r.saw(EventSpin), flatOut, flatOut)
	at := k.Pos
	r.run(second, flatOut, hopLeft)
	equal(t, "position", k.Pos, at)
	equal(t, "heading", k.Heading, 0)
	equal(t, "slipstream", k.Slipstream, 0)
	r.run(1, flatOut, flatOut)
	below(t, "speed afterwards", 0, k.Speed)
}

func TestATrailedHazardSpinsWhoeverRunsIntoIt(t *testing.T) {
	r := underWay(t, 2, Setup{})
	owner, chaser := r.place(0, 100, 0, 0), r.place(1, 90, 0, 30)
	r.fire(ItemHazard)
	r.until(r.saw(EventSpin), holdItem, flatOut)
	equal(t, "chaser spins", chaser.Spin, second)
	equal(t, "still trailing", owner.Trailing, false)
}

func TestASpinningKartFiresNothing(t *testing.T) {
	r := underWay(t, 1, Setup{})
	r.shared().spinOut(r.kart(0), SpunByHorn, Nobody)
	r.fire(ItemStar)
	equal(t, "item", r.Karts[0].Item, ItemStar)
}
