package render

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

// Ground sorts by its farthest corner, so whatever rests on it is painted later. Things on the
// ground sort by their middles, brought nearer by a lead that covers their own size.
const (
	// MarkLead is for marks on the ground, of up to twice this length.
	MarkLead = 0.8
	// ShadowLead is for the shadows of things that move.
	ShadowLead = 2.7
	// BodyLead is for racers, items and particles. They share it, so they sort truly among themselves.
	BodyLead = 3
)

// Weather is how much cloud there is, how hard it rains and how wet the road is, each from 0 to 1.
type Weather struct{ Cloud, Rain, Wetness float32 }

// Light is the weather's part in a frame.
type Light struct {
	Weather
	// Sun is the unit direction to the sun.
	Sun geom.Vec
	// Direct is the sun's light; Above and Below are the sky's and the ground's.
	Direct, Above, Below geom.Colour
	Haze                 geom.Colour
	// Reach is the distance at which haze hides everything.
	Reach float32
}

// Model is a mesh in a place.
type Model struct {
	Mesh *mesh.Mesh
	// Frame is zero for a mesh that was built in its place in the world.
	Frame   geom.Frame
	Palette *mesh.Palette
	// Parts fill the mesh's sockets. One without a mesh leaves its socket empty.
	Parts []Part
	// Gloom takes the light away, from 0 in the open to 1 in the dark.
	Gloom float32
	// Fill lights the model from the camera, so that a racer stands out whichever way the sun is.
	Fill float32
	// Clear makes the model see-through, from 0 to 1.
	Clear float32
	// Looming thins the haze, from 0 to 1, so that a landmark shows from afar.
	Looming float32
}

// Part is a moving part of a model, placed in the world.
type Part struct {
	Mesh  *mesh.Mesh
	Frame geom.Frame
}

// sprite is a lone unlit polygon.
type sprite struct {
	first, end int
	colour     geom.Colour
}

// entry is a model, or the sprite with an index if there is none.
type entry struct {
	model  *Model
	sprite int
}

// Scene gathers what one camera sees, and paints it. Its memory is reused from frame to frame.
type Scene struct {
	Lens
	Light Light
	// Detail scales how far away small things are still drawn. 1 is all of them.
	Detail float32
	// Subject, unless nil, is a point that bridges must not hide.
	Subject *geom.Vec
	// Work counts up the models and faces that Paint goes through, to which its time is nearly proportional.
	Work int

	out     *Batch
	world   space
	haze    float32
	entries []entry
	order   sorter
	moving  [512]Model
	moved   int
	sprites []sprite
	corners []geom.Vec

	finishes [finishes]finish
	pixels   pixels
	// listed is a stack of the faces to paint: a model's, then those of the part that it has reached.
	listed  []int32
	face    [maxCorners]geom.Vec
	clipped []geom.Vec
}

// Begin starts a picture, in the light that has been set, that will be added to a batch.
func (s *Scene) Begin(lens Lens, out *Batch) {
	s.Lens, s.out, s.haze = lens, out, 1/s.Light.Reach
	s.enter(&s.world, &unmoved)
	s.pixels = pixelsOf(lens.Bounds)
	tarmac := finish{lit: 1 - 0.24*s.Light.Wetness, haze: s.haze * (1 + 2.5*s.Light.Wetness)}
	drying := geom.Ramp(s.Light.Wetness, 0, 0.25) * geom.Ramp(s.Light.Cloud, 0.7, 0.5)
	s.finishes = [finishes]finish{
		mesh.Matt:       {lit: 1, haze: s.haze},
		mesh.Glow:       {glow: 1, haze: s.haze},
		mesh.Tarmac:     tarmac,
		mesh.RacingLine: {lit: geom.Lerp(tarmac.lit, 1.2, drying), haze: tarmac.haze},
	}
	s.entries, s.sprites, s.corners, s.moved = s.entries[:0], s.sprites[:0], s.corners[:0], 0
	s.order.reset()
}

// Depth is what a point sorts by: its distance, and more if it is far below the eye, which keeps
// a road under a bridge beneath it. Any measure that grows along every ray from the eye would be true.
func (s *Scene) Depth(p geom.Vec) float32 {
	const levelWithEye, stacking = 4, 2
	x, y, z := s.Origin.X-p.X, s.Origin.Y-p.Y, s.Origin.Z-p.Z
	return geom.Sqrt(x*x+y*y+z*z) + stacking*geom.Positive(z-levelWithEye)
}

// Add queues a model, which must not change until Paint, at a depth.
func (s *Scene) Add(m *Model, depth float32) {
	s.order.add(depth)
	s.entries = append(s.entries, entry{model: m})
}

// Place queues a copy of a model if it is in view. It sorts by its origin, less a lead.
func (s *Scene) Place(m *Model, lead float32) {
	if s.moved == len(s.moving) || !s.Sees(m.Frame.Point(m.Mesh.Centre), m.Mesh.Radius*m.Frame.Up.Len()) {
		return
	}
	s.moving[s.moved] = *m
	s.Add(&s.moving[s.moved], s.Depth(m.Frame.Origin)-lead)
	s.moved++
}

// Polygon queues an unlit convex polygon that is seen from both sides. It sorts by its middle, less a lead.
func (s *Scene) Polygon(colour geom.Colour, lead float32, points ...geom.Vec) {
	middle := points[0].Lerp(points[len(points)/2], 0.5)
	if !s.Sees(middle, middle.To(points[0])+middle.To(points[1])) {
		return
	}
	s.order.add(s.Depth(middle) - lead)
	s.entries = append(s.entries, entry{sprite: len(s.sprites)})
	s.sprites = append(s.sprites, sprite{len(s.corners), len(s.corners) + len(points), colour})
	s.corners = append(s.corners, points...)
}

// Disc queues an eight-sided patch around a centre, from two half axes.
func (s *Scene) Disc(colour geom.Colour, lead float32, centre, u, v geom.Vec) {
	const k = 0.48
	a, b, c, d := u.Along(v, k), v.Along(u, k), v.Along(u, -k), v.Scale(k).Sub(u)
	s.Polygon(colour, lead, centre.Add(a), centre.Add(b), centre.Add(c), centre.Add(d),
		centre.Sub(a), centre.Sub(b), centre.Sub(c), centre.Sub(d))
}

// Halo queues the glare round a lamp.
func (s *Scene) Halo(colour geom.Colour, centre geom.Vec, radius float32) {
	for _, size := range [...]float32{radius, 0.6 * radius} {
		s.Disc(colour.Fade(0.28), BodyLead-0.5, centre, s.Left.Scale(size), s.Up.Scale(size))
	}
}

// Streak queues a thin diamond between two points, turned to face the eye.
func (s *Scene) Streak(colour geom.Colour, lead float32, from, to geom.Vec, width float32) {
	side := to.Sub(from).Cross(from.Sub(s.Origin)).Unit().Scale(width / 2)
	waist := from.Lerp(to, 0.3)
	s.Polygon(colour, lead, from, waist.Add(side), to, waist.Sub(side))
}

// Paint adds everything queued to the batch, farthest first.
func (s *Scene) Paint() {
	s.Work += len(s.entries)
	for _, key := range s.order.sorted() {
		e := &s.entries[uint32(key)]
		if e.model != nil {
			s.paintMesh(e.model, e.model.Mesh, &e.model.Frame, 0)
			continue
		}
		sp := &s.sprites[e.sprite]
		var t tint
		t.set(&sp.colour, &s.Light.Haze)
		s.fill(&s.world, s.corners[sp.first:sp.end], &t, s.haze)
	}
}
