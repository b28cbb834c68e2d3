package vehicle

import (
	"sync"

	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

// Beacon is where the left one of the safety car's two roof lights is. It takes BodySlot, and the right one AccentSlot.
var Beacon = v(-0.35, 0.38, 1.52)

// SafetyCar returns the model of the safety car, a coupé, which is built on first use.
var SafetyCar = sync.OnceValue(func() *mesh.Mesh {
	b, silver := mesh.New(), geom.RGB(0xe4eaf4)
	b.Colour(silver).Body(0, 0.12, rib(-2.25, 0.92, 0.25, 0.95), rib(0.9, 0.95, 0.25, 0.92))
	b.Glow(geom.Gold).Decal(mesh.Rectangle(v(-2.25, 0, 0.48), v(0, 0.88, 0), up(0.18))...)
	b.Glow(geom.Ink).Text(v(-2.25, 0, 0.48), v(0, -1, 0), up(0.19), "SAFETY CAR")
	mesh.Sides(func(side float32) {
		b.Glow(geom.RGB(0xff3830)).Decal(mesh.Rectangle(v(-2.25, side*0.62, 0.76), v(0, 0.22, 0), up(0.05))...)
	})
	b.Colour(silver).Body(0, 0.25, rib(0.9, 0.95, 0.25, 0.92), rib(2.3, 0.8, 0.25, 0.62))
	b.Hex(0x203858).Taper(v(-0.35, 0, 0.92), 2.6, 1.6, 0.46, 1.2, 1.3)
	b.Colour(silver).Box(v(-0.35, 0, 1.38), 1.25, 1.34, 0.05)
	mesh.Sides(func(side float32) {
		b.Paint(mesh.Paint{Colour: geom.White, Slot: BodySlot + mesh.Slot(geom.Count(side < 0)), Finish: mesh.Glow})
		b.Box(v(Beacon.X, side*Beacon.Y, 1.43), 0.3, 0.62, 0.18)
		for _, x := range [...]float32{-1.35, 1.4} {
			b.Colour(Rubber).Cone(v(x, side*0.7, 0.36), v(x, side*1.02, 0.36), 0.38, 0.38, 8)
			b.Colour(geom.Steel).Decal(mesh.Circle(v(x, side*1.02, 0.36), v(0, 1, 0), 0.22, 8)...)
		}
	})
	return b.Mesh()
})
