package zoo

import (
	"cmp"
	"slices"

	"github.com/retick/retick/core"
)

// Ties are broken as one Go version happens to, which every build of that version repeats.
var unstableSort = exhibit(core.NewGame(info("unstable_sort"), start, func(s *State, _ *Setup, frame *Frame) {
	if advance(s, frame) {
		s.Spare = append(s.Spare, s.Random.Below(100))
		slices.SortFunc(s.Spare, func(a, b int32) int { return cmp.Compare(a/10, b/10) })
	}
}, over))
