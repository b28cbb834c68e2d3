package render

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

// This is the hottest code in the game. In WebAssembly a call or a taken branch costs as much as a
// dozen multiplications, so all that runs for each face is small enough to inline, and has no loop.

// maxCorners is more than any sprite or backdrop has.
const maxCorners = 48

// space holds the eye and the lights as a model sees them, so that its faces need no turning to be culled and lit.
type space struct {
	eye, sun, sky geom.Vec
	scale         float32
	// A point's pixel is the parts of its offset from the eye along across and down, over that along depth.
	across, down, depth geom.Vec
}

var (
	unmoved   = geom.At(geom.Vec{})
	noPalette mesh.Palette
)

func (s *Scene) enter(sp *space, f *geom.Frame) {
	sp.scale = f.Up.Len()
	shrink, offset := 1/sp.scale, f.Origin.Sub(s.Origin)
	sp.eye = f.Resolve(offset).Scale(-shrink * shrink)
	sp.sun, sp.sky = f.Resolve(s.Light.Sun).Scale(shrink), geom.V(f.Forward.Z, f.Left.Z, f.Up.Z).Scale(shrink/2)
	sp.depth = f.Resolve(s.Forward)
	sp.across = sp.depth.Scale(s.centreX).Along(f.Resolve(s.Left), s.focalX)
	sp.down = sp.depth.Scale(s.centreY).Along(f.Resolve(s.Up), s.focalY)
}

// finish is what a [mesh.Finish] means in this weather. Haze is how much of the way to unseen each metre goes.
type finish struct{ lit, glow, haze float32 }

// finishes is a power of two, so that looking one up needs no check.
const finishes = 4

// tint is a face's colour, multiplied by its opacity, and the way from there to the haze's.
type tint struct{ r, g, b, a, toR, toG, toB float32 }

func (t *tint) set(c, haze *geom.Colour) {
	a := c.A
	t.r, t.g, t.b, t.a = c.R*a, c.G*a, c.B*a, a
	t.toR, t.toG, t.toB = haze.R*a-t.r, haze.G*a-t.g, haze.B*a-t.b
}

func (t *tint) corner(v *ebiten.Vertex, x, y, hidden float32) {
	v.DstX, v.DstY = x, y
	v.ColorR, v.ColorG, v.ColorB, v.ColorA = t.r+t.toR*hidden, t.g+t.toG*hidden, t.b+t.toB*hidden, t.a
}

// hidden is how much the haze hides at a share of its reach.
func hidden(share float32) float32 {
	share = 1 - geom.Positive(1-share)
	return share * (0.55 + 0.45*share)
}

// pixels is a picture's rectangle, in sixteenths of a pixel.
type pixels struct{ left, top, right, bottom int }

func pixelsOf(r image.Rectangle) pixels {
	return pixels{16 * r.Min.X, 16 * r.Min.Y, 16 * r.Max.X, 16 * r.Max.Y}
}

// extent gives the least and the greatest of four coordinates, in sixteenths of a pixel.
func extent(a, b, c, d float32) (lo, hi int) {
	i, j, k, l := int(16*a), int(16*b), int(16*c), int(16*d)
	return min(i, j, k, l), max(i, j, k, l)
}

// crossed is how many middles of pixels lie in an extent and between two limits, or else not above zero.
// It widens the extent a little, because a graphics card rounds corners to as little as a sixteenth.
func crossed(lo, hi, from, to int) int { return (min(hi, to)+9)>>4 - (max(lo, from)+6)>>4 }

