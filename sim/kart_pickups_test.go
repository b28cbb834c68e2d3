package sim

import (
	"slices"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/track"
)

func TestCoinsAddSpeedUpToTenAndComeBack(t *testing.T) {
	r := underWay(t, 1, Setup{}, withFeature(track.Coin, 200, 0, 0.6, 0.6))
	k := r.place(0, 200, 0, 0)
	r.run(1)
	for range 11 {
		equal(t, "ticks until it is back", r.until(r.saw(EventCoin)), 3*second)
	}
	equal(t, "coins after twelve", k.Coins, 10)
	about(t, "speed", settledSpeed(r, 0), 33, 0.01)

	r.place(0, 200, 0, 0)
	r.CoinsBack[0] = 0
	r.shared().spinOut(k, SpunByHorn, Nobody)
	r.run(second - 1)
	equal(t, "coins while spinning", k.Coins, 7)
}

func TestABoxFillsOnlyAnEmptySlotAndTakesTimeToArm(t *testing.T) {
	r := underWay(t, 1, Setup{}, func(ground *track.Track) {
		for box := range 4 {
			withFeature(track.Box, 200, float64(4*box), 0.7, 0.7)(ground)
		}
	})
	k := r.place(0, 200, 0, 0)
	r.run(1)
	equal(t, "empty at once", k.Item == NoItem, false)
	k.Item = ItemStar
	r.run(148)
	r.run(1, holdItem)
	equal(t, "item after an early press", k.Item, ItemStar)
	equal(t, "ticks until the box is back", 149+r.until(r.saw(EventBox)), 3*second)
	equal(t, "item after another box", k.Item, ItemStar)
	equal(t, "wait after another box", k.ItemWait, 0)
}

func TestItemOddsGoByPlace(t *testing.T) {
	tuning, draws := tuningFor(Revision).karts, core.NewRand(1, 1)
	var drawn [ItemHorn + 1][MaxKarts + 1]int
	for place := 1; place <= MaxKarts; place++ {
		for range 5000 {
			drawn[tuning.drawItem(&draws, place, MaxKarts)][place]++
		}
	}
	peak := func(item Item) int { return slices.Index(drawn[item][:], slices.Max(drawn[item][:])) }
	equal(t, "hazard's peak", peak(ItemHazard), 1)
	equal(t, "homing's peak", peak(ItemHoming), 8)
	below(t, "horn's peak", peak(ItemHorn), 5)
	equal(t, "stars at the front", drawn[ItemStar][1]+drawn[ItemStar][2], 0)
	for range 1000 {
		equal(t, "a star for second of two", tuning.drawItem(&draws, 2, 2) == ItemStar, false)
	}
}

func TestAFinisherLeavesPickupsAndItemsAlone(t *testing.T) {
	r := underWay(t, 2, Setup{Laps: 1}, withFeature(track.Coin, 200, 0, 0.6, 0.6))
	k := r.place(0, 1601, 0, 0)
	r.run(1)
	r.place(0, 1800, 0, 0)
	k.Item, k.Trailing = ItemStar, true
	r.run(10 * second)
	equal(t, "coins", k.Coins, 0)
	equal(t, "item", k.Item, ItemStar)
	equal(t, "hazards", len(r.Hazards), 0)
}
