package world

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/scenery"
	"github.com/retick/retick/client/racing/view/internal/theme"
	"github.com/retick/retick/sim/track"
)

// species is a kind of scenery that the view places by itself.
type species struct {
	name           string
	variants       int
	height, radius float32
	reach          float32
	build          func(t *theme.Theme, variant int) scenery.Model
	// built things face the road, keep their size, and need level ground.
	built bool
}

func size(length, width, height float32) scenery.Size {
	return scenery.Size{Length: length, Width: width, Height: height}
}

var (
	broadleaf = species{"tree", 5, 8, 2.4, 520, func(t *theme.Theme, v int) scenery.Model { return scenery.Tree(t.Leaves[[...]int{0, 1, 0, 1, 2}[v]]) }, false}
	pine      = species{"pine", 2, 10, 2.4, 520, func(t *theme.Theme, v int) scenery.Model {
		return scenery.Pine(geom.RGB(0x1c7c54).Mix(t.Leaves[v], 0.2), t.Land[0].B > 0.9)
	}, false}
	palm    = species{"palm", 2, 8, 1.6, 420, func(t *theme.Theme, v int) scenery.Model { return scenery.Palm(t.Leaves[v]) }, false}
	cypress = species{"cypress", 1, 9, 1.2, 480, func(t *theme.Theme, _ int) scenery.Model { return scenery.Cypress(t.Leaves[0]) }, false}
	cactus  = species{"cactus", 1, 5, 1.4, 260, func(*theme.Theme, int) scenery.Model { return scenery.Cactus() }, false}
	bush    = species{"bush", 3, 1.5, 1.2, 170, func(t *theme.Theme, v int) scenery.Model { return scenery.Bush(t.Leaves[v]) }, false}
	boulder = species{"rock", 1, 2, 2, 230, func(t *theme.Theme, _ int) scenery.Model { return scenery.Rock(t.Rock) }, false}
	flowers = species{"flowers", 2, 0.5, 1.4, 80, func(_ *theme.Theme, v int) scenery.Model {
		return scenery.Flowers([...]geom.Colour{geom.White, geom.Gold}[v])
	}, false}
	bale     = species{"bale", 1, 1.7, 1.2, 200, func(*theme.Theme, int) scenery.Model { return scenery.Bale() }, false}
	balloons = species{"balloons", 3, 5, 1.2, 130, func(_ *theme.Theme, v int) scenery.Model { return scenery.Balloons(v) }, false}
	windsock = species{"windsock", 1, 6, 1.5, 260, func(*theme.Theme, int) scenery.Model { return scenery.Windsock() }, false}
	house    = species{"house", 12, 11, 5.6, 560, func(_ *theme.Theme, v int) scenery.Model {
		return scenery.Building(size(8+float32(v%2), 7, 8+3*float32(v/2%3)), v+v/6)
	}, true}
	cabin = species{"cabin", 3, 7, 6, 560, func(t *theme.Theme, v int) scenery.Model {
		return scenery.Chalet(size(8, 9, 7), v, t.Land[0].B > 0.9)
	}, true}
	tent = species{"tent", 5, 7, 4.2, 460, func(_ *theme.Theme, v int) scenery.Model { return scenery.Tent(size(8, 8, 7.5), v) }, true}
	shed = species{"shed", 3, 7, 10, 560, func(_ *theme.Theme, v int) scenery.Model { return scenery.Shed(size(15, 15, 7), v) }, true}
)

// flora lists what grows near the road, and what stands farther off. A repeat makes a kind commoner.
type flora struct {
	near, far []*species
	// cover is the share of the land that is taken.
	cover float32
}

type list = []*species

func floraOf(t track.Theme, venue theme.Venue) flora {
	if venue != 0 {
		return venueFlora(venue)
	}
	return [...]flora{
		track.Meadow:     {list{&broadleaf, &broadleaf, &broadleaf, &bush, &bush, &flowers, &flowers, &bale}, list{&broadleaf, &broadleaf, &broadleaf, &broadleaf, &broadleaf, &broadleaf, &pine, &pine, &pine, &cabin}, 0.5},
		track.Fairground: {list{&tent, &tent, &broadleaf, &broadleaf, &balloons, &bush}, list{&broadleaf, &broadleaf, &broadleaf, &pine, &tent}, 0.55},
		track.Airfield:   {list{&bush, &bush, &bush, &bale, &bale, &broadleaf, &cypress, &cypress, &windsock}, list{&broadleaf, &broadleaf, &cypress, &cypress, &cypress, &shed}, 0.32},
		track.Harbour:    {list{&house, &house, &house, &house, &palm, &palm, &cypress, &bush}, list{&house, &house, &cypress, &broadleaf}, 0.8},
		track.Forest:     {list{&broadleaf, &broadleaf, &broadleaf, &pine, &bush}, list{&broadleaf, &broadleaf, &pine}, 0.7},
		track.Alpine:     {list{&pine, &pine, &pine, &pine, &pine, &boulder, &boulder, &cabin}, list{&pine}, 0.55},
		track.Fjord:      {list{&pine, &pine, &pine, &broadleaf, &boulder, &boulder, &flowers, &cabin}, list{&pine, &pine, &pine, &boulder}, 0.55},
		track.Sea:        {list{&palm, &palm, &palm, &bush, &boulder}, list{&palm}, 0.7},
		track.Mountain:   {list{&cactus, &boulder, &boulder, &bush, &pine}, list{&pine, &boulder, &cactus}, 0.42},
	}[t]
}

