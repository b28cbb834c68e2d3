package vehicle

import (
	"sync"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

// Items holds the models of what lies on a kart track. A box's faces take BodySlot and AccentSlot.
type Items struct {
	// Hazard stands on its origin; the others are centred on it.
	Coin, Box, Hazard, Homing, Wheel, Star *mesh.Mesh
}

// ItemModels returns the items, which are built on first use.
var ItemModels = sync.OnceValue(func() *Items {
	b := mesh.New()
	return &Items{Coin: coin(b), Box: box(b), Hazard: cone(b), Homing: rocket(b), Wheel: wheel(b, 0.6, 0.5), Star: star(b)}
})

func coin(b *mesh.Builder) *mesh.Mesh {
	axis := v(0.06, 0, 0)
	b.Glow(geom.RGB(0xe08a10)).Cone(axis.Scale(-1), axis, 0.45, 0.45, 10)
	mesh.Sides(func(side float32) {
		b.Glow(geom.Gold).Decal(mesh.Circle(axis.Scale(side), axis, 0.45, 10)...)
		b.Glow(geom.RGB(0xf4a818)).Decal(mesh.Circle(axis.Scale(side), axis, 0.33, 10)...)
		b.Glow(geom.RGB(0xfff4b0)).Decal(mesh.Rectangle(axis.Scale(side), v(0, 0.06, 0), up(0.2))...)
	})
	return b.Layers()
}

func box(b *mesh.Builder) *mesh.Mesh {
	const half = 0.52
	axes := [...]geom.Vec{{X: 1}, {Y: 1}, {Z: 1}}
	for i, axis := range axes {
		mesh.Sides(func(side float32) {
			out, rise := axis.Scale(side), axes[[...]int{2, 2, 0}[i]]
			right, centre := rise.Cross(out), out.Scale(half)
			b.Glow(geom.White).Face(out, mesh.Rectangle(centre, right.Scale(half), rise.Scale(half))...)
			b.Paint(mesh.Paint{Colour: geom.White.Shade(1 - 0.08*float32(i)), Slot: BodySlot + mesh.Slot(i%2), Finish: mesh.Glow})
			b.Decal(mesh.Rectangle(centre, right.Scale(half*0.86), rise.Scale(half*0.86))...)
			if i < 2 {
				b.Glow(geom.White).Text(centre, right, rise.Scale(0.55), "?")
			}
		})
	}
	return b.Layers()
}

func cone(b *mesh.Builder) *mesh.Mesh {
	orange := geom.RGB(0xff6410).Shade(1.15)
	b.Colour(orange).Box(geom.Vec{}, 0.85, 0.85, 0.08)
	b.Lathe(up(0.08), up(0.95), 8, []mesh.Ring{ring(0, 0.35), ring(0.35, 0.25), ring(0.65, 0.165), ring(1, 0.06)},
		func(band, _ int) { b.Colour([...]geom.Colour{orange, geom.White}[band%2]) })
	return b.Mesh()
}

func rocket(b *mesh.Builder) *mesh.Mesh {
	b.Colour(geom.Slate).Lathe(v(-0.6, 0, 0), v(0.8, 0, 0), 8, []mesh.Ring{ring(0, 0.2), ring(0.3, 0.32), ring(0.62, 0.32), ring(0.85, 0.2), ring(1, 0)},
		func(band, _ int) {
			b.Colour([...]geom.Colour{geom.Red, geom.White, geom.Red, geom.Red}[band].Shade(1.1))
		})
	for _, out := range mesh.Circle(geom.Vec{}, v(1, 0, 0), 1, 4) {
		b.Glow(geom.Gold).Sheet(v(-0.15, 0, 0).Along(out, 0.3), v(-0.75, 0, 0).Along(out, 0.6), v(-0.55, 0, 0).Along(out, 0.22))
	}
	return b.Mesh()
}

func star(b *mesh.Builder) *mesh.Mesh {
	tip := func(i int) geom.Vec {
		angle, reach := float32(i)*geom.Turn/10, [...]float32{1, 0.45}[i%2]
		return v(0, reach*geom.Sin(angle), reach*geom.Cos(angle))
	}
	for i := range 10 {
		b.Glow(geom.Gold.Mix(geom.White, 0.4*float32(i%2))).Sheet(geom.Vec{}, tip(i), tip(i+1))
	}
	return b.Layers()
}
