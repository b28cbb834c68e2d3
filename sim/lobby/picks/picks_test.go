package picks_test

import (
	"fmt"

	"github.com/retick/retick/sim/lobby/picks"
)

func Example() {
	race, err := picks.Decode[picks.Race](picks.Encode(picks.Race{Track: "oval", Laps: 5, Rain: true}))
	fmt.Println(race.Track, race.Laps, race.Rain, err)
	// Output: oval 5 true <nil>
}
