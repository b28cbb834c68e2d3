package soak_test

import (
	"fmt"
	"log"

	"github.com/retick/retick/examples/tug/rules"
	"github.com/retick/retick/gate/soak"
)

func Example() {
	spec, err := rules.Game.Spec(1, 2, rules.Setup{})
	if err != nil {
		log.Fatal(err)
	}
	// In a test, this line would do: soak.Test(t, rules.Game.Rules, spec)
	report, err := soak.Run(rules.Game.Rules, spec, soak.Options{Seed: 7, Chaos: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Converged)
	// Output: true
}
