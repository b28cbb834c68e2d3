package picks_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/retick/retick/sim/lobby/picks"
)

func Example() {
	race, err := picks.Decode[picks.Race](picks.Encode(picks.Race{Track: "oval", Laps: 5, Rain: true}))
	fmt.Println(race.Track, race.Laps, race.Rain, err)
	// Output: oval 5 true <nil>
}

func TestStandingsThatWouldFreezeAPageAreRefused(t *testing.T) {
	longest := picks.Standing{PlaceByLap: make([]uint8, 1000), Stints: slices.Repeat([]string{"intermediate"}, 99)}
	if _, err := picks.Decode[picks.Standings](picks.Encode(slices.Repeat(picks.Standings{longest}, 20))); err != nil {
		t.Errorf("a full field: %v", err)
	}
	for name, standings := range map[string]picks.Standings{
		"rows": make(picks.Standings, 100), "laps": {{PlaceByLap: make([]uint8, 500_000)}}, "stints": {{Stints: make([]string, 50_000)}},
	} {
		if _, err := picks.Decode[picks.Standings](picks.Encode(standings)); err == nil {
			t.Errorf("too many %s were taken", name)
		}
	}
}
