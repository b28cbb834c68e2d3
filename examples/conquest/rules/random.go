package rules

import "github.com/retick/retick/core"

// RandomOrder plays a seat in the sync test and the soak, where random inputs would do nothing. About five times a
// second it gives an order, lawful or not.
func RandomOrder(match *core.Match, _ int, luck *core.Rand) []byte {
	if !luck.Chance(5, tickRate) {
		return nil
	}
	beyond := int32(len(Game.State(match).Planets)) + 2
	return Order(int(luck.Below(beyond)), int(luck.Below(beyond)))
}
