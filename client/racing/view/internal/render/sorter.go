package render

import "slices"

const (
	digitBits = 10
	digitMask = 1<<digitBits - 1
	// Distances from -64 m to 4 km are told apart to 4 mm.
	stepsPerMetre = 256
	nearestMetres = -64
	lastStep      = 1<<(2*digitBits) - 1
)

// sorter orders distances from far to near by radix, keeping ties as they came.
// A key holds a distance in its upper half and the order of arrival in its lower.
type sorter struct {
	keys, spare []uint64
	// low and high count each value of a digit, and then say where its next key goes. They would crowd a frame's stack.
	low, high [digitMask + 1]int32
}

func (s *sorter) reset() { s.keys = s.keys[:0] }

func (s *sorter) add(distance float32) {
	rank := lastStep - uint64(min(max(int((distance-nearestMetres)*stepsPerMetre), 0), lastStep))
	s.keys = append(s.keys, rank<<32|uint64(len(s.keys)))
}

func (s *sorter) sorted() []uint64 {
	s.spare = slices.Grow(s.spare[:0], cap(s.keys))[:len(s.keys)]
	clear(s.low[:])
	clear(s.high[:])
	for _, key := range s.keys {
		s.low[key>>32&digitMask]++
		s.high[key>>(32+digitBits)&digitMask]++
	}
	var lows, highs int32
	for digit := range s.low {
		s.low[digit], lows = lows, lows+s.low[digit]
		s.high[digit], highs = highs, highs+s.high[digit]
	}
	scatter(s.spare, s.keys, &s.low, 32)
	scatter(s.keys, s.spare, &s.high, 32+digitBits)
	return s.keys
}

func scatter(to, from []uint64, starts *[digitMask + 1]int32, shift uint) {
	for _, key := range from {
		digit := key >> shift & digitMask
		to[starts[digit]] = key
		starts[digit]++
	}
}