// paintMesh adds the faces that colour a pixel. It keeps its list of them above a height in the stack.
func (s *Scene) paintMesh(m *Model, shape *mesh.Mesh, f *geom.Frame, stacked int) {
	sp := &s.world
	var own space
	var fill geom.Vec
	if f.Up != (geom.Vec{}) {
		sp = &own
		s.enter(sp, f)
		if m.Fill > 0 {
			fill = sp.eye.Unit().Scale(m.Fill)
		}
	}
	if need := stacked + len(shape.Faces); need > len(s.listed) {
		s.listed = make([]int32, 2*need+4096)
	}
	list := s.listed[stacked:]
	list = list[:shape.BackToFront(list, &sp.eye)]
	s.Work += len(list)

	light, out, palette, faces := &s.Light, s.out, m.Palette, shape.Faces
	if palette == nil {
		palette = &noPalette
	}
	for _, index := range list {
		face := &faces[index]
		if face.Socket != 0 {
			if part := &m.Parts[face.Socket-1]; part.Mesh != nil {
				s.paintMesh(m, part.Mesh, &part.Frame, stacked+len(list))
			}
			continue
		}
		// Nearly every face has three or four corners. A triangle's last is taken twice.
		corners, three := len(face.Points), (*[3]geom.Vec)(face.Points)
		p0, p1, p2, p3 := three[0].Sub(sp.eye), three[1].Sub(sp.eye), three[2].Sub(sp.eye), face.Points[corners-1].Sub(sp.eye)
		d0, d1, d2, d3 := sp.depth.Dot(p0), sp.depth.Dot(p1), sp.depth.Dot(p2), sp.depth.Dot(p3)
		awkward := geom.Count(corners > 4) | geom.Count(d0 < nearPlane) | geom.Count(d1 < nearPlane) | geom.Count(d2 < nearPlane) | geom.Count(d3 < nearPlane)
		d0, d1, d2, d3 = 1/d0, 1/d1, 1/d2, 1/d3
		x0, x1, x2, x3 := sp.across.Dot(p0)*d0, sp.across.Dot(p1)*d1, sp.across.Dot(p2)*d2, sp.across.Dot(p3)*d3
		y0, y1, y2, y3 := sp.down.Dot(p0)*d0, sp.down.Dot(p1)*d1, sp.down.Dot(p2)*d2, sp.down.Dot(p3)*d3
		left, right := extent(x0, x1, x2, x3)
		top, bottom := extent(y0, y1, y2, y3)
		columns, rows := crossed(left, right, s.pixels.left, s.pixels.right), crossed(top, bottom, s.pixels.top, s.pixels.bottom)
		if max(min(columns, rows), awkward) == 0 {
			continue
		}

		paint := geom.White.Mix(palette[face.Slot%mesh.Slots], float32(min(face.Slot, 1)))
		finish, open := &s.finishes[face.Finish%finishes], 0.5+face.Normal.Dot(sp.sky)
		direct := geom.Positive(face.Normal.Dot(sp.sun)) * (0.4 + 0.6*open) // walls that face a low sun would burn out
		lit := finish.lit * (1 - m.Gloom + (1-direct)*face.Normal.Dot(fill))
		c := geom.Colour{
			R: face.Colour.R * paint.R * (finish.glow + lit*(light.Below.R+(light.Above.R-light.Below.R)*open+light.Direct.R*direct)),
			G: face.Colour.G * paint.G * (finish.glow + lit*(light.Below.G+(light.Above.G-light.Below.G)*open+light.Direct.G*direct)),
			B: face.Colour.B * paint.B * (finish.glow + lit*(light.Below.B+(light.Above.B-light.Below.B)*open+light.Direct.B*direct)),
			A: face.Colour.A * paint.A * (1 - m.Clear),
		}
		var t tint
		t.set(&c, &light.Haze)
		haze := finish.haze * (1 - m.Looming) * sp.scale
		if awkward != 0 {
			s.fill(sp, face.Points, &t, haze)
			continue
		}

		if len(out.Vertices)+4 > cap(out.Vertices) {
			out.grow(4)
		}
		first, at := len(out.Vertices), len(out.Indices)
		v, fan, hub := (*[4]ebiten.Vertex)(out.Vertices[first:first+4]), (*[6]uint32)(out.Indices[at:at+6]), uint32(first)
		t.corner(&v[0], x0, y0, hidden(p0.Len()*haze))
		t.corner(&v[1], x1, y1, hidden(p1.Len()*haze))
		t.corner(&v[2], x2, y2, hidden(p2.Len()*haze))
		t.corner(&v[3], x3, y3, hidden(p3.Len()*haze))
		fan[0], fan[1], fan[2], fan[3], fan[4], fan[5] = hub, hub+1, hub+2, hub, hub+2, hub+3
		out.Vertices = out.Vertices[:first+corners]
		out.Indices = out.Indices[:at+3*(corners-2)]
	}
}

// fill adds the part of any polygon that is in front of the eye.
func (s *Scene) fill(sp *space, points []geom.Vec, t *tint, haze float32) {
	behind := 0
	for i := range points {
		behind += geom.Count(sp.depth.Dot(points[i].Sub(sp.eye)) < nearPlane)
	}
	if behind > 0 {
		s.clipped = mesh.Clip(s.clipped[:0], points, mesh.Plane{Normal: sp.depth, Offset: nearPlane + sp.depth.Dot(sp.eye)})
		if points = s.clipped; len(points) < 3 {
			return
		}
	}
	vertices := s.out.Fan(len(points))[:len(points)]
	for i := range points {
		p := points[i].Sub(sp.eye)
		depth := sp.depth.Dot(p)
		t.corner(&vertices[i], sp.across.Dot(p)/depth, sp.down.Dot(p)/depth, hidden(p.Len()*haze))
	}
}
