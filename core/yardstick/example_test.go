package yardstick_test

import (
	"fmt"
	"time"

	"github.com/retick/retick/core/yardstick"
)

func ExampleOf() {
	elapsed := time.Duration(1000 * yardstick.Nanoseconds())
	fmt.Printf("%.0f yardsticks\n", yardstick.Of(elapsed))
	// Output: 1000 yardsticks
}
