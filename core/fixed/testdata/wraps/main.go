// Wraps multiplies within the range of v0.1.0 and past it.
package main

import (
	"fmt"

	"github.com/retick/retick/core/fixed"
)

func main() {
	far := fixed.Vec{X: 40_000 * fixed.One, Y: 40_000 * fixed.One}
	for range 2 {
		fmt.Println(far.X.Mul(far.Y), far.X.Div(fixed.Half))
		fmt.Println(far.LenSq())
		fmt.Println((far.X << 16).Div(far.Y))
	}
}
