package mesh

import (
	"github.com/retick/retick/client/racing/view/internal/font"
	"github.com/retick/retick/client/racing/view/internal/geom"
)

// Loft adds the convex solid between two rings of as many points.
func (b *Builder) Loft(from, to []geom.Vec) {
	b.begin(geom.Centre(from).Lerp(geom.Centre(to), 0.5))
	for i := range from {
		next := (i + 1) % len(from)
		b.Decal(from[i], from[next], to[next], to[i])
	}
	b.Decal(from...)
	b.Decal(to...)
}

// Extrude adds the solid that a convex outline sweeps along a vector.
func (b *Builder) Extrude(by geom.Vec, outline ...geom.Vec) {
	moved := make([]geom.Vec, len(outline))
	for i, p := range outline {
		moved[i] = p.Add(by)
	}
	b.Loft(outline, moved)
}

// Box adds a box that stands on base, with a size along each axis.
func (b *Builder) Box(base geom.Vec, x, y, z float32) { b.Taper(base, x, y, z, x, y) }

// Taper adds a box whose top has another size: a roof, when one of its sides is zero.
func (b *Builder) Taper(base geom.Vec, x, y, z, topX, topY float32) {
	ring := func(c geom.Vec, x, y float32) []geom.Vec {
		return Rectangle(c, geom.V(x/2, 0, 0), geom.V(0, y/2, 0))
	}
	b.Loft(ring(base, x, y), ring(base.Add(geom.Up(z)), topX, topY))
}

// Rectangle gives the corners around a centre, from two half sides.
func Rectangle(centre, u, v geom.Vec) []geom.Vec {
	return []geom.Vec{centre.Sub(u).Sub(v), centre.Add(u).Sub(v), centre.Add(u).Add(v), centre.Sub(u).Add(v)}
}

// Rib is an upright cross-section of bodywork at X.
type Rib struct{ X, HalfWidth, Bottom, Top float32 }

// Body adds bodywork that runs along X through ribs, centred on y.
// The top edges are cut off by a share of the half width.
func (b *Builder) Body(y, bevel float32, ribs ...Rib) {
	ring := func(r Rib) []geom.Vec {
		cut := r.HalfWidth * bevel
		shoulder := max(r.Top-cut, geom.Lerp(r.Bottom, r.Top, 0.25))
		return []geom.Vec{
			{X: r.X, Y: y - r.HalfWidth, Z: r.Bottom}, {X: r.X, Y: y + r.HalfWidth, Z: r.Bottom},
			{X: r.X, Y: y + r.HalfWidth, Z: shoulder}, {X: r.X, Y: y + r.HalfWidth - cut, Z: r.Top},
			{X: r.X, Y: y - r.HalfWidth + cut, Z: r.Top}, {X: r.X, Y: y - r.HalfWidth, Z: shoulder},
		}
	}
	for i := range ribs[1:] {
		b.Loft(ring(ribs[i]), ring(ribs[i+1]))
	}
}

// Circle gives the corners of a regular polygon that is square to an axis.
func Circle(centre, axis geom.Vec, radius float32, sides int) []geom.Vec {
	u := geom.Up(1).Cross(axis).Unit()
	if u == (geom.Vec{}) {
		u = geom.V(1, 0, 0)
	}
	v := axis.Unit().Cross(u)
	ring := make([]geom.Vec, sides)
	for i := range ring {
		angle := (float32(i) + 0.5) * geom.Turn / float32(sides)
		ring[i] = centre.Along(u, radius*geom.Cos(angle)).Along(v, radius*geom.Sin(angle))
	}
	return ring
}

// Cone adds a tube whose ends have two radii.
func (b *Builder) Cone(from, to geom.Vec, fromRadius, toRadius float32, sides int) {
	axis := to.Sub(from)
	b.Loft(Circle(from, axis, fromRadius, sides), Circle(to, axis, toRadius, sides))
}

// Beam adds a square bar.
func (b *Builder) Beam(from, to geom.Vec, thickness float32) {
	b.Cone(from, to, thickness*0.7, thickness*0.7, 4)
}

// Ring is one circle of a turned solid: a share of the way along its axis, and a radius.
type Ring struct{ Along, Radius float32 }

// Lathe adds a convex turned solid. If paint is not nil, it is called before each face is added.
func (b *Builder) Lathe(from, to geom.Vec, sides int, rings []Ring, paint func(band, side int)) {
	b.begin(from.Lerp(to, 0.5))
	circle := func(r Ring) []geom.Vec { return Circle(from.Lerp(to, r.Along), to.Sub(from), r.Radius, sides) }
	b.Decal(circle(rings[0])...)
	b.Decal(circle(rings[len(rings)-1])...)
	for band := range rings[1:] {
		low, high := circle(rings[band]), circle(rings[band+1])
		for side := range sides {
			if paint != nil {
				paint(band, side)
			}
			next := (side + 1) % sides
			b.Decal(low[side], low[next], high[next], high[side])
		}
	}
}

// Ball adds a chunky ball of a given height and radius.
func (b *Builder) Ball(centre geom.Vec, radius, height float32, sides int) {
	rings := []Ring{{0, radius * 0.55}, {0.3, radius}, {0.7, radius * 0.92}, {1, radius * 0.42}}
	b.Lathe(centre.Sub(geom.Up(height/2)), centre.Add(geom.Up(height/2)), sides, rings, nil)
}

// Text adds centred lettering as decals. Right is the unit direction of reading, and up is as long as a letter is tall.
func (b *Builder) Text(centre, right, up geom.Vec, text string) {
	const halfStroke, slant = 0.62, 0.18
	right, up = right.Scale(up.Len()/font.Height), up.Scale(1.0/font.Height)
	up = up.Along(right, slant)
	pen := centre.Along(right, -font.Width(text)/2).Along(up, -font.Height/2)
	for _, r := range text {
		glyph := &font.Glyphs[font.Index(r)]
		for _, s := range glyph.Strokes {
			run := geom.V(s.X1-s.X0, s.Y1-s.Y0, 0)
			d, half := run.Unit(), run.Len()/2+halfStroke*0.5
			if d == (geom.Vec{}) {
				d, half = geom.V(1, 0, 0), halfStroke
			}
			b.Decal(Rectangle(
				pen.Along(right, (s.X0+s.X1)/2).Along(up, (s.Y0+s.Y1)/2),
				right.Scale(d.X).Along(up, d.Y).Scale(half),
				right.Scale(-d.Y).Along(up, d.X).Scale(halfStroke))...)
		}
		pen = pen.Along(right, glyph.Width+font.Gap)
	}
}