// plant stands one of a species at a point.
func (s *site) plant(kind *species, variant int, at geom.Vec, scale float32) {
	heading := s.dice.Between(0, geom.Turn)
	clearance, _ := s.nearestWithin(shadowReach, at, 0)
	if kind.built {
		_, road := s.nearest(at, 0)
		heading, scale = road.Centre.Sub(at).Angle()-geom.Turn/4, 1
	}
	variant %= kind.variants
	m := s.model(kind.name, variant, scenery.Size{}, func() scenery.Model { return kind.build(s.Theme, variant) })
	f, radius := geom.Facing(at, heading), kind.radius*scale
	s.claim(plot{f, radius * 0.8, radius * 0.8})
	if kind.height > 1 && clearance < shadowReach-20 {
		s.castModel(m.Far, f.Scaled(scale), at.Z)
	}
	s.put(m, f.Scaled(scale), radius, kind.reach).fine = 75
}

// free reports whether a circle is clear of the walls by a margin, of other scenery, and of water.
func (s *site) free(at geom.Vec, radius, margin float32) bool {
	gap, _ := s.nearestWithin(radius+margin+1, at, 0)
	free := gap > radius+margin && s.surface(at).Z == s.land.On(at).Z
	s.plots.near(at, radius, func(p *plot) { free = free && p.depth(at) < -radius })
	return free
}

// scatter fills the land with trees and the like, in clumps, and the water and sky with a few craft.
func (s *site) scatter() {
	flora := floraOf(s.Track.Theme, s.Theme.Venue)
	sow := func(kinds []*species, step, from, to, scale float32) {
		s.sow(step, to, func(p geom.Vec, clearance float32, _ *Section) {
			kind := kinds[s.dice.Pick(len(kinds))]
			grown := scale * s.dice.Between(0.75, 1.25)
			clump := 0.65*geom.Noise(p.X/45+9, p.Y/45) + 0.35*s.dice.Between(0, 1)
			at := s.land.On(p)
			if kind.built {
				grown = 1
			}
			if clearance < from || clump > 0.2+0.6*flora.cover || !s.free(at, kind.radius*grown, 1.5) {
				return
			}
			steep := geom.Abs(s.land.On(p.Add(geom.V(2, 0, 0))).Z-at.Z) + geom.Abs(s.land.On(p.Add(geom.V(0, 2, 0))).Z-at.Z)
			if steep < 1 || !kind.built && steep < 2.2 {
				s.plant(kind, s.dice.Pick(kind.variants), at, grown)
			}
		})
	}
	sow(flora.near, 8.5, 0, 34, 1)
	sow(flora.far, 19, 34, 130, 1.25)
	sow(flora.far, 42, 130, 330, 1.7)

	s.sow(85, 380, func(p geom.Vec, clearance float32, _ *Section) {
		at, variant := s.surface(p), s.dice.Pick(6)
		switch {
		case clearance > 25 && at.Z > s.land.On(p).Z+3 && variant%2 == 1:
			boat := s.model("boat", variant, scenery.Size{}, func() scenery.Model { return scenery.Yacht(size(11, 3.4, 12), variant) })
			s.float(boat, geom.Facing(at, s.dice.Between(0, geom.Turn)), 5)
		case clearance > 70 && s.dice.Pick(16) == 0 && s.Track.Theme != track.Airfield && s.Theme.Night+s.Theme.Mist == 0:
			balloon := s.model("balloon", variant, scenery.Size{}, func() scenery.Model { return scenery.Balloon(variant) })
			s.put(balloon, geom.At(at.Add(geom.Up(s.dice.Between(30, 75)))), 0, always)
		}
	})
}
