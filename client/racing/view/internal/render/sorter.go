package render

import "slices"

const (
	digitBits = 10
	// Distances from -64 m to 4 km are told apart to 4 mm.
	stepsPerMetre = 256
	nearestMetres = -64
	lastStep      = 1<<(2*digitBits) - 1
)

// sorter orders distances from far to near by radix, keeping ties as they came.
// A key holds a distance in its upper half and the order of arrival in its lower.
type sorter struct{ keys, spare []uint64 }

func (s *sorter) reset() { s.keys = s.keys[:0] }

func (s *sorter) add(distance float32) {
	step := uint64(min(max(int((distance-nearestMetres)*stepsPerMetre), 0), lastStep))
	s.keys = append(s.keys, (lastStep-step)<<32|uint64(len(s.keys)))
}

func (s *sorter) sorted() []uint64 {
	s.spare = slices.Grow(s.spare[:0], cap(s.keys))[:len(s.keys)]
	scatter(s.spare, s.keys, 32)
	scatter(s.keys, s.spare, 32+digitBits)
	return s.keys
}

func scatter(to, from []uint64, shift uint) {
	const mask = 1<<digitBits - 1
	var starts [mask + 1]int32
	for _, key := range from {
		starts[key>>shift&mask]++
	}
	var total int32
	for digit, count := range &starts {
		starts[digit], total = total, total+count
	}
	for _, key := range from {
		digit := key >> shift & mask
		to[starts[digit]] = key
		starts[digit]++
	}
}
