package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/client/racing/view/internal/scenery"
	"github.com/retick/retick/client/racing/view/internal/theme"
	"github.com/retick/retick/sim/track"
)

// signReach is long, so that what a driver steers and brakes by still shows when detail is shed.
const signReach = 380

// lineRoad lines the walls: arrows round the outside of bends, and boards, flags and lamps along the rest.
func (s *site) lineRoad() {
	lamps, cloths := s.festive() || s.Theme.Venue == theme.Arctic, [...]geom.Colour{s.Theme.Wall, geom.Gold, s.Theme.Kerb}
	if s.Track.Class == track.Circuit {
		cloths[1] = geom.RGB(0xff5fa8) // Only marshals fly yellow.
	}
	s.each((len(s.Sections)+3)/4, func(fourth int) {
		i := 4 * fourth
		sec := s.Section(i)
		if sec.Flags&(covered|track.Bridge) != 0 {
			return
		}
		for _, side := range sides {
			at := sec.At(sec.WallAt(side, 1.3))
			if !s.free(at, 0.3, 0.3) {
				continue
			}
			at = s.land.On(at)
			// A model's left is towards the road.
			f := geom.Facing(at, sec.Ahead.Scale(-sign(side)).Angle())
			shared := func(name string, variant int, build func() scenery.Model) scenery.Model {
				return s.model(name, variant, scenery.Size{}, build)
			}
			outside := -Float(sec.Curvature) * sign(side)
			switch stretch := (i/32 + 2*int(side)) % 4; {
			case outside > 1.0/55:
				arrow := shared("arrow", int(side), func() scenery.Model { return scenery.Chevron(-sign(side), s.Theme.Kerb) })
				s.put(arrow, f.Yawed(-0.6*sign(side)), 0.5, signReach)
			case stretch == 0 && geom.Abs(outside) < 1.0/70 && s.free(at, 0, 0.5):
				sponsor := (i / 8) % scenery.Sponsors
				board := shared("board", sponsor, func() scenery.Model { return scenery.Billboard(size(7.6, 0.3, 2.6), sponsor) })
				s.stand(board, f, 0.5, 330).fine = 95
				s.claim(plot{f, 3.5, 0.5})
			case stretch == 2 && outside > -1.0/40 && (s.Theme.Venue == 0 || s.Theme.Venue == theme.Polder):
				cloth := i / 4 % 3
				flag := shared("banner", cloth, func() scenery.Model { return scenery.Banner(cloths[cloth]) })
				s.put(flag, f.Yawed(-geom.Turn/4), 0.5, 260)
			case lamps && i%8 == 0:
				s.put(shared("lamp", 0, scenery.Lamp), f, 0.5, 200)
			}
		}
	})
}

func (s *site) placeStacks() {
	stack := scenery.TyreStack()
	for _, f := range s.Track.Stacks {
		frame := geom.At(Point(f.Pos, f.Height)).Scaled(Float(f.HalfWidth))
		s.stand(stack, frame, 0, 300).lead = render.BodyLead
	}
}

// markBraking counts down the metres to the end of each hard stop, on the side that the racing line is.
func (s *site) markBraking() {
	const hardStop, short = 25, 30 // m/s lost, and metres before the slowest point at which a driver turns in
	for i := range s.Sections {
		if s.Section(i+1).Speed < s.Section(i).Speed {
			continue
		}
		from := i
		for s.Section(from-1).Speed > s.Section(from).Speed {
			from--
		}
		if Float(s.Section(from).Speed-s.Section(i).Speed) < hardStop {
			continue
		}
		for metres := 50; metres <= 150; metres += 50 {
			sec := s.Section(i - int(float32(metres+short)/spacing))
			at := sec.At(sec.WallAt(track.SideOf(sec.Line), 2.3))
			if !sec.Covered() && s.free(at, 1.5, 0.2) {
				f := geom.Facing(s.land.On(at), sec.Across.Angle())
				s.put(s.model("marker", metres, scenery.Size{}, func() scenery.Model { return scenery.Marker(metres) }), f, 1.5, 2*signReach)
				s.claim(plot{f, 2, 14})
			}
		}
	}
}
