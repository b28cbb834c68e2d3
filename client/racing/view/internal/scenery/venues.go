package scenery

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

// Tower is a city block by night, with a lit shop front, some lit floors and a neon cornice.
func Tower(s Size, variant int) Model {
	neon := [...]geom.Colour{geom.RGB(0xff48a8), geom.Cyan, geom.RGB(0xffa848), geom.Violet}[variant%4]
	lamp := [...]geom.Colour{geom.RGB(0xffd890), geom.RGB(0xa8dcff), geom.RGB(0xffe8c0)}[variant%3]
	// build cuts each wall into floors and columns, and lights about half of the rooms.
	build := func(s Size, floors, columns int) *mesh.Mesh {
		const shops = 4.5
		b, dice, storey := mesh.New(), geom.Dice(variant*1000), (s.Height-shops-1.2)/float32(floors)
		b.Hex([...]uint32{0x30385c, 0x443c5c, 0x28405c}[variant%3]).Box(up(-footing), s.Length, s.Width, s.Height+footing)
		walls(s.Length, s.Width, func(foot, right geom.Vec, span float32) {
			for room := range floors * columns {
				at := foot.Along(right, span*0.9*((float32(room%columns)+0.5)/float32(columns)-0.5)).Add(up(shops + storey*(float32(room/columns)+0.5)))
				if dice.Pick(2) == 0 || columns == 1 {
					b.Glow(lamp.Shade(dice.Between(0.6, 1))).Decal(mesh.Rectangle(at, right.Scale(span*0.36/float32(columns)), up(min(storey*0.27, 0.9)))...)
				}
			}
			b.Glow(neon).Decal(mesh.Rectangle(foot.Add(up(s.Height-0.4)), right.Scale(span/2), up(0.25))...)
			for pane := range columns - 1 {
				at := foot.Along(right, span*0.9*((float32(pane)+0.5)/float32(columns-1)-0.5)).Add(up(2))
				b.Glow(neon.Mix(lamp, 0.25*float32(1+pane%3)).Shade(0.8)).Decal(mesh.Rectangle(at, right.Scale(span*0.39/float32(columns-1)), up(1.1))...)
			}
		})
		return b.Layers()
	}
	floors := min(max(int(s.Height/4), 2), 9)
	return Model{Near: build(s, floors, 5), Far: build(s, floors, 2), Distant: build(s, (floors+1)/2, 1), Stump: build(Size{s.Length, s.Width, 8}, 1, 5)}
}

// StreetLight reaches out over the road.
func StreetLight(s Size, _ int) Model {
	b, head := mesh.New(), v(0, 4.2, s.Height)
	b.Colour(geom.Slate).Cone(up(-0.5), up(s.Height-0.6), 0.16, 0.11, 3)
	b.Cone(up(s.Height-0.6), head, 0.1, 0.08, 3)
	b.Glow(geom.RGB(0xfff4d0)).Box(head.Sub(up(0.2)), 0.6, 1.5, 0.3)
	m := b.Layers()
	return Model{Near: m, Far: m}
}

// FlowerBed is a bank of blooms in two ridges, high enough to be seen over a wall.
func FlowerBed(petals geom.Colour) Model {
	ridge := func(b *mesh.Builder, y, width, height float32) { b.Taper(v(0, y, -0.4), 11, width, height, 10, 0) }
	return Both(func(b *mesh.Builder, fine bool) {
		b.Colour(petals)
		if !fine {
			ridge(b, 0, 7, 2.3)
			return
		}
		ridge(b, -1.8, 3.6, 2.4)
		ridge(b.Colour(petals.Mix(geom.White, 0.25)), 1.8, 3.6, 1.9)
	})
}

// Windmill is a smock mill 24 m tall, with its sails to the road.
func Windmill(variant int) Model {
	return Single(func(b *mesh.Builder) {
		b.Hex([...]uint32{0x2c6448, 0x84442c}[variant%2]).Cone(up(-2), up(14), 4.6, 2.4, 6)
		b.Colour(geom.Slate).Cone(up(14), up(17), 2.9, 0.6, 6)
		for i := range 4 {
			b.Within(geom.At(v(0, 4.2, 14.5)).Pitched(0.5+0.4*float32(variant)+float32(i)*geom.Turn/4), func() {
				b.Glow(geom.RGB(0xf8f0e0)).Sheet(zero, v(10.5, 0, 0), v(10.5, 0, 2.4), v(2.2, 0, 2))
			})
		}
	})
}
