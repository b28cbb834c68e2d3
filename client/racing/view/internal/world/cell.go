package world

import (
	"cmp"
	"slices"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
	"github.com/retick/retick/client/racing/view/internal/render"
	"github.com/retick/retick/sim/track"
)

const (
	cellSize = 40
	// joinedBeyond is how far away a cell's ground is drawn as one piece, and not as hundreds.
	joinedBeyond = 120
	// coarseBeyond is how far away its road and walls lose their stripes, and keep within coarseness of their curves.
	coarseBeyond, coarseness = 190, 0.1
	// flatness is how many metres land may rise and fall by, and still be drawn from afar as a plate.
	flatness = 3
)

// layer orders the kinds of ground.
type layer uint8

const (
	landLayer layer = 1 + iota
	roadLayer
	wallLayer
)

// layer is none for a span that is above or below something, which must always be sorted.
func (sp *span) layer(l layer) layer {
	if sp.from.Flags&(covered|track.Bridge) != 0 {
		return 0
	}
	return l
}

// cell holds the pieces whose centres are in one square.
type cell struct {
	// pieces has those that are seen from farthest first. Ground holds the rest, and joined is all of that in one.
	pieces, ground []*piece
	joined         render.Model
	// land and ribbons, which is the road and walls, are the same ground made coarse. Flat land also has a plate.
	land, plate, ribbons render.Model
}

type sphere struct {
	centre geom.Vec
	radius float32
}

// surround must come before seal, which takes the ground out of the pieces.
func (c *cell) surround() (s sphere) {
	for _, p := range c.pieces {
		s.centre = s.centre.Along(p.centre, 1/float32(len(c.pieces)))
	}
	for _, p := range c.pieces {
		s.radius = geom.Max(s.radius, s.centre.To(p.centre)+p.radius)
	}
	return s
}

func (c *cell) seal() {
	slices.SortStableFunc(c.pieces, func(a, b *piece) int { return cmp.Or(cmp.Compare(a.layer, b.layer), cmp.Compare(b.reach, a.reach)) })
	first := slices.IndexFunc(c.pieces, func(p *piece) bool { return p.layer != 0 })
	if first < 0 {
		return
	}
	c.pieces, c.ground = c.pieces[:first], c.pieces[first:]
	var layers [wallLayer + 1][]*mesh.Mesh
	for _, p := range c.ground {
		layers[p.layer] = append(layers[p.layer], p.meshes.Far)
	}
	c.joined = render.Model{Mesh: mesh.Join(slices.Concat(layers[:]...)), Palette: c.ground[0].Palette}
	c.land, c.plate, c.ribbons = c.joined, c.joined, c.joined
	c.ribbons.Mesh = mesh.Join([]*mesh.Mesh{mesh.Ribbons(layers[roadLayer], coarseness), mesh.Ribbons(layers[wallLayer], coarseness)})
	if len(layers[landLayer]) < len(c.ground) {
		c.land.Mesh = mesh.Join(layers[landLayer])
	}
	c.plate.Mesh = mesh.Plate(c.land.Mesh, flatness)
}

// queueCoarse queues ground that is far away. Flat land that is seen nearly edge on is a few pixels high, whatever is on it.
func (c *cell) queueCoarse(s *render.Scene, distance, depth float32) {
	const edgeOn = 0.025
	if plate := c.plate.Mesh; plate != nil && geom.Abs(s.Origin.Z-plate.Centre.Z) < edgeOn*distance {
		// A plate overlaps its neighbours, so it goes under their roads.
		s.Add(&c.plate, depth+2*cellSize)
	} else if len(c.land.Mesh.Faces) > 0 {
		s.Add(&c.land, depth)
	}
	if len(c.ribbons.Mesh.Faces) > 0 {
		s.Add(&c.ribbons, depth)
	}
}

// queueCell takes the distances to the middle of a cell and to the edge of its sphere.
func (w *World) queueCell(s *render.Scene, c *cell, distance, nearest float32, roofs bool) {
	switch {
	case c.ground == nil:
	case distance > joinedBeyond*s.Detail+cellSize:
		if depth := s.Depth(c.joined.Mesh.Centre) + c.joined.Mesh.Radius*0.8; distance > coarseBeyond*s.Detail+cellSize {
			c.queueCoarse(s, distance, depth)
		} else {
			s.Add(&c.joined, depth)
		}
	default:
		for _, p := range c.ground {
			w.queue(s, p, roofs)
		}
	}
	for _, p := range c.pieces {
		if nearest > p.reach*s.Detail {
			break
		}
		if roofs || !p.roof {
			w.queue(s, p, roofs)
		}
	}
}
