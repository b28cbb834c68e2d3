package soak_test

import (
	"fmt"
	"log"

	"github.com/retick/retick/gate/soak"
	"github.com/retick/retick/rollback/testgame"
)

func Example() {
	spec, err := testgame.Game.Spec(1, 4, testgame.Setup{})
	if err != nil {
		log.Fatal(err)
	}
	// In a test, this line would do: soak.Test(t, testgame.Game.Rules, spec)
	report, err := soak.Run(testgame.Game.Rules, spec, soak.Options{Seed: 7, Chaos: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Converged)
	// Output: true
}
