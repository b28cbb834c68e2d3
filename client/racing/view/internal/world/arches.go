package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/sim/track"
)

// buildArches hangs each of a circuit's bridges from a pair of steel arches, which show from afar where it crosses itself.
func (s *site) buildArches() {
	for i := 0; i < len(s.Sections) && s.Track.Class == track.Circuit; i++ {
		if s.Section(i).Flags&^s.Section(i-1).Flags&track.Bridge == 0 {
			continue
		}
		length := 0
		for s.Section(i+length).Flags&track.Bridge != 0 {
			length++
		}
		const bays, longestBay = 12, 5
		bay := min(max(length/bays, 2), longestBay)
		s.buildArch(i+(length-bays*bay)/2, bays, bay)
	}
}

// buildArch spans some bays, of so many sections each.
func (s *site) buildArch(first, bays, bay int) {
	rise := float32(bays*bay) * spacing * 0.24
	at := func(i int, side track.Side) (foot, top geom.Vec) {
		sec, t := s.Section(first+i*bay), float32(i)/float32(bays)
		foot = sec.At(sec.WallAt(side, wallThickness+0.7))
		return foot, foot.Add(geom.Up(4 * rise * t * (1 - t)))
	}
	for i := range bays {
		var tops [2]geom.Vec
		for _, side := range sides {
			foot, top := at(i, side)
			_, next := at(i+1, side)
			s.b.Colour(geom.White).Beam(foot, top, 0.3)
			s.b.Colour(s.Theme.Kerb).Beam(top, next, 1.4)
			s.fix(s.b.Layers(), render.BodyLead).deck, tops[side] = true, top
		}
		if i%2 == 0 && tops[0].Z > s.Section(first+i*bay).Centre.Z+headroom+2 {
			s.b.Colour(s.Theme.Kerb).Beam(tops[0], tops[1], 0.9)
			s.fix(s.b.Layers(), render.BodyLead).roof = true
		}
	}
}
