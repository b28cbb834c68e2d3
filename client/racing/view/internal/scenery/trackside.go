package scenery

import (
	"strconv"

	"github.com/retick/retick/client/racing/view/internal/font"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

type sponsor struct {
	name        string
	paper, text geom.Colour
}

var sponsors = [...]sponsor{
	{"RETICK", geom.Ink, geom.Gold}, {"FIZZLO", geom.Red, geom.White}, {"TIKTYRE", geom.Gold, geom.Ink},
	{"HALVOLT", geom.Blue, geom.White}, {"LIMELY", geom.RGB(0x18b060), geom.White}, {"WHEEZ", geom.White, geom.RGB(0xe82878)},
}

// Sponsors is how many different boards there are.
const Sponsors = len(sponsors)

// Board adds a sponsor's board that reads from both sides, standing on base.
func Board(b *mesh.Builder, base geom.Vec, length, height float32, variant int, lettered bool) {
	const thickness = 0.24
	s := sponsors[variant%Sponsors]
	b.Colour(s.paper).Box(base, length, thickness, height)
	if !lettered {
		return
	}
	tall := min(height*0.52, length*0.8*font.Height/font.Width(s.name))
	mesh.Sides(func(side float32) {
		b.Glow(s.text.Shade(0.95)).Text(base.Add(v(0, side*thickness/2, height/2)), v(-side, 0, 0), up(tall), s.name)
	})
}

// Billboard is a sponsor's board on legs.
func Billboard(s Size, variant int) Model {
	return Both(func(b *mesh.Builder, fine bool) {
		legs := max(s.Height-s.Length*0.3, s.Height*0.35)
		mesh.Sides(func(side float32) { b.Colour(geom.Steel).Box(v(side*s.Length*0.36, 0, -0.5), 0.2, 0.2, legs+0.5) })
		Board(b, up(legs), s.Length, s.Height-legs, variant, fine)
	})
}

// Chevron is a sign that points along its length, towards a side: 1 or -1.
func Chevron(side float32, paper geom.Colour) Model {
	return Single(func(b *mesh.Builder) {
		b.Colour(geom.Steel).Box(up(-0.3), 0.14, 0.14, 1.6)
		b.Colour(paper).Box(up(1.3), 1.6, 0.14, 1.5)
		mesh.Sides(func(arm float32) {
			b.Glow(geom.White).Decal(v(0.05*side, 0.07, 2.05), v(0.55*side, 0.07, 2.05), v(0, 0.07, 2.05+0.58*arm), v(-0.5*side, 0.07, 2.05+0.58*arm))
		})
	})
}

// Marker is a board that gives the metres to a corner.
func Marker(metres int) Model {
	return Single(func(b *mesh.Builder) {
		b.Colour(geom.Steel).Box(up(-0.3), 0.16, 0.16, 1.8)
		b.Glow(geom.RGB(0xf8f8f8)).Box(up(1.5), 3, 0.16, 1.7)
		b.Glow(geom.Ink).Text(v(0, 0.08, 2.35), v(-1, 0, 0), up(0.9), strconv.Itoa(metres))
	})
}

// Floodlight is a mast with a bank of lamps.
func Floodlight(height float32) Model {
	return Single(func(b *mesh.Builder) {
		b.Colour(geom.Steel).Cone(up(-0.5), up(height*0.86), 0.3, 0.18, 4)
		b.Colour(geom.Slate).Box(up(height*0.86), height*0.24, 0.4, height*0.14)
		for i := range 6 {
			at := v(height*0.075*float32(i%3-1), 0.2, height*(0.897+0.066*float32(i/3)))
			b.Glow(geom.RGB(0xfffad8)).Decal(mesh.Circle(at, v(0, 1, 0), height*0.03, 6)...)
		}
	})
}

// Lamp is a street lamp.
func Lamp() Model {
	return Single(func(b *mesh.Builder) {
		b.Hex(0x2c3a52).Cone(up(-0.3), up(4.6), 0.13, 0.08, 4)
		b.Glow(geom.RGB(0xfff2b8)).Taper(up(4.6), 0.3, 0.3, 0.55, 0.52, 0.52)
		b.Hex(0x2c3a52).Taper(up(5.15), 0.7, 0.7, 0.3, 0, 0)
	})
}

// Banner is a tall flag on a pole.
func Banner(cloth geom.Colour) Model {
	return Single(func(b *mesh.Builder) {
		b.Colour(geom.White).Cone(up(-0.3), up(6), 0.08, 0.06, 3)
		b.Glow(cloth.Shade(0.95)).Sheet(v(0.06, 0, 2.9), v(1.05, 0, 3.3), v(1.15, 0, 5.5), v(0.06, 0, 6))
		b.Glow(geom.RGB(0xf4f4f4)).Sheet(v(0.06, 0, 2.1), v(1, 0, 2.7), v(1.05, 0, 3.3), v(0.06, 0, 2.9))
	})
}

// Windsock is striped orange and white.
func Windsock() Model {
	return Single(func(b *mesh.Builder) {
		b.Colour(geom.White).Cone(up(-0.3), up(6), 0.1, 0.08, 4)
		rings := []mesh.Ring{{Radius: 0.55}, {Along: 0.33, Radius: 0.45}, {Along: 0.66, Radius: 0.35}, {Along: 1, Radius: 0.25}}
		b.Lathe(v(0.1, 0, 5.6), v(3, 0, 5.1), 5, rings, func(band, _ int) { b.Colour([...]geom.Colour{geom.Orange, geom.White}[band%2]) })
	})
}

// Balloons is a bunch of party balloons.
func Balloons(variant int) Model {
	return Single(func(b *mesh.Builder) {
		for i := range 3 {
			at := geom.Heading(float32(i) * 2.1).Scale(0.75).Add(up(3.6 + 0.6*float32(i)))
			b.Colour(geom.White).Sheet(zero, at, at.Add(v(0.04, 0.04, 0)))
			b.Colour(Bright(variant+2*i)).Ball(at, 0.6, 1.35, 5)
		}
	})
}

// TyreStack is a pile of tyres of radius one.
func TyreStack() Model {
	return Single(func(b *mesh.Builder) {
		rings := []mesh.Ring{{Radius: 0.85}, {Along: 0.25, Radius: 1}, {Along: 0.75, Radius: 1}, {Along: 1, Radius: 0.85}}
		for i, c := range []geom.Colour{geom.Red, geom.White, geom.Red} {
			b.Colour(c).Lathe(up(0.5*float32(i)), up(0.5*float32(i+1)), 9, rings, nil)
		}
		b.Colour(geom.Ink).Decal(mesh.Circle(up(1.5), up(1), 0.5, 9)...)
	})
}

// The slots of a person and a marshal's post: what is worn, the flag that is waved, and the light that goes with it.
const (
	Overalls mesh.Slot = 1 + iota
	Cloth
	Signal
)

// SignalHeight is that of the middle of a marshal's light board.
const SignalHeight = 3.6

// SignalBoard is the light board of a marshal's post, which faces +X. It may have some words on it.
func SignalBoard(words string) *mesh.Mesh {
	b, middle := mesh.New(), v(0.15, 0, SignalHeight)
	b.Colour(geom.Steel).Box(zero, 0.2, 0.2, SignalHeight-1.1)
	b.Colour(geom.Ink).Box(up(SignalHeight-1.1), 0.3, 2.9, 2.2)
	b.Paint(mesh.Paint{Colour: geom.White, Slot: Signal, Finish: mesh.Glow}).Decal(mesh.Rectangle(middle, v(0, 1.28, 0), up(0.93))...)
	b.Glow(geom.Ink).Text(middle, v(0, 1, 0), up(1.05), words)
	return b.Layers()
}

// Shards is what a car leaves on the road: a piece of wing and some splinters.
func Shards() *mesh.Mesh {
	b, dice := mesh.New(), geom.Dice(3)
	for i := range 7 {
		at := dice.Scatter(0.75).Level()
		b.Colour([...]geom.Colour{geom.Ink, geom.White, geom.Orange}[i%3]).Sheet(at, at.Add(dice.Scatter(0.5).Level()), at.Add(v(0.1, 0.1, dice.Between(0.15, 0.35))))
	}
	b.Colour(geom.White).Extrude(v(0.4, 0.1, 0), v(0, -0.55, 0), v(0, 0.5, 0.3), v(0, 0.5, 0))
	b.Colour(geom.Red).Box(v(0.2, 0.58, 0), 0.55, 0.06, 0.45)
	return b.Mesh()
}

// Person is a mechanic or marshal who faces +X. With a flag, both arms are up.
func Person(flag bool) Model {
	return Single(func(b *mesh.Builder) {
		mesh.Sides(func(side float32) {
			b.Slot(Overalls, 0.7).Box(v(0, side*0.13, 0), 0.2, 0.2, 0.62)
			hand := v(0.35, side*0.3, 0.8)
			if flag {
				hand = v(0.1, side*0.45, 1.75)
			}
			b.Slot(Overalls, 1).Beam(v(0, side*0.33, 1.15), hand, 0.15)
		})
		b.Taper(up(0.62), 0.3, 0.46, 0.62, 0.32, 0.54)
		b.Colour(geom.White).Ball(up(1.47), 0.25, 0.46, 6)
		b.Colour(geom.Ink).Box(v(0.2, 0, 1.42), 0.08, 0.26, 0.13)
		if flag {
			b.Paint(mesh.Paint{Colour: geom.White, Slot: Cloth, Finish: mesh.Glow}).Sheet(v(0.1, 0.45, 1.75), v(0.1, 0.45, 2.6), v(0.1, 1.6, 2.5), v(0.1, 1.5, 1.7))
		}
	})
}
