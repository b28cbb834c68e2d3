package scenery

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

// Gondolas is how many cars a Ferris wheel has.
const Gondolas = 12

// WheelRim is the turning part of a Ferris wheel, about its hub.
func WheelRim(radius float32) Model {
	b := mesh.New()
	at := func(i int, share float32) geom.Vec {
		angle := float32(i) * geom.Turn / (2 * Gondolas)
		return v(geom.Cos(angle), 0, geom.Sin(angle)).Scale(radius * share)
	}
	for i := 0; i < 2*Gondolas; i += 2 {
		b.Colour(geom.White).Beam(zero, at(i, 1), radius*0.018)
		b.Glow(geom.Cyan).Beam(at(i, 0.55), at(i+2, 0.55), radius*0.022)
	}
	for i := range 2 * Gondolas {
		b.Glow([...]geom.Colour{geom.RGB(0xff4f9a), geom.RGB(0xfff0b8)}[i%2]).Beam(at(i, 1), at(i+1, 1), radius*0.04)
	}
	b.Glow(geom.Gold).Cone(v(0, -0.6, 0), v(0, 0.6, 0), radius*0.13, radius*0.13, 8)
	m := b.Layers()
	return Model{Near: m, Far: m}
}

// WheelLegs holds up one end of a Ferris wheel's axle, which is at its origin.
func WheelLegs(height float32) Model {
	return Single(func(b *mesh.Builder) {
		b.Hex(0xf4f0ff)
		mesh.Sides(func(side float32) { b.Beam(zero, v(side*height*0.42, 0, -height-1), height*0.045) })
		b.Beam(v(-height*0.25, 0, -height*0.6), v(height*0.25, 0, -height*0.6), height*0.03)
	})
}

// Gondola hangs from its origin, and is one unit tall.
func Gondola(i int) Model {
	return Single(func(b *mesh.Builder) {
		b.Colour(Bright(i)).Cone(up(-0.28), zero, 0.5, 0.05, 6)
		b.Glow(geom.RGB(0xfff0b8)).Cone(up(-0.6), up(-0.28), 0.38, 0.38, 6)
		b.Colour(Bright(i)).Cone(up(-1), up(-0.6), 0.3, 0.46, 6)
	})
}

