package fixed_test

import (
	"fmt"

	"github.com/retick/retick/core/fixed"
)

func Example() {
	const speed = fixed.One * 25 / 2
	heading := 30 * fixed.Degree

	velocity := heading.Unit().Scale(speed)
	fmt.Println(velocity.Y, velocity.X.Round())
	// Output: 6.25000 11
}
