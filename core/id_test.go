package core_test

import (
	"testing"

	"github.com/retick/retick/core"
)

func TestIDsAndTheirEventsAreAllDifferent(t *testing.T) {
	seen := map[core.EventID]core.Event{}
	for maker := -1; maker < 8; maker++ {
		ids := core.NewIDs(maker)
		for range 200 {
			id := ids.Next()
			if id == 0 || id.Maker() != maker {
				t.Fatalf("maker %d made %#x", maker, id)
			}
			for key := range uint32(4) {
				event := core.Event{Kind: 1, Subject: uint16(key % 2), Key: key / 2, Entity: id}
				if other, taken := seen[event.ID()]; taken {
					t.Fatalf("%+v passes for %+v", event, other)
				}
				seen[event.ID()] = event
			}
		}
	}
}
