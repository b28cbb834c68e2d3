package render

import (
	"math"

	"github.com/retick/retick/client/view/internal/geom"
	"github.com/retick/retick/client/view/internal/mesh"
)

// maxCorners is more than any face has, even after a mesh's planes have cut it.
const maxCorners = 48

// space holds the eye and the lights as a model sees them, so that its faces need no turning to be culled and lit.
type space struct {
	eye, sun, sky geom.Vec
	// toView takes the model's points into the camera's space.
	toView geom.Frame
}

func (s *Scene) enter(sp *space, f *geom.Frame) {
	shrink, offset := 1/f.Up.Len(), f.Origin.Sub(s.Origin)
	sp.eye = f.Resolve(offset).Scale(-shrink * shrink)
	sp.sun, sp.sky = f.Resolve(s.Light.Sun).Scale(shrink), geom.V(f.Forward.Z, f.Left.Z, f.Up.Z).Scale(shrink/2)
	sp.toView.Origin, sp.toView.Forward = s.Resolve(offset), s.Resolve(f.Forward)
	sp.toView.Left, sp.toView.Up = s.Resolve(f.Left), s.Resolve(f.Up)
}

func (s *Scene) paintMesh(m *Model, shape *mesh.Mesh, f *geom.Frame) {
	sp := &s.world
	if f.Up != (geom.Vec{}) {
		var own space
		sp = &own
		s.enter(sp, f)
	}
	if shape.Layered() {
		s.paintFaces(m, sp, shape.Faces)
		return
	}
	first := len(s.runs)
	s.runs = shape.BackToFront(s.runs, sp.eye)
	for _, run := range s.runs[first:] {
		s.paintFaces(m, sp, run)
	}
	s.runs = s.runs[:first]
}

func (s *Scene) paintFaces(m *Model, sp *space, faces []mesh.Face) {
	light, eye := &s.Light, sp.eye
	for i := range faces {
		face := &faces[i]
		if face.Normal.X*eye.X+face.Normal.Y*eye.Y+face.Normal.Z*eye.Z <= face.Offset {
			if face.Socket != 0 && m.Parts[face.Socket-1].Mesh != nil {
				s.paintMesh(m, m.Parts[face.Socket-1].Mesh, &m.Parts[face.Socket-1].Frame)
			}
			continue
		}
		c, haze := face.Colour, (1-m.Looming)*s.haze
		if face.Slot != 0 {
			p := &m.Palette[face.Slot]
			c = geom.Colour{R: c.R * p.R, G: c.G * p.G, B: c.B * p.B, A: c.A * p.A}
		}
		if face.Finish != mesh.Glow {
			lit, direct, open := 1-m.Gloom, face.Normal.Dot(sp.sun), 0.5+face.Normal.Dot(sp.sky)
			if direct < 0 {
				direct = 0
			}
			direct *= 0.4 + 0.6*open // walls that face a low sun would burn out
			if m.Fill > 0 {
				lit += m.Fill * (1 - direct) * face.Normal.Dot(eye) / eye.Len()
			}
			if face.Finish == mesh.Tarmac {
				lit, haze = lit*(1-0.18*light.Wetness), haze*(1+2.5*light.Wetness)
			}
			c.R *= lit * (light.Below.R + (light.Above.R-light.Below.R)*open + light.Direct.R*direct)
			c.G *= lit * (light.Below.G + (light.Above.G-light.Below.G)*open + light.Direct.G*direct)
			c.B *= lit * (light.Below.B + (light.Above.B-light.Below.B)*open + light.Direct.B*direct)
		}
		c.A *= 1 - m.Clear
		s.fill(&sp.toView, face.Points, &c, haze)
	}
}

// fill adds a polygon, which a frame takes into the camera's space. Haze is how much of the way to unseen each metre goes.
func (s *Scene) fill(toView *geom.Frame, points []geom.Vec, c *geom.Colour, haze float32) {
	r, g, b, a := c.R*c.A, c.G*c.A, c.B*c.A, c.A
	toR, toG, toB := s.Light.Haze.R*a-r, s.Light.Haze.G*a-g, s.Light.Haze.B*a-b
	vertices := s.out.Fan(len(points))[:len(points)]
	for i := range vertices {
		p, v := points[i], &vertices[i]
		depth := toView.Origin.X + toView.Forward.X*p.X + toView.Left.X*p.Y + toView.Up.X*p.Z
		if depth < nearPlane {
			s.out.dropFan(len(points))
			s.fillClipped(toView, points, c, haze)
			return
		}
		left := toView.Origin.Y + toView.Forward.Y*p.X + toView.Left.Y*p.Y + toView.Up.Y*p.Z
		up := toView.Origin.Z + toView.Forward.Z*p.X + toView.Left.Z*p.Y + toView.Up.Z*p.Z
		t := float32(math.Sqrt(float64(depth*depth+left*left+up*up))) * haze
		if t > 1 {
			t = 1
		}
		t *= 0.55 + 0.45*t
		nearness := 1 / depth
		v.DstX, v.DstY = s.centreX+left*nearness*s.focalX, s.centreY+up*nearness*s.focalY
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = r+toR*t, g+toG*t, b+toB*t, a
	}
}

var unmoved = geom.At(geom.Vec{})

// fillClipped adds the part of a polygon that is in front of the eye.
func (s *Scene) fillClipped(toView *geom.Frame, points []geom.Vec, c *geom.Colour, haze float32) {
	seen := s.face[:len(points)]
	for i, p := range points {
		seen[i] = toView.Point(p)
	}
	// The margin keeps rounding from leaving a corner too near.
	s.clipped = mesh.Clip(s.clipped[:0], seen, mesh.Plane{Normal: geom.Vec{X: 1}, Offset: nearPlane * 1.1})
	if len(s.clipped) >= 3 {
		s.fill(&unmoved, s.clipped, c, haze)
	}
}

// Backdrop at once adds a polygon that is infinitely far away, given as directions from the eye.
// Its colour goes from one at the height of its first corner to another at the height of its third.
func (s *Scene) Backdrop(low, high geom.Colour, directions ...geom.Vec) {
	points := s.face[:len(directions)]
	var left, right, above, below int
	for i, d := range directions {
		p := s.Resolve(d)
		points[i] = p
		left, right = left+count(p.Y > p.X*s.wide), right+count(-p.Y > p.X*s.wide)
		above, below = above+count(p.Z > p.X*s.Spread), below+count(-p.Z > p.X*s.Spread)
	}
	if max(left, right, above, below) == len(points) {
		return
	}
	s.clipped = mesh.Clip(s.clipped[:0], points, mesh.Plane{Normal: geom.Vec{X: 1}, Offset: 0.01})
	if len(s.clipped) < 3 {
		return
	}
	up := s.Resolve(geom.Up(1))
	vertices := s.out.Fan(len(s.clipped))
	for i, p := range s.clipped {
		c := low
		if low != high {
			c = low.Mix(high, geom.Ramp(p.Dot(up), directions[0].Z, directions[2].Z))
		}
		v := &vertices[i]
		v.DstX, v.DstY = s.centreX+p.Y/p.X*s.focalX, s.centreY+p.Z/p.X*s.focalY
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = c.R*c.A, c.G*c.A, c.B*c.A, c.A
	}
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
