package core

import "math/bits"

// Rand is a random number generator (SplitMix64) that lives in the state, so that it rewinds with it. Its
// sequence is part of the rules of every game and never changes. The zero value is a valid generator.
type Rand struct {
	state uint64
}

const randIncrement = 0x9e3779b97f4a7c15

// NewRand returns one of a seed's independent streams. Give each mechanic its own, so that adding a mechanic leaves
// the draws of the others as they were.
func NewRand(seed, stream uint64) Rand {
	return Rand{state: mix(mix(seed+randIncrement) + stream)}
}

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 {
	r.state += randIncrement
	return mix(r.state)
}

// Below returns a number from 0 to n-1, or 0 if n is not positive.
func (r *Rand) Below(n int32) int32 {
	return r.Between(0, max(n, 1)-1)
}

// Between returns a number from low to high, both included, or low if high is less.
func (r *Rand) Between(low, high int32) int32 {
	span := max(int64(high)-int64(low)+1, 1)
	draw, _ := bits.Mul64(r.Uint64(), uint64(span))
	return int32(int64(low) + int64(draw))
}

// Chance is true in that many draws out of so many.
func (r *Rand) Chance(in, outOf int32) bool {
	return r.Below(outOf) < in
}
