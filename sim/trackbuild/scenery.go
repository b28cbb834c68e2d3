package trackbuild

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

const (
	waterDepth    = 1.5 // below the lowest road
	airshipHeight = 45  // above the highest road
	propMargin    = 0.75
	propGap       = 3.0 // from the wall, unless a layout says
	propTries     = 60  // steps outwards in search of a clear place
)

type size struct{ length, width, height float64 }

func propSize(kind track.PropKind) size {
	return [...]size{
		track.Tree: {6, 6, 9}, track.Pine: {5, 5, 13}, track.Palm: {5, 5, 10}, track.Rock: {7, 6, 5},
		track.Stand: {36, 11, 9}, track.Garage: {7, 7, 4.5}, track.Building: {16, 13, 18}, track.Chalet: {13, 10, 8},
		track.Billboard: {10, 1, 6}, track.Floodlight: {2, 2, 18}, track.FerrisWheel: {40, 12, 44}, track.Tent: {18, 18, 12},
		track.Airship: {46, 14, 14}, track.ControlTower: {11, 11, 30}, track.Jet: {17, 15, 5}, track.Shed: {34, 26, 12},
		track.Yacht: {20, 6, 8}, track.Casino: {42, 22, 22}, track.Lighthouse: {9, 9, 32}, track.Turbine: {8, 8, 60},
		track.Peak: {420, 420, 260}, track.Water: {300, 200, 0},
	}[kind]
}

// plot is the ground under a prop, with a circle round it that rules out most others cheaply.
type plot struct {
	footprint quad
	middle    point
	radius    float64
}

func newPlot(pos, along point, dimensions size) plot {
	footprint := rectangle(pos, along, dimensions.length, dimensions.width)
	return plot{footprint, pos, footprint.radius()}
}

// site knows the ground that roads and props have taken.
type site struct {
	*course
	near            atlas
	taken           []plot
	lowest, highest float64
}

// placeScenery adds the garages, the source's props, and stands and an airship if it has none.
func (c *course) placeScenery() error {
	s := &site{course: c, near: newAtlas(c.path.points)}
	s.lowest, s.highest = c.heightRange(span{0, len(c.nodes)})
	s.addSea()
	s.addGarages()
	for _, r := range c.props {
		if len(c.out.Scenery)+r.count > maxRequestedProps {
			return r.errorf("this is over the limit of %d props", maxRequestedProps)
		}
		for k := range r.count {
			along := (float64(k) - float64(r.count-1)/2) * (r.size.length*1.15 + 1)
			if !s.add(r, c.station(r.anchor)+steps(along)) {
				return r.errorf("there is no room for the %v here or a little farther out", r.kind)
			}
		}
	}
	if !slices.ContainsFunc(c.props, func(r propRequest) bool { return r.kind == track.Stand }) {
		s.addStands()
	}
	if len(c.props) == 0 {
		s.add(propRequest{kind: track.Airship, gap: 30, size: propSize(track.Airship)}, steps(150))
	}
	return nil
}

func (s *site) addSea() {
	const horizon = 3000
	if low, high := bounds(s.path.points); s.sea {
		s.keep(track.Water, 0, 1, s.lowest-waterDepth, size{length: real(high-low) + horizon, width: imag(high-low) + horizon})
	}
}

func (s *site) addGarages() {
	garage, side := propSize(track.Garage), s.out.Pit.Side
	garage.length = s.style.boxStep
	for number, box := range s.out.Pit.Boxes {
		station := int(box.Progress / track.Spacing)
		n := s.node(station)
		pos := n.point(sign(side)*(n.wall[side]+garage.width/2+1.5*propMargin)) + scale(n.dir, (box.Progress%track.Spacing).Float())
		if s.offRoad(pos, n.dir, garage) {
			s.keep(track.Garage, pos, scale(n.dir, -sign(side)), n.height, garage).Variant = uint8(number)
		}
	}
}

// addStands puts stands opposite the pits, and outside the slowest corner of each stretch.
func (s *site) addStands() {
	stand := propRequest{kind: track.Stand, side: 1 - s.out.Pit.Side, gap: propGap, size: propSize(track.Stand)}
	for along := -s.style.gridLength(); along < s.style.gridLength(); along += stand.size.length + 4 {
		s.add(stand, steps(along))
	}
	stretch := steps(max(s.length()/8, 300))
	for from := 0; from+stretch <= len(s.nodes); from += stretch {
		slowest := from
		for i := from; i < from+stretch; i++ {
			if s.node(i).speed < s.node(slowest).speed {
				slowest = i
			}
		}
		stand.side = track.SideOf(fixed.FromFloat(-s.node(slowest).curvature))
		s.add(stand, slowest)
	}
}

// add places a prop beside a station, moving it outwards until it is clear.
func (s *site) add(r propRequest, station int) bool {
	n := s.node(station)
	along, base := scale(n.dir, -sign(r.side)), n.height
	switch r.kind {
	case track.Water, track.Yacht:
		base = s.lowest - waterDepth
	case track.Airship:
		base = s.highest + airshipHeight
	default:
	}
	for try := range propTries {
		shift := float64(try) * max(1, r.size.width/propTries)
		pos := n.point(sign(r.side) * (n.wall[r.side] + r.gap + shift + r.size.width/2))
		if !grounded(r.kind) || s.offRoad(pos, along, r.size) && (r.kind == track.Peak || s.vacant(newPlot(pos, along, r.size))) {
			s.keep(r.kind, pos, along, base, r.size)
			return true
		}
	}
	return false
}

func (s *site) vacant(wanted plot) bool {
	for i := range s.taken {
		other := &s.taken[i]
		apart, reach := other.middle-wanted.middle, other.radius+wanted.radius
		if dot(apart, apart) < reach*reach && wanted.footprint.overlaps(other.footprint) {
			return false
		}
	}
	return true
}

func grounded(kind track.PropKind) bool { return kind != track.Water && kind != track.Airship }

func (s *site) offRoad(pos, along point, dimensions size) bool {
	footprint := rectangle(pos, along, dimensions.length+2*propMargin, dimensions.width+2*propMargin)
	for i := range s.near.within(pos, footprint.radius()+track.MaxWall.Float()+spacing) {
		a, b := &s.nodes[i], &s.nodes[(i+1)%len(s.nodes)]
		if footprint.overlaps(quad{a.point(a.wall[track.Left]), a.point(-a.wall[track.Right]), b.point(-b.wall[track.Right]), b.point(b.wall[track.Left])}) {
			return false
		}
	}
	return true
}

func (s *site) keep(kind track.PropKind, pos, along point, base float64, dimensions size) *track.Prop {
	if grounded(kind) && kind != track.Peak {
		s.taken = append(s.taken, newPlot(pos, along, dimensions))
	}
	variant := len(s.out.Scenery)
	if kind == track.Building {
		// A street of equal blocks looks made by a machine.
		dimensions.height *= 0.65 + 0.7*math.Mod(float64(variant)*math.Phi, 1)
	}
	s.out.Scenery = append(s.out.Scenery, track.Prop{
		Kind: kind, Variant: uint8(variant), Pos: toVec(pos), Base: fixed.FromFloat(base), Heading: fixed.AngleFromFloat(cmplx.Phase(along)),
		Length: fixed.FromFloat(dimensions.length), Width: fixed.FromFloat(dimensions.width), Height: fixed.FromFloat(dimensions.height),
	})
	return &s.out.Scenery[variant]
}
