package vehicle

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

var (
	v      = geom.V
	up     = geom.Up
	carbon = geom.RGB(0x363a4c)
)

// Rubber is the colour of a tyre.
var Rubber = geom.RGB(0x2c2e3a)

func rib(x, halfWidth, bottom, top float32) mesh.Rib {
	return mesh.Rib{X: x, HalfWidth: halfWidth, Bottom: bottom, Top: top}
}

func ring(along, radius float32) mesh.Ring { return mesh.Ring{Along: along, Radius: radius} }

// axle gives a pair of wheels.
func axle(x, y, radius, width float32) []Wheel {
	return []Wheel{{Hub: v(x, y, radius), Radius: radius, Width: width}, {Hub: v(x, -y, radius), Radius: radius, Width: width}}
}

// assemble finishes a shape from its bodywork, which is added once in fine detail and once roughly.
// The head and the steering wheel have the radii given.
func (s Shape) assemble(head, helm float32, bodywork func(b *mesh.Builder, fine bool)) *Shape {
	b := mesh.New()
	for i := range s.Wheels {
		s.Wheels[i].mesh = wheel(b, s.Wheels[i].Radius, s.Wheels[i].Width)
	}
	s.head, s.hands = helmet(b, head), steeringWheel(b, helm)

	bodywork(b, true)
	for i, w := range s.Wheels {
		b.Socket(wheelPart+i, w.Hub, v(w.Radius, w.Width/2, w.Radius))
	}
	b.Socket(headPart, s.neck.Add(up(head*1.05)), v(head, head, head))
	b.Socket(helmPart, s.helm, v(helm*0.4, helm, helm*0.8))
	s.Near = b.Mesh()

	bodywork(b, false)
	for _, w := range s.Wheels {
		b.Colour(Rubber).Cone(w.Hub.Sub(v(0, w.Width/2, 0)), w.Hub.Add(v(0, w.Width/2, 0)), w.Radius*1.1, w.Radius*1.1, 6)
	}
	b.Slot(HelmetSlot, 1).Lathe(s.neck, s.neck.Add(up(head*2)), 5, []mesh.Ring{ring(0, head*0.7), ring(0.55, head*1.15), ring(1, head*0.5)}, nil)
	s.Far = b.Mesh()
	s.Distant = s.blocks(b, head)
	return &s
}

// blocks is a box for the body, one for the head and one for each wheel. That is no likeness of a tall vehicle.
func (s *Shape) blocks(b *mesh.Builder, head float32) *mesh.Mesh {
	const tall = 2
	if s.Height > tall {
		return s.Far
	}
	rear := s.Wheels[0]
	b.Slot(BodySlot, 1).Box(up(rear.Radius/2), s.Length*0.9, 2*rear.Hub.Y-rear.Width, s.neck.Z-rear.Radius/2)
	b.Box(s.neck, head*1.8, head*1.8, head*2)
	for _, w := range s.Wheels {
		b.Colour(Rubber).Box(w.Hub.Level(), 1.8*w.Radius, w.Width, 2*w.Radius)
	}
	return b.Mesh()
}

func wheel(b *mesh.Builder, radius, width float32) *mesh.Mesh {
	const sides = 10
	axis, r := v(0, width/2, 0), radius*1.04
	b.Colour(Rubber).Lathe(axis.Scale(-1), axis, sides, []mesh.Ring{ring(0, r*0.82), ring(0.11, r), ring(0.89, r), ring(1, r*0.82)},
		func(band, side int) {
			if b.Colour(Rubber.Shade(1 + 0.22*float32(side%2))); band != 1 {
				b.Slot(BandSlot, 1)
			}
		})
	mesh.Sides(func(side float32) {
		face := axis.Scale(side)
		b.Slot(RimSlot, 1).Decal(mesh.Circle(face, axis, r*0.56, sides)...)
		b.Colour(geom.White).Decal(mesh.Rectangle(face, v(r*0.5, 0, 0), up(r*0.12))...)
		b.Colour(carbon).Decal(mesh.Circle(face, axis, r*0.22, 5)...)
	})
	return b.Layers()
}

