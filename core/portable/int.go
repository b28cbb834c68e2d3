package portable

import "unsafe"

// Integer is any whole-number type that has the same size on every build.
type Integer interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Int converts x to an integer as T(x) does, by dropping its fraction. Where T(x) would depend on the processor, Int
// gives the nearest value that a T has, and for NaN it gives zero. For an index, write int(portable.Int[int32](x)).
func Int[T Integer, F ~float32 | ~float64](x F) T {
	least, most := T(0), ^T(0)
	if most < 0 {
		least = 1 << (8*unsafe.Sizeof(least) - 1)
		most = ^least
	}
	switch x := float64(x); {
	case x >= float64(most):
		return most
	case x > float64(least):
		return T(x)
	case x <= float64(least):
		return least
	}
	return 0
}
