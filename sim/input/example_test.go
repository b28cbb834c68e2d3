package input_test

import (
	"fmt"

	"github.com/retick/retick/sim/input"
)

func Example() {
	driftLeft := input.Input{Steer: input.FullLeft, Throttle: input.Full, Buttons: input.Hop}
	fmt.Println(driftLeft.Buttons.Has(input.Hop), driftLeft.Buttons.Has(input.Item))
	// Output: true false
}