// helmet sits on its origin. Its axis runs from ear to ear, so that its bands make a stripe over the crown.
func helmet(b *mesh.Builder, r float32) *mesh.Mesh {
	rings := []mesh.Ring{ring(0, r*0.45), ring(0.14, r*0.84), ring(0.38, r*1.04), ring(0.62, r*1.04), ring(0.86, r*0.84), ring(1, r*0.45)}
	b.Colour(geom.White).Lathe(v(0, -r, r), v(0, r, r), 9, rings, func(band, side int) {
		switch {
		case band >= 1 && band <= 3 && (side == 4 || side == 3):
			b.Glow(geom.RGB(0x1c3c6c).Shade(1 + 0.9*float32(4-side)))
		case band == 2:
			b.Slot(AccentSlot, 1)
		default:
			b.Slot(HelmetSlot, 1.05)
		}
	})
	return b.Layers()
}

// steeringWheel turns about X, and has the driver's gloves on it.
func steeringWheel(b *mesh.Builder, r float32) *mesh.Mesh {
	const sides = 12
	axis := v(1, 0, 0)
	inner, outer := mesh.Circle(geom.Vec{}, axis, r*0.72, sides), mesh.Circle(geom.Vec{}, axis, r*0.92, sides)
	b.Colour(geom.Slate).Sheet(mesh.Rectangle(geom.Vec{}, v(0, r*0.75, 0), up(r*0.12))...)
	b.Slot(BodySlot, 1).Sheet(mesh.Circle(geom.Vec{}, axis, r*0.26, 6)...)
	for i := range sides {
		if b.Colour(Rubber); i == 2 {
			b.Colour(geom.Gold)
		}
		next := (i + 1) % sides
		b.Sheet(inner[i], outer[i], outer[next], inner[next])
	}
	mesh.Sides(func(side float32) { b.Colour(geom.White).Ball(v(0, side*r*0.8, 0), r*0.22, r*0.5, 5) })
	return b.Layers()
}

// pattern paints a livery on a flat panel of the latest solid, given by the middles of its back and front edges and their half widths.
func pattern(b *mesh.Builder, back, front geom.Vec, backHalf, frontHalf float32) {
	at := func(row, column int) geom.Vec {
		t := float32(row) / 3
		return back.Lerp(front, t).Add(v(0, geom.Lerp(backHalf, frontHalf, t)*(float32(column)/2.5-1), 0))
	}
	for row := range 3 {
		for column := range 5 {
			b.Slot(patternSlot+mesh.Slot(3*row+max(column-2, 2-column)), 1)
			b.Decal(at(row, column), at(row, column+1), at(row+1, column+1), at(row+1, column))
		}
	}
}

// driver adds a body and arms, from the seat to the steering wheel.
func (s *Shape) driver(b *mesh.Builder, seat, shoulders float32, fine bool) {
	b.Hex(0xf0f0f4).Taper(v(s.neck.X, 0, seat), shoulders, shoulders*1.5, s.neck.Z-seat, shoulders*0.9, shoulders*1.9)
	if fine {
		mesh.Sides(func(side float32) {
			b.Slot(BodySlot, 1).Beam(s.neck.Add(v(0, side*shoulders, -0.1)), s.helm.Add(v(-0.12, side*shoulders*0.6, -0.06)), 0.11)
		})
	}
}

// lamp adds a brake lamp to the back of the latest solid.
func lamp(b *mesh.Builder, centre geom.Vec, halfWidth, halfHeight float32) {
	b.Paint(mesh.Paint{Colour: geom.White, Slot: LampSlot, Finish: mesh.Glow})
	b.Decal(mesh.Rectangle(centre, v(0, halfWidth, 0), up(halfHeight))...)
}

// pipes adds a pair of exhausts.
func (s *Shape) pipes(b *mesh.Builder, length, radius float32) {
	mesh.Sides(func(side float32) {
		end := v(s.Exhaust.X, side*s.Exhaust.Y, s.Exhaust.Z)
		b.Hex(0xaab2c6).Cone(end.Add(v(length, 0, 0)), end, radius*0.7, radius, 6)
		b.Glow(geom.Ink).Decal(mesh.Circle(end, v(-1, 0, 0), radius*0.76, 6)...)
	})
}
