package sim_test

import (
	"fmt"
	"log"

	"github.com/retick/retick/sim"
)

// One lap among bots, with the only seat left empty.
func Example() {
	setup := sim.DefaultSetup()
	setup.Laps = 1
	spec, err := sim.Game.Spec(7, 1, setup)
	if err != nil {
		log.Fatal(err)
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		log.Fatal(err)
	}
	for frame := match.NewFrame(); !match.Over(); {
		if err := match.Step(&frame); err != nil {
			log.Fatal(err)
		}
	}
	results := sim.Game.State(match).Results()
	fmt.Println(len(results), "raced, and the last finished:", results[7].Finished)
	// Output: 8 raced, and the last finished: true
}
