package zoo

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/retick/retick/core"
)

func bucket(coin *int64) uintptr { return reflect.ValueOf(coin).Pointer() % 61 }

// Coins are taken in the order of a table that hashes their addresses.
var addressOrder = exhibit(core.NewGame(info("address_order"), startGraph, func(s *graph[[]*int64], _ *Setup, frame *Frame) {
	if advance(&s.State, frame) {
		for value := range int64(8) {
			s.Extra = append(s.Extra, &value)
		}
		slices.SortStableFunc(s.Extra, func(a, b *int64) int { return cmp.Compare(bucket(a), bucket(b)) })
		for _, coin := range s.Extra {
			s.Karts[1].Charge = s.Karts[1].Charge*31 + *coin
		}
		s.Extra = nil
	}
}, overGraph))
