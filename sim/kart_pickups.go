package sim

import (
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/track"
)

// takes reports whether a kart takes a coin or a box, and if so makes it vanish for a while.
func (r *kartRace) takes(k kart, pickup *track.Feature, back []core.Tick) bool {
	if back[pickup.Index] > r.Tick || k.Status != Running || !closer(k.Pos, pickup.Pos, r.radius+pickup.HalfWidth) {
		return false
	}
	back[pickup.Index] = r.Tick + r.pickupBack
	return true
}

func (r *kartRace) takeCoin(k kart, coin *track.Feature) {
	if k.Spin == 0 && r.takes(k, coin, r.CoinsBack) {
		k.Coins = min(k.Coins+1, r.maxCoins)
		r.tell(EventCoin, k.index, int32(coin.Index), int32(k.Coins))
	}
}

func (r *kartRace) takeBox(k kart, box *track.Feature) {
	if !r.takes(k, box, r.BoxesBack) {
		return
	}
	gained := NoItem
	if k.Item == NoItem {
		gained = r.drawItem(&r.itemDraws, int(k.Place), len(r.Racers))
		k.Item, k.ItemWait = gained, r.itemWait
	}
	r.tell(EventBox, k.index, int32(box.Index), int32(gained))
}

// drawItem draws by place. A small field is spread over the whole table, so its last kart draws as an eighth would.
func (t *kartTuning) drawItem(draws *core.Rand, place, field int) Item {
	odds := t.itemOdds[(place-1)*(MaxKarts-1)/max(field-1, 1)]
	if place <= 2 {
		odds[ItemStar-ItemBoost] = 0
	}
	var total int32
	for _, weight := range odds {
		total += weight
	}
	item := ItemBoost
	for draw := draws.Below(total); draw >= odds[item-ItemBoost]; item++ {
		draw -= odds[item-ItemBoost]
	}
	return item
}
