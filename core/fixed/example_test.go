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

func ExampleVec3() {
	from := fixed.Vec3{X: fixed.One, Y: fixed.One, Z: fixed.One}
	to := from.Add(fixed.Vec3{X: 4 * fixed.One, Y: 6 * fixed.One, Z: 12 * fixed.One}.Scale(fixed.Half))
	path := to.Sub(from)
	side := path.Cross(fixed.Vec3{X: fixed.One, Y: 2 * fixed.One, Z: 4 * fixed.One})
	fmt.Println(path.Len().Round(), path.Dot(from).Round(), path.XY().Y.Round())
	fmt.Println(side.X.Round(), side.Y.Round(), side.Z.Round())
	// Output:
	// 7 11 3
	// 0 -2 1
}

func ExampleNum_Damp() {
	friction := fixed.MustParse("0.9")
	left, right := -3*fixed.One, 3*fixed.One
	for range 120 {
		left, right = left.Damp(friction), right.Damp(friction)
	}
	fmt.Println(left, right)
	// Output: 0.00000 0.00000
}
