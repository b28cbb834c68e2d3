package mesh

import "github.com/retick/retick/client/racing/view/internal/geom"

// polygon is a face that remembers its solid.
type polygon struct {
	Face
	solid int
}

// Builder collects solids and faces.
type Builder struct {
	// Frame places whatever is added next.
	Frame geom.Frame

	paint    Paint
	polygons []polygon
	solid    int
	// inside is a point within the latest solid. Its faces look away from it.
	inside geom.Vec
}

// New returns an empty builder.
func New() *Builder { return &Builder{Frame: geom.At(geom.Vec{})} }

// Paint sets the look of what is added next.
func (b *Builder) Paint(p Paint) *Builder {
	b.paint = p
	return b
}

// Colour paints what is added next in a plain colour.
func (b *Builder) Colour(c geom.Colour) *Builder { return b.Paint(Paint{Colour: c}) }

// Hex is Colour for 0xRRGGBB.
func (b *Builder) Hex(rgb uint32) *Builder { return b.Colour(geom.RGB(rgb)) }

// Glow paints what is added next in a colour that needs no light.
func (b *Builder) Glow(c geom.Colour) *Builder { return b.Paint(Paint{Colour: c, Finish: Glow}) }

// Slot paints what is added next in a shade of a palette's colour.
func (b *Builder) Slot(s Slot, shade float32) *Builder {
	return b.Paint(Paint{Colour: geom.White.Shade(shade), Slot: s})
}

// Within adds things in another frame.
func (b *Builder) Within(f geom.Frame, add func()) {
	outer := b.Frame
	b.Frame = f
	add()
	b.Frame = outer
}

// Sides calls add with 1 for the left and -1 for the right.
func Sides(add func(side float32)) {
	add(1)
	add(-1)
}

// begin starts a convex solid around a point.
func (b *Builder) begin(inside geom.Vec) {
	b.solid++
	b.inside = b.Frame.Point(inside)
}

// Decal adds a face to the surface of the latest solid, over what is there.
func (b *Builder) Decal(points ...geom.Vec) {
	face := Face{Paint: b.paint, Points: make([]geom.Vec, 0, len(points))}
	for i, p := range points {
		if p != points[(i+1)%len(points)] {
			face.Points = append(face.Points, b.Frame.Point(p))
		}
	}
	if face.Normal = face.spread(); face.Normal.Len() < 1e-7 {
		return
	}
	face.Normal = face.Normal.Unit()
	face.Offset = face.Normal.Dot(geom.Centre(face.Points))
	if face.Height(b.inside) > 0 {
		face.Plane = Plane{face.Normal.Scale(-1), -face.Offset}
	}
	b.polygons = append(b.polygons, polygon{face, b.solid})
}

// Face adds a lone face that is seen from the side that a direction points to.
func (b *Builder) Face(towards geom.Vec, points ...geom.Vec) {
	b.begin(geom.Centre(points).Sub(towards))
	b.Decal(points...)
}

// Floor adds a lone face that is seen from above.
func (b *Builder) Floor(points ...geom.Vec) { b.Face(geom.Up(1), points...) }

// Sheet adds a face that is seen from both sides.
func (b *Builder) Sheet(points ...geom.Vec) {
	normal := points[1].Sub(points[0]).Cross(points[2].Sub(points[0])).Unit()
	b.Face(normal, points...)
	b.inside = b.Frame.Point(points[0].Add(normal))
	b.Decal(points...)
}

// Socket keeps a box clear for a moving part, which is a mesh of its own. Parts count from zero.
func (b *Builder) Socket(part int, centre, half geom.Vec) {
	b.begin(centre)
	face := Face{Socket: uint8(part + 1)}
	Sides(func(side float32) {
		for _, p := range Rectangle(centre.Add(geom.Up(side*half.Z)), geom.V(half.X, 0, 0), geom.V(0, half.Y, 0)) {
			face.Points = append(face.Points, b.Frame.Point(p))
		}
	})
	b.polygons = append(b.polygons, polygon{face, b.solid})
}

// Empty reports whether nothing has been added.
func (b *Builder) Empty() bool { return len(b.polygons) == 0 }

// Mesh finishes a model that is right from every side, and empties the builder.
func (b *Builder) Mesh() *Mesh {
	m := b.finish((*Mesh).partition)
	m.pack()
	return m
}

// Layers finishes a model that is painted in the order that it was added, and empties the builder.
// It suits markings on the ground, and anything else whose order is the same from every side.
func (b *Builder) Layers() *Mesh { return b.finish((*Mesh).leaf) }

func (b *Builder) finish(arrange func(*Mesh, []polygon) node) *Mesh {
	m := &Mesh{Faces: make([]Face, 0, len(b.polygons))}
	if b.Empty() {
		return m
	}
	m.surround(bounds(b.polygons))
	m.root = arrange(m, b.polygons)
	b.polygons = b.polygons[:0]
	return m
}

func bounds(polygons []polygon) (lo, hi geom.Vec) {
	lo, hi = polygons[0].Points[0], polygons[0].Points[0]
	for i := range polygons {
		lo, hi = widen(lo, hi, polygons[i].Points)
	}
	return lo, hi
}

// widen grows a box to hold some points.
func widen(lo, hi geom.Vec, points []geom.Vec) (geom.Vec, geom.Vec) {
	for _, p := range points {
		lo = geom.V(geom.Min(lo.X, p.X), geom.Min(lo.Y, p.Y), geom.Min(lo.Z, p.Z))
		hi = geom.V(geom.Max(hi.X, p.X), geom.Max(hi.Y, p.Y), geom.Max(hi.Z, p.Z))
	}
	return lo, hi
}
