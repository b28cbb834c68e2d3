package vehicle

import (
	"slices"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

func kart() *Shape {
	s := Shape{
		Wheels: slices.Concat(axle(-0.6, 0.64, 0.31, 0.38), axle(0.66, 0.6, 0.24, 0.27)),
		Length: 2.3, Width: 1.7, Height: 1.5,
		Eye: v(-0.34, 0, 1.14), Exhaust: v(-1.14, 0.24, 0.42), neck: v(-0.2, 0, 0.88), helm: v(0.28, 0, 0.74),
	}
	return s.assemble(0.29, 0.17, func(b *mesh.Builder, fine bool) {
		b.Slot(BodySlot, 1).Body(0, 0.3, rib(-0.55, 0.42, 0.12, 0.46), rib(0.4, 0.4, 0.12, 0.46))
		b.Body(0, 0.25, rib(0.4, 0.36, 0.12, 0.62), rib(1.04, 0.24, 0.12, 0.3))
		if fine {
			pattern(b, v(0.4, 0, 0.62), v(1.04, 0, 0.3), 0.27, 0.18)
		}
		s.driver(b, 0.46, 0.27, fine)
		b.Colour(geom.Slate).Box(v(-0.74, 0, 0.14), 0.38, 0.7, 0.46)
		lamp(b, v(-0.93, 0, 0.52), 0.11, 0.05)
		// The spoiler leans towards the camera, to show off the livery.
		b.Slot(BodySlot, 1).Extrude(v(0, 1.24, 0), v(-1.06, -0.62, 0.7), v(-0.78, -0.62, 0.82), v(-0.76, -0.62, 0.76), v(-1.04, -0.62, 0.65))
		if !fine {
			return
		}
		pattern(b, v(-1.06, 0, 0.7), v(-0.78, 0, 0.82), 0.62, 0.62)
		b.Colour(carbon).Box(v(-0.49, 0, 0.46), 0.1, 0.44, 0.34)
		b.Slot(BodySlot, 0.95).Box(v(-1, 0, 0.14), 0.12, 1.1, 0.14)
		b.Hex(0xf0f0f4).Body(0, 0.1, rib(0.98, 0.66, 0.1, 0.26), rib(1.2, 0.48, 0.1, 0.18))
		s.pipes(b, 0.21, 0.11)
		mesh.Sides(func(side float32) {
			b.Slot(BodySlot, 0.9).Body(side*0.57, 0.5, rib(-0.24, 0.16, 0.12, 0.42), rib(0.36, 0.14, 0.12, 0.3))
			b.Slot(BodySlot, 0.9).Box(v(-0.92, side*0.645, 0.64), 0.38, 0.05, 0.24)
			b.Colour(carbon).Box(v(-0.87, side*0.22, 0.6), 0.08, 0.05, 0.11)
		})
	})
}

func formula() *Shape {
	s := Shape{
		Wheels: slices.Concat(axle(-1.55, 0.8, 0.38, 0.46), axle(1.45, 0.8, 0.35, 0.36)),
		Length: 4.9, Width: 2.1, Height: 1.3, Grip: 45,
		Eye: v(-0.15, 0, 1.02), Exhaust: v(-2.05, 0, 0.52), neck: v(0.05, 0, 0.64), helm: v(0.52, 0, 0.7), flap: v(-2.2, 0, 1.08), nose: v(2.2, 0, 0.03),
	}
	flap := mesh.New()
	flap.Slot(AccentSlot, 1).Box(v(0.14, 0, -0.02), 0.28, 1.1, 0.03)
	s.flapper = flap.Layers()
	frontWing := func(b *mesh.Builder) {
		b.Slot(AccentSlot, 1).Body(0, 0.02, rib(-0.27, 0.93, 0, 0.1), rib(0.27, 0.85, 0, 0.03))
		mesh.Sides(func(side float32) { b.Slot(BodySlot, 1).Box(v(0, side*0.93, 0), 0.54, 0.05, 0.2) })
	}
	frontWing(flap)
	s.splitter = flap.Mesh()
	return s.assemble(0.18, 0.14, func(b *mesh.Builder, fine bool) {
		b.Slot(BodySlot, 1).Body(0, 0.35, rib(-0.2, 0.36, 0.1, 0.62), rib(0.65, 0.32, 0.1, 0.58))
		b.Colour(carbon).Decal(v(-0.2, -0.2, 0.62), v(-0.2, 0.2, 0.62), v(0.65, 0.18, 0.58), v(0.65, -0.18, 0.58))
		b.Slot(BodySlot, 1).Body(0, 0.3, rib(0.65, 0.32, 0.14, 0.68), rib(2.3, 0.11, 0.14, 0.26))
		if fine {
			pattern(b, v(0.65, 0, 0.68), v(2.3, 0, 0.26), 0.22, 0.077)
		}
		b.Slot(BodySlot, 1).Body(0, 0.75, rib(-1.9, 0.14, 0.2, 0.56), rib(-0.2, 0.32, 0.2, 1.14))
		mesh.Sides(func(side float32) {
			b.Slot(BodySlot, 0.9).Body(side*0.52, 0.55, rib(-1.1, 0.16, 0.1, 0.3), rib(0.35, 0.26, 0.1, 0.56))
			b.Slot(AccentSlot, 1).Box(v(-2, side*0.575, 0.78), 0.56, 0.04, 0.36)
		})
		b.Slot(BodySlot, 1).Extrude(v(0, 1.1, 0), v(-2.26, -0.55, 0.72), v(-1.85, -0.55, 0.86), v(-1.85, -0.55, 0.78))
		if !fine {
			b.Within(geom.At(s.nose), func() { frontWing(b) })
			return
		}
		pattern(b, v(-2.26, 0, 0.72), v(-1.85, 0, 0.86), 0.55, 0.55)
		b.Socket(nosePart, s.nose.Add(up(0.05)), v(0.27, 0.95, 0.05))
		b.Socket(flapPart, s.flap.Add(v(0.14, 0, -0.08)), v(0.14, 0.55, 0.12))
		b.Colour(carbon).Taper(v(-1.85, 0, 0.08), 0.5, 1, 0.24, 0.5, 0.7)
		lamp(b, v(-2.1, 0, 0.22), 0.1, 0.07)
		b.Slot(HelmetSlot, 1).Box(v(-0.36, 0, 1.08), 0.16, 0.3, 0.12)
		b.Colour(carbon).Box(v(-1.95, 0, 0.32), 0.14, 0.06, 0.44)
		s.pipes(b, 0.2, 0.07)
		mesh.Sides(func(side float32) {
			b.Colour(carbon).Beam(v(1.2, side*0.2, 0.42), v(1.45, side*0.6, 0.38), 0.05)
			b.Beam(v(-1.4, side*0.15, 0.45), v(-1.55, side*0.56, 0.4), 0.06)
			b.Slot(BodySlot, 1).Box(v(0.7, side*0.4, 0.64), 0.07, 0.18, 0.08)
		})
	})
}

func truck() *Shape {
	s := Shape{
		Wheels: slices.Concat(axle(-1.5, 0.92, 0.52, 0.62), axle(1.5, 1.02, 0.52, 0.42)),
		Length: 5.5, Width: 2.5, Height: 2.7, Grip: 9,
		Eye: v(0.32, 0, 2.14), Exhaust: v(-2.7, 0.4, 0.6), neck: v(0.6, 0, 1.72), helm: v(1.22, 0, 1.7),
	}
	return s.assemble(0.2, 0.24, func(b *mesh.Builder, fine bool) {
		b.Colour(carbon).Box(v(-0.1, 0, 0.4), 4.9, 1.1, 0.5)
		lamp(b, v(-2.55, 0, 0.8), 0.5, 0.06)
		b.Slot(BodySlot, 1).Body(0, 0.15, rib(0.2, 1.15, 1.06, 1.5), rib(1.5, 1.15, 1.06, 1.5))
		b.Body(0, 0.25, rib(1.5, 1, 1.06, 1.66), rib(2.7, 0.85, 1.06, 1.5))
		if fine {
			pattern(b, v(1.5, 0, 1.66), v(2.7, 0, 1.5), 0.75, 0.63)
		}
		b.Colour(geom.Steel).Box(v(2.45, 0, 0.25), 0.65, 2.2, 0.81)
		b.Slot(BodySlot, 1).Box(v(0.05, 0, 0.9), 0.3, 2.3, 1.5)
		if fine {
			pattern(b, v(-0.1, 0, 1.1), v(-0.1, 0, 2.3), 1.05, 1.05)
		}
		b.Slot(BodySlot, 1).Body(0, 0.2, rib(-0.1, 1.15, 2.4, 2.75), rib(1.5, 1.1, 2.4, 2.5))
		mesh.Sides(func(side float32) {
			b.Slot(AccentSlot, 1).Box(v(-1.5, side*0.92, 1.08), 1.3, 0.68, 0.1)
			b.Slot(BodySlot, 0.9).Box(v(0, side*0.88, 0.25), 1.7, 0.6, 0.65)
			b.Colour(carbon).Beam(v(1.48, side*1.08, 1.5), v(1.4, side*1.04, 2.4), 0.09)
			if fine {
				b.Hex(0xdce2ee).Cone(v(-0.3, side*1.05, 0.9), v(-0.3, side*1.05, 2.9), 0.11, 0.11, 6)
			}
		})
		if fine {
			s.driver(b, 1.5, 0.25, false)
			s.pipes(b, 0.15, 0.1)
		}
	})
}

func shifter() *Shape {
	s := Shape{
		Wheels: slices.Concat(axle(-0.62, 0.62, 0.19, 0.3), axle(0.62, 0.55, 0.17, 0.2)),
		Length: 2.2, Width: 1.6, Height: 1.2, Grip: 25,
		Eye: v(-0.45, 0, 0.98), Exhaust: v(-1, 0.3, 0.34), neck: v(-0.28, 0, 0.72), helm: v(0.2, 0, 0.6),
	}
	return s.assemble(0.19, 0.16, func(b *mesh.Builder, fine bool) {
		b.Colour(carbon).Box(up(0.06), 1.6, 0.8, 0.08)
		s.driver(b, 0.14, 0.24, fine)
		b.Slot(BodySlot, 1).Body(0, 0.2, rib(0.84, 0.62, 0.06, 0.28), rib(1.15, 0.42, 0.06, 0.14))
		b.Body(0, 0.1, rib(0.36, 0.15, 0.4, 0.58), rib(0.84, 0.22, 0.14, 0.28))
		b.Box(v(-0.92, 0, 0.08), 0.16, 1.45, 0.17)
		if !fine {
			return
		}
		pattern(b, v(-1, 0, 0.08), v(-1, 0, 0.25), 0.72, 0.72)
		b.Colour(carbon).Box(v(-0.52, 0, 0.14), 0.1, 0.44, 0.42)
		lamp(b, v(-0.57, 0, 0.45), 0.1, 0.05)
		b.Colour(geom.Steel).Box(v(-0.2, -0.36, 0.14), 0.3, 0.2, 0.34)
		s.pipes(b, 0.4, 0.08)
		mesh.Sides(func(side float32) {
			b.Slot(BodySlot, 0.9).Body(side*0.6, 0.5, rib(-0.38, 0.14, 0.06, 0.26), rib(0.38, 0.11, 0.06, 0.22))
			b.Slot(AccentSlot, 0.95).Beam(v(-0.15, side*0.12, 0.24), v(0.6, side*0.2, 0.22), 0.14)
		})
	})
}

func trike() *Shape {
	s := Shape{
		Wheels: append(axle(-0.85, 0.7, 0.3, 0.22), Wheel{Hub: v(1.25, 0, 0.28), Radius: 0.28, Width: 0.18}),
		Length: 3, Width: 1.7, Height: 1.9, Grip: 6,
		Eye: v(-0.25, 0, 1.5), Exhaust: v(-1.45, 0.35, 0.3), neck: v(0, 0, 1.14), helm: v(0.52, 0, 1.1),
	}
	return s.assemble(0.21, 0.2, func(b *mesh.Builder, fine bool) {
		b.Slot(BodySlot, 1).Body(0, 0.15, rib(-1.3, 0.56, 0.25, 0.95), rib(-0.4, 0.58, 0.25, 0.95))
		if fine {
			pattern(b, v(-1.3, 0, 0.45), v(-1.3, 0, 0.85), 0.52, 0.52)
		}
		lamp(b, v(-1.3, 0, 0.36), 0.22, 0.05)
		b.Slot(BodySlot, 0.9).Body(0, 0.1, rib(-0.4, 0.58, 0.25, 0.6), rib(0.7, 0.5, 0.25, 0.6))
		b.Slot(BodySlot, 1).Body(0, 0.4, rib(0.7, 0.5, 0.58, 1.1), rib(1.45, 0.16, 0.58, 0.72))
		b.Hex(0xf0f0f4).Body(0, 0.2, rib(-1.3, 0.6, 1.72, 1.84), rib(-0.4, 0.62, 1.72, 1.94), rib(0.85, 0.5, 1.72, 1.8))
		s.driver(b, 0.6, 0.25, fine)
		mesh.Sides(func(side float32) {
			b.Colour(carbon).Beam(v(-1.22, side*0.48, 0.95), v(-1.22, side*0.52, 1.72), 0.08)
			b.Beam(v(0.76, side*0.42, 0.9), v(0.76, side*0.46, 1.72), 0.05)
		})
		if fine {
			s.pipes(b, 0.15, 0.07)
		}
	})
}
