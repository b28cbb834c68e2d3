package weekend_test

import (
	"fmt"
	"log"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/weekend"
)

// Bots run a whole weekend.
func Example() {
	plan := weekend.Weekend{Race: sim.Setup{Track: "esses", Laps: 1, Field: 4}}
	var orders []weekend.Order
	for setup, more := plan.Next(nil); more; setup, more = plan.Next(orders) {
		spec, err := sim.Game.Spec(uint64(len(orders)), 1, setup)
		if err != nil {
			log.Fatal(err)
		}
		match, err := sim.Game.Start(spec)
		if err != nil {
			log.Fatal(err)
		}
		for empty := match.NewFrame(); !match.Over(); {
			if err := match.Step(&empty); err != nil {
				log.Fatal(err)
			}
		}
		orders = append(orders, weekend.OrderOf(sim.Game.State(match).Results()))
		fmt.Println(setup.Session.Title(), "with", setup.Session.Runners(4))
	}
	// Output:
	// Practice with 4
	// Qualifying 1 with 4
	// Qualifying 2 with 3
	// Qualifying 3 with 2
	// Race with 4
}
