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
	centre geom.Vec
	radius float32
	// pieces has those that are seen from farthest first. Ground holds the rest, and joined is all of that in one.
	pieces, ground []*piece
	joined         render.Model
}

func (c *cell) seal() {
	for _, p := range c.pieces {
		c.centre = c.centre.Along(p.centre, 1/float32(len(c.pieces)))
	}
	for _, p := range c.pieces {
		c.radius = geom.Max(c.radius, c.centre.To(p.centre)+p.radius)
	}
	slices.SortStableFunc(c.pieces, func(a, b *piece) int { return cmp.Or(cmp.Compare(a.layer, b.layer), cmp.Compare(b.reach, a.reach)) })
	first := slices.IndexFunc(c.pieces, func(p *piece) bool { return p.layer != 0 })
	if first < 0 {
		return
	}
	c.pieces, c.ground = c.pieces[:first], c.pieces[first:]
	meshes := make([]*mesh.Mesh, 0, len(c.ground))
	for _, p := range c.ground {
		meshes = append(meshes, p.meshes.Far)
	}
	c.joined = render.Model{Mesh: mesh.Join(meshes), Palette: c.ground[0].Palette}
}

func (w *World) queueCell(s *render.Scene, c *cell, roofs bool) {
	distance := s.Origin.To(c.centre)
	nearest := distance - c.radius
	if nearest > s.Light.Reach {
		return
	}
	switch {
	case c.ground == nil:
	case distance > joinedBeyond*s.Detail+cellSize:
		s.Add(&c.joined, s.Depth(c.joined.Mesh.Centre)+c.joined.Mesh.Radius*0.8)
	default:
		for _, p := range c.ground {
			w.queue(s, p)
		}
	}
	for _, p := range c.pieces {
		if nearest > p.reach*s.Detail {
			break
		}
		if roofs || !p.roof {
			w.queue(s, p)
		}
	}
}
