// Package scenery models what stands beside a track. A model stands on its origin,
// its length runs along X, and the road is on its left, towards +Y.
package scenery

import (
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/mesh"
)

// Model is a mesh for close by, a cheaper one for far away, and perhaps a cheapest for the distance.
type Model struct {
	Near, Far, Distant *mesh.Mesh
	// Cutout says that the distant mesh has only a front, towards +X, which must be turned to the eye.
	Cutout bool
	// Stump, unless nil, stands in for a model that is so tall that it would hide the road from an overhead camera.
	Stump *mesh.Mesh
}

// orCutout adds a cut-out for the distance.
func (m Model) orCutout(add func(b *mesh.Builder)) Model {
	b := mesh.New()
	add(b)
	m.Distant, m.Cutout = b.Layers(), true
	return m
}

// fold adds an outline and its mirror image, bent back from the middle so that each half takes the light differently.
// The outline is given as pairs of a half width and a height.
func fold(b *mesh.Builder, outline ...float32) {
	mesh.Sides(func(side float32) {
		var points []geom.Vec
		for i := 0; i < len(outline); i += 2 {
			points = append(points, v(-0.6*outline[i]-0.25*outline[i+1], side*outline[i], outline[i+1]))
		}
		b.Face(v(1, 0, 0), points...)
	})
}

// Both builds a model by calling add twice: with the fine detail and without.
func Both(add func(b *mesh.Builder, fine bool)) Model {
	b := mesh.New()
	add(b, true)
	near := b.Mesh()
	add(b, false)
	return Model{Near: near, Far: b.Mesh()}
}

// Single builds a model that is the same from any distance.
func Single(add func(b *mesh.Builder)) Model {
	b := mesh.New()
	add(b)
	m := b.Mesh()
	return Model{Near: m, Far: m}
}

var (
	v    = geom.V
	up   = geom.Up
	zero geom.Vec
)

const bark = 0x8a5a3a

// Tree is a broad-leaved tree 8 m tall.
func Tree(leaves geom.Colour) Model {
	return Both(func(b *mesh.Builder, fine bool) {
		if !fine {
			b.Hex(bark).Cone(zero, up(2.4), 0.4, 0.3, 3)
			b.Colour(leaves).Lathe(up(2.4), up(8), 5, []mesh.Ring{{Radius: 1.9}, {Along: 0.4, Radius: 3}, {Along: 1, Radius: 1.1}}, nil)
			return
		}
		b.Hex(bark).Cone(zero, up(3), 0.45, 0.28, 5)
		b.Colour(leaves).Ball(up(5.5), 2.7, 5, 6)
		b.Colour(leaves.Shade(0.86)).Ball(v(1.9, 0.5, 3.7), 1.5, 2.5, 5)
	}).orCutout(func(b *mesh.Builder) {
		b.Hex(bark).Face(v(1, 0, 0), v(0, -0.4, 0), v(0, 0.4, 0), up(6))
		fold(b.Colour(leaves), 0, 2.2, 2.8, 3.5, 1.9, 7.2, 0, 8.2)
	})
}

// Pine is a conifer 10 m tall, with snow on its top if it is snowy.
func Pine(leaves geom.Colour, snowy bool) Model {
	top := leaves.Shade(1.15)
	if snowy {
		top = geom.White
	}
	return Both(func(b *mesh.Builder, fine bool) {
		if !fine {
			b.Colour(leaves).Cone(up(0.6), up(6.4), 2.7, 1.1, 5)
			b.Colour(top).Cone(up(6.4), up(10), 1.3, 0, 5)
			return
		}
		b.Hex(bark).Cone(zero, up(1.4), 0.4, 0.35, 4)
		b.Colour(leaves.Shade(0.9)).Cone(up(1.4), up(4), 2.8, 1.3, 6)
		b.Colour(leaves).Cone(up(4), up(6.6), 2.2, 0.85, 6)
		b.Colour(top).Cone(up(6.6), up(10), 1.5, 0, 6)
	}).orCutout(func(b *mesh.Builder) {
		fold(b.Colour(leaves), 0, 0.6, 2.6, 0.6, 0, 10)
		b.Colour(top).Face(v(1, 0, 0), v(-1.6, -1.2, 6.4), v(-1.6, 1.2, 6.4), v(-2.5, 0, 10))
	})
}

// TallPine is a conifer 22 m tall, on a long bare trunk.
func TallPine(leaves geom.Colour) Model {
	const trunk = 0x4c3428
	pine := Both(func(b *mesh.Builder, fine bool) {
		b.Hex(trunk).Cone(up(-0.5), up(6), 0.5, 0.38, 4)
		if !fine {
			b.Colour(leaves).Cone(up(6), up(22), 3.8, 0, 5)
			return
		}
		for tier := range 3 {
			t := float32(tier)
			b.Colour(leaves.Shade(0.9+0.15*t)).Cone(up(6+4.5*t), up(10.5+4.5*t+2.5*float32(tier/2)), 4.1-0.9*t, 1.9-0.95*t, 5)
		}
	}).orCutout(func(b *mesh.Builder) {
		b.Hex(trunk).Face(v(1, 0, 0), v(0, -0.55, 0), v(0, 0.55, 0), up(16))
		fold(b.Colour(leaves), 0, 6, 3.7, 6, 0, 22)
	})
	pine.Stump = Pine(leaves, false).Near
	return pine
}

