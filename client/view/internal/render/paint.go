package render

import (
	"math"

	"github.com/retick/retick/client/view/internal/geom"
	"github.com/retick/retick/client/view/internal/mesh"
)

// maxCorners is more than any face has, even after a mesh's planes have cut it.
const maxCorners = 48

// PaintModel adds a model to the batch at once, over what is there.
func (s *Scene) PaintModel(m *Model) { s.paintMesh(m, m.Mesh, &m.Frame) }

func (s *Scene) paintMesh(m *Model, shape *mesh.Mesh, f *geom.Frame) {
	// The eye and the lights go into the model's space, so that faces need no turning to be culled and lit.
	size := f.Up.Len()
	eye := f.Resolve(s.Origin.Sub(f.Origin)).Scale(1 / (size * size))
	sun, sky := f.Resolve(s.Light.Sun).Scale(1/size), geom.V(f.Forward.Z, f.Left.Z, f.Up.Z).Scale(0.5/size)
	fill := eye.Unit().Scale(m.Fill)
	toView := geom.Frame{
		Origin:  s.Resolve(f.Origin.Sub(s.Origin)),
		Forward: s.Resolve(f.Forward), Left: s.Resolve(f.Left), Up: s.Resolve(f.Up),
	}
	light, lit := &s.Light, 1-m.Gloom
	haze := (1 - m.Looming) / light.Reach

	first := len(s.runs)
	s.runs = shape.BackToFront(s.runs, eye)
	for _, run := range s.runs[first:] {
		for i := range run {
			face := &run[i]
			if face.Socket != 0 {
				if part := &m.Parts[face.Socket-1]; part.Mesh != nil {
					s.paintMesh(m, part.Mesh, &part.Frame)
				}
				continue
			}
			if face.Normal.X*eye.X+face.Normal.Y*eye.Y+face.Normal.Z*eye.Z <= face.Offset {
				continue
			}
			c := face.Colour
			if face.Slot != 0 {
				p := &m.Palette[face.Slot]
				c = geom.Colour{R: c.R * p.R, G: c.G * p.G, B: c.B * p.B, A: c.A * p.A}
			}
			if face.Finish != mesh.Glow {
				direct, open := face.Normal.Dot(sun), 0.5+face.Normal.Dot(sky)
				if direct < 0 {
					direct = 0
				}
				lit := lit + face.Normal.Dot(fill)*(1-direct)
				c.R *= lit * (light.Below.R + (light.Above.R-light.Below.R)*open + light.Direct.R*direct)
				c.G *= lit * (light.Below.G + (light.Above.G-light.Below.G)*open + light.Direct.G*direct)
				c.B *= lit * (light.Below.B + (light.Above.B-light.Below.B)*open + light.Direct.B*direct)
			}
			c.A *= 1 - m.Clear
			sheen := haze
			if face.Finish == mesh.Tarmac && light.Wetness > 0 {
				c, sheen = c.Shade(1-0.4*light.Wetness), haze*(1+2.5*light.Wetness)
			}
			points := s.face[:len(face.Points)]
			for j := range points {
				p, q := &face.Points[j], &points[j]
				q.X = toView.Origin.X + toView.Forward.X*p.X + toView.Left.X*p.Y + toView.Up.X*p.Z
				q.Y = toView.Origin.Y + toView.Forward.Y*p.X + toView.Left.Y*p.Y + toView.Up.Y*p.Z
				q.Z = toView.Origin.Z + toView.Forward.Z*p.X + toView.Left.Z*p.Y + toView.Up.Z*p.Z
			}
			s.fill(points, c, sheen)
		}
	}
	s.runs = s.runs[:first]
}

// fill adds a polygon given in the camera's space. Haze is how much of the way to unseen each metre goes.
func (s *Scene) fill(points []geom.Vec, c geom.Colour, haze float32) {
	for i := range points {
		if points[i].X < nearPlane {
			s.clipped = mesh.Clip(s.clipped[:0], points, mesh.Plane{Normal: geom.Vec{X: 1}, Offset: nearPlane})
			if points = s.clipped; len(points) < 3 {
				return
			}
			break
		}
	}
	r, g, b := c.R*c.A, c.G*c.A, c.B*c.A
	toR, toG, toB := s.Light.Haze.R*c.A-r, s.Light.Haze.G*c.A-g, s.Light.Haze.B*c.A-b
	vertices := s.out.Fan(len(points))
	for i := range vertices {
		p, v := &points[i], &vertices[i]
		t := float32(math.Sqrt(float64(p.X*p.X+p.Y*p.Y+p.Z*p.Z))) * haze
		if t > 1 {
			t = 1
		}
		t *= 0.55 + 0.45*t
		nearness := 1 / p.X
		v.DstX, v.DstY = s.centreX+p.Y*nearness*s.focalX, s.centreY+p.Z*nearness*s.focalY
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = r+toR*t, g+toG*t, b+toB*t, c.A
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
