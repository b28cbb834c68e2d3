package zoo

import "github.com/retick/retick/core"

type convoy struct {
	Trucks []int64
	Leader *int64
}

// A pointer leads into a slice. Whether append moves the slice from under it depends on a capacity, which no copy keeps.
var movedSlice = exhibit(core.NewGame(info("moved_slice"), startGraph, func(s *graph[convoy], _ *Setup, frame *Frame) {
	if advance(&s.State, frame) {
		if frame.Tick == Onset {
			s.Extra.Trucks = make([]int64, 1, Ticks)
			s.Extra.Leader = &s.Extra.Trucks[0]
		}
		s.Extra.Trucks = append(s.Extra.Trucks, 0)
		*s.Extra.Leader++
		s.Karts[1].Charge = s.Extra.Trucks[0]
	}
}, overGraph))