// Cypress is a slim tree 9 m tall.
func Cypress(leaves geom.Colour) Model {
	return Single(func(b *mesh.Builder) {
		rings := []mesh.Ring{{Radius: 0.5}, {Along: 0.25, Radius: 1.15}, {Along: 1}}
		b.Colour(leaves.Shade(0.8)).Lathe(zero, up(9), 5, rings, nil)
	}).orCutout(func(b *mesh.Builder) { fold(b.Colour(leaves.Shade(0.8)), 0, 0, 1.1, 2, 0, 9) })
}

// Palm is a leaning palm 8 m tall.
func Palm(leaves geom.Colour) Model {
	return Both(func(b *mesh.Builder, fine bool) {
		knee, crown := v(0.6, 0, 3.8), v(0.8, 0, 7.4)
		if fine {
			b.Hex(0xb08654).Cone(zero, knee, 0.34, 0.25, 4)
			b.Hex(0xc09660).Cone(knee, crown, 0.25, 0.18, 4)
		} else {
			b.Hex(0xb08654).Cone(zero, crown, 0.4, 0, 3)
		}
		for i := range 7 {
			out := geom.Heading(float32(i) * geom.Turn / 7)
			across := up(0.62).Cross(out)
			arch, tip := crown.Along(out, 1.7).Add(up(0.65)), crown.Along(out, 3.5).Add(up(-0.9))
			b.Colour(leaves.Shade(0.95 + 0.2*float32(i%2)))
			if !fine {
				b.Sheet(crown.Add(up(0.5)), tip.Add(across.Scale(0.6)), tip.Sub(across.Scale(0.6)))
				continue
			}
			b.Sheet(crown, arch.Add(across), arch.Sub(across))
			b.Sheet(arch.Add(across), tip, arch.Sub(across))
		}
	}).orCutout(func(b *mesh.Builder) {
		b.Hex(0xb08654).Face(v(1, 0, 0), v(0, -0.35, 0), v(0, 0.35, 0), up(8))
		fold(b.Colour(leaves), 0, 7.3, 3.3, 6.4, 1.3, 8.3)
	})
}

// Bush is a shrub 1.5 m tall.
func Bush(leaves geom.Colour) Model {
	return Single(func(b *mesh.Builder) {
		b.Colour(leaves).Lathe(zero, up(1.5), 5, []mesh.Ring{{Radius: 1}, {Along: 0.5, Radius: 1.25}, {Along: 1, Radius: 0.55}}, nil)
	}).orCutout(func(b *mesh.Builder) { fold(b.Colour(leaves), 0, 0, 1.25, 0.3, 0.6, 1.5, 0, 1.5) })
}

// Flowers is a clump of blooms.
func Flowers(petals geom.Colour) Model {
	return Single(func(b *mesh.Builder) {
		dice := geom.Dice(5)
		for range 5 {
			at := dice.Scatter(1.3).Level()
			b.Colour(petals).Cone(at.Add(up(0.1)), at.Add(up(0.5)), 0, 0.28, 4)
		}
	})
}

// Rock is a boulder 2 m tall.
func Rock(stone geom.Colour) Model {
	return Single(func(b *mesh.Builder) {
		b.Colour(stone).Cone(up(-0.3), v(0.3, 0.1, 2), 1.7, 0.8, 5)
		b.Colour(stone.Shade(0.88)).Cone(v(1.7, 0.8, -0.3), v(1.9, 0.9, 0.9), 1, 0.5, 5)
	}).orCutout(func(b *mesh.Builder) { fold(b.Colour(stone), 0, 0, 1.7, 0, 0.7, 2, 0, 2) })
}

// Cactus is 5 m tall.
func Cactus() Model {
	return Single(func(b *mesh.Builder) {
		b.Hex(0x4c9c50).Cone(zero, up(5), 0.5, 0.4, 5)
		mesh.Sides(func(side float32) {
			elbow := v(1.2*side, 0, 2.3+0.4*side)
			b.Beam(up(elbow.Z), elbow, 0.5)
			b.Cone(elbow.Sub(up(0.25)), elbow.Add(up(1.6)), 0.34, 0.28, 4)
		})
	}).orCutout(func(b *mesh.Builder) {
		b.Hex(0x4c9c50).Face(v(1, 0, 0), mesh.Rectangle(up(2.5), v(0, 0.45, 0), up(2.5))...)
		b.Face(v(1, 0, 0), v(0, -1.4, 3.4), up(1.6), v(0, 1.4, 4.2))
	})
}

// Bale is a round bale of hay.
func Bale() Model {
	return Single(func(b *mesh.Builder) { b.Hex(0xf2c84c).Cone(v(0, -0.7, 0.8), v(0, 0.7, 0.8), 0.9, 0.9, 7) })
}

// Peak is a mountain.
func Peak(radius, height float32, stone geom.Colour, snowy bool, seed int) Model {
	return Single(func(b *mesh.Builder) {
		const sides = 9
		dice := geom.Dice(seed * 100)
		var rings [3][sides]geom.Vec
		for level, share := range [...]float32{1, 0.58, 0.26} {
			for i := range sides {
				out := geom.Heading((float32(i) + dice.Between(-0.3, 0.3)) * geom.Turn / sides)
				rings[level][i] = out.Scale(radius * share * dice.Between(0.85, 1.1)).Add(up(height * (0.92 - share) * dice.Between(0.85, 1.05)))
			}
		}
		summit := stone.Shade(1.1)
		if snowy {
			summit = geom.White
		}
		for i := range sides {
			next := (i + 1) % sides
			for level := range 2 {
				b.Colour(stone.Shade(dice.Between(0.9, 1.05)))
				b.Floor(rings[level][i], rings[level][next], rings[level+1][i])
				b.Floor(rings[level][next], rings[level+1][next], rings[level+1][i])
			}
			b.Colour(summit).Floor(rings[2][i], rings[2][next], up(height))
		}
	})
}