// Airship has its underside at the origin.
func Airship(s Size) Model {
	return Single(func(b *mesh.Builder) {
		radius, half := s.Height*0.43, s.Length/2
		axis := up(s.Height - radius)
		rings := []mesh.Ring{{}, {Along: 0.12, Radius: radius * 0.55}, {Along: 0.27, Radius: radius}, {Along: 0.8, Radius: radius}, {Along: 0.93, Radius: radius * 0.65}, {Along: 1}}
		b.Lathe(axis.Add(v(-half, 0, 0)), axis.Add(v(half, 0, 0)), 10, rings, func(band, side int) {
			b.Colour(geom.White)
			if band == 4 || band == 0 || side == 2 || side == 7 {
				b.Colour(geom.Red)
			}
		})
		mesh.Sides(func(side float32) {
			b.Glow(geom.Blue).Text(axis.Add(v(s.Length*0.035, side*radius*geom.Cos(geom.Turn/20), 0)), v(-side, 0, 0), up(min(radius*0.48, s.Length*0.08)), "RETICK")
		})
		for _, out := range []geom.Vec{{Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
			fin := func(x, reach float32) geom.Vec { return axis.Add(v(x*half, 0, 0)).Along(out, reach*radius) }
			b.Colour(geom.Blue).Sheet(fin(-0.55, 0.8), fin(-0.8, 1.25), fin(-0.97, 1.25), fin(-0.92, 0.15))
		}
		b.Colour(geom.Blue).Taper(zero, s.Length*0.13, radius*0.3, s.Height*0.17, s.Length*0.2, radius*0.4)
	})
}

// Balloon is a hot-air balloon 20 m tall.
func Balloon(variant int) Model {
	return Single(func(b *mesh.Builder) {
		rings := []mesh.Ring{{Radius: 1.3}, {Along: 0.42, Radius: 6.6}, {Along: 0.66, Radius: 7.2}, {Along: 0.88, Radius: 5.2}, {Along: 1, Radius: 1.6}}
		b.Lathe(up(3), up(20), 10, rings, func(_, side int) {
			b.Colour([...]geom.Colour{Bright(variant), Bright(variant+1).Mix(geom.White, 0.6)}[side%2])
		})
		b.Hex(bark).Taper(zero, 1.5, 1.5, 1.5, 1.9, 1.9)
	})
}

// ControlTower is a chequered tower under a glass cab.
func ControlTower(s Size) Model {
	return Single(func(b *mesh.Builder) {
		r, h := min(s.Length, s.Width)/2, s.Height
		b.Hex(0xf4f0e4).Box(up(-footing), s.Length, s.Width, h*0.16+footing)
		windows(b, s.Length, s.Width, h*0.16, geom.White, false)
		shaft := []mesh.Ring{{Radius: r * 0.6}, {Along: 0.25, Radius: r * 0.57}, {Along: 0.5, Radius: r * 0.54}, {Along: 0.75, Radius: r * 0.51}, {Along: 1, Radius: r * 0.48}}
		b.Lathe(up(h*0.16), up(h*0.64), 8, shaft, func(band, side int) { b.Colour([...]geom.Colour{geom.Red, geom.White}[(band+side)%2]) })
		b.Colour(geom.White).Cone(up(h*0.64), up(h*0.7), r*0.5, r*0.92, 8)
		b.Hex(0x2ab8e0).Cone(up(h*0.7), up(h*0.82), r*0.8, r, 8)
		b.Colour(geom.White).Cone(up(h*0.82), up(h*0.87), r*1.1, r*0.6, 8)
		b.Colour(geom.Red).Beam(up(h*0.87), up(h), 0.3)
	})
}

// Jet is an aeroplane on its wheels.
func Jet(s Size, variant int) Model {
	half, r, trim := s.Length/2, s.Length*0.065, Bright(variant*2)
	axis := up(r * 1.7)
	jet := Single(func(b *mesh.Builder) {
		rings := []mesh.Ring{{Radius: r * 0.3}, {Along: 0.25, Radius: r}, {Along: 0.8, Radius: r}, {Along: 0.9, Radius: r * 0.75}, {Along: 1, Radius: r * 0.1}}
		b.Lathe(axis.Add(v(-half, 0, 0)), axis.Add(v(half, 0, 0)), 8, rings, func(band, side int) {
			switch {
			case band == 2 && side < 3:
				b.Colour(glass)
			case side == 3 || side == 7:
				b.Colour(trim)
			default:
				b.Colour(geom.White)
			}
		})
		mesh.Sides(func(side float32) {
			tip := side * s.Width / 2
			b.Hex(0xe4e8f0).Extrude(up(r*0.2), v(half*0.3, 0, r*1.2), v(-half*0.25, tip, r*1.2), v(-half*0.4, tip, r*1.2), v(-half*0.2, 0, r*1.2))
			b.Colour(trim).Sheet(v(-half*0.68, 0, axis.Z), v(-half*0.92, tip*0.4, axis.Z), v(-half, tip*0.4, axis.Z), v(-half*0.95, 0, axis.Z))
			b.Colour(trim).Cone(v(-half*0.05, tip*0.36, r*0.7), v(half*0.22, tip*0.36, r*0.7), r*0.36, r*0.5, 6)
			b.Colour(geom.Ink).Box(v(-half*0.1, side*r, 0), r*0.6, r*0.3, r*1.2)
		})
		b.Box(v(half*0.65, 0, 0), r*0.4, r*0.25, r*0.8)
		b.Colour(trim).Extrude(v(0, 0.2, 0), v(-half*0.55, -0.1, axis.Z), v(-half*0.88, -0.1, s.Height), v(-half*1.03, -0.1, s.Height), v(-half*0.93, -0.1, axis.Z))
	})
	b := mesh.New()
	b.Hex(0xe4e8f0).Sheet(v(half*0.3, 0, r*1.2), v(-half*0.4, s.Width/2, r*1.5), v(-half*0.4, -s.Width/2, r*1.5))
	b.Colour(trim).Sheet(v(-half*0.55, 0, axis.Z), v(-half*0.88, 0, s.Height), v(-half*1.03, 0, s.Height), v(-half*0.93, 0, axis.Z))
	b.Colour(geom.White).Lathe(axis.Add(v(-half, 0, 0)), axis.Add(v(half, 0, 0)), 4, []mesh.Ring{{Radius: r * 0.8}, {Along: 0.82, Radius: r * 1.3}, {Along: 1}}, nil)
	jet.Distant = b.Layers()
	return jet
}

// Yacht floats with its waterline at the origin. Odd variants have sails.
func Yacht(s Size, variant int) Model {
	return Single(func(b *mesh.Builder) {
		half, beam, deck := s.Length/2, s.Width/2, s.Length*0.085
		plan := func(k, z float32) []geom.Vec {
			return []geom.Vec{v(-half*k, -beam*k*0.85, z), v(half*0.35*k, -beam*k, z), v(half*k, 0, z), v(half*0.35*k, beam*k, z), v(-half*k, beam*k*0.85, z)}
		}
		b.Hex([...]uint32{0xffffff, 0xffffff, 0x1c3c78}[variant%3]).Loft(plan(0.85, 0), plan(1, deck))
		b.Hex(0xe0b078).Decal(plan(0.9, deck)...)
		if variant%2 == 1 {
			top := v(half*0.15, 0, s.Length*1.15)
			b.Colour(geom.White).Sheet(top, v(half*0.15, 0, deck*1.6), v(-half*0.85, beam*0.5, deck*1.6))
			b.Colour(Bright(variant)).Sheet(top, v(half*0.95, 0, deck), v(half*0.22, beam*0.6, deck*1.4))
			return
		}
		for level := range 2 {
			k, z := 1-0.4*float32(level), deck*(1+0.95*float32(level))
			b.Colour(glass).Taper(v(-half*0.15, 0, z), half*1.1*k, beam*1.4*k, deck*0.65, half*0.9*k, beam*1.3*k)
			b.Colour(geom.White).Box(v(-half*0.24, 0, z+deck*0.65), half*1.15*k, beam*1.5*k, deck*0.3)
		}
		b.Beam(v(-half*0.3, 0, deck*2.9), v(-half*0.38, 0, deck*4), 0.25)
	})
}

// Casino is a palace with a dome, two turrets and its name in lights.
func Casino(s Size) Model {
	return Both(func(b *mesh.Builder, fine bool) {
		h, copper, cream := s.Height, geom.RGB(0x3cc0a4), geom.RGB(0xffecc4)
		length, width := s.Length*0.8, s.Width*0.8
		b.Colour(cream).Box(up(-footing), length, width, h*0.5+footing)
		windows(b, length, width, h*0.5, geom.White, fine)
		b.Colour(copper).Taper(up(h*0.5), length+0.8, width+0.8, h*0.1, length*0.85, width*0.7)
		r := min(width*0.36, h*0.26)
		b.Colour(cream).Cone(up(h*0.6), up(h*0.68), r, r, 8)
		b.Colour(geom.Gold).Lathe(up(h*0.68), up(h), 8, []mesh.Ring{{Radius: r * 1.05}, {Along: 0.4, Radius: r * 0.9}, {Along: 0.75, Radius: r * 0.5}, {Along: 1}}, nil)
		mesh.Sides(func(side float32) {
			at, turret := v(side*s.Length*0.43, s.Width*0.3, 0), s.Length*0.13
			b.Hex(0xffd8a8).Box(at.Add(up(-footing)), turret, turret, h*0.68+footing)
			b.Colour(copper).Taper(at.Add(up(h*0.68)), turret*1.15, turret*1.15, h*0.24, 0, 0)
		})
		sign := min(h*0.1, s.Length*0.065)
		b.Hex(0xb01848).Box(v(0, width/2+0.6, h*0.4), sign*8, 1.2, sign*2)
		b.Glow(geom.Gold).Text(v(0, width/2+1.2, h*0.4+sign), v(-1, 0, 0), up(sign), "CASINO")
	})
}

// Lighthouse is banded red and white.
func Lighthouse(s Size) Model {
	return Single(func(b *mesh.Builder) {
		r, h := min(s.Length, s.Width)/2, s.Height
		b.Colour(geom.Steel).Cone(up(-4), up(0.6), r*1.3, r*1.05, 8)
		var rings []mesh.Ring
		for i := range 6 {
			rings = append(rings, mesh.Ring{Along: float32(i) / 5, Radius: r * (0.8 - 0.06*float32(i))})
		}
		b.Lathe(up(0.6), up(h*0.76), 8, rings, func(band, _ int) { b.Colour([...]geom.Colour{geom.Red, geom.White}[band%2]) })
		b.Colour(geom.Slate).Cone(up(h*0.76), up(h*0.79), r*0.6, r*0.75, 8)
		b.Glow(geom.RGB(0xfff0a0)).Cone(up(h*0.79), up(h*0.89), r*0.4, r*0.4, 8)
		b.Colour(geom.Red).Cone(up(h*0.89), up(h), r*0.58, 0, 8)
	})
}

// Mast is a wind turbine's tower, whose hub is at a height.
func Mast(height float32) Model {
	return Single(func(b *mesh.Builder) {
		b.Colour(geom.White).Cone(up(-6), up(height), height*0.035, height*0.018, 6)
		b.Box(up(height*0.98), height*0.045, height*0.11, height*0.045)
	})
}

// Rotor is a wind turbine's blades, about their hub.
func Rotor(radius float32) Model {
	return Single(func(b *mesh.Builder) {
		for i := range 3 {
			b.Within(geom.At(zero).Pitched(float32(i)*geom.Turn/3).Scaled(radius), func() {
				b.Glow(geom.RGB(0xf4f8ff)).Sheet(zero, v(0.2, 0, 0.085), v(1, 0, 0), v(0.2, 0, -0.03))
			})
		}
	})
}
