package schema

import (
	"cmp"
	"slices"
)

// ranked is an item to sort, by its index elsewhere.
type ranked struct {
	key   uint64
	index int32
}

// sorter is a radix sort, so that a state's cost grows in step with its size.
type sorter struct{ items, spare []ranked }

// fewItems is how many are quicker to sort by comparing.
const fewItems = 48

// sort orders the items by key, and those with the same key by tie, if that is not nil.
func (s *sorter) sort(tie func(a, b ranked) int) {
	if len(s.items) <= fewItems {
		slices.SortFunc(s.items, func(a, b ranked) int { return cmp.Compare(a.key, b.key) })
	} else {
		s.radix()
	}
	for first := 0; first < len(s.items) && tie != nil; {
		end := first + 1
		for end < len(s.items) && s.items[end].key == s.items[first].key {
			end++
		}
		if end > first+1 {
			slices.SortFunc(s.items[first:end], tie)
		}
		first = end
	}
}

func (s *sorter) radix() {
	var varying uint64
	for _, item := range s.items {
		varying |= item.key ^ s.items[0].key
	}
	s.spare = slices.Grow(s.spare[:0], len(s.items))[:len(s.items)]
	for shift := uint(0); varying>>shift != 0; shift += 8 {
		for varying>>shift&1 == 0 {
			shift++
		}
		var starts [256]int32
		from, to := s.items, s.spare
		for _, item := range from {
			starts[uint8(item.key>>(shift&63))]++
		}
		total := int32(0)
		for digit, count := range starts {
			starts[digit], total = total, total+count
		}
		for _, item := range from {
			start := &starts[uint8(item.key>>(shift&63))]
			to[*start] = item
			*start++
		}
		s.items, s.spare = to, from
	}
}
