// Package mesh builds flat-shaded models that draw correctly without a depth buffer.
//
// A model is made of convex solids, which may overlap freely. Building it cuts them
// with a tree of planes, and walking that tree gives the faces from back to front for any eye.
package mesh

import "github.com/retick/retick/client/racing/view/internal/geom"

// Finish is how a face takes the light.
type Finish uint8

// The finishes.
const (
	Matt Finish = iota
	// Glow ignores the sun and shadow.
	Glow
	// Tarmac darkens and mirrors the sky when it is wet.
	Tarmac
	// RacingLine is tarmac that dries before the rest.
	RacingLine
)

// Slot names a colour that is chosen when a mesh is drawn. The zero slot is none.
type Slot uint8

// Slots is how many there are. It is a power of two, so that looking one up needs no check.
const Slots = 32

// Palette holds a colour for each slot.
type Palette [Slots]geom.Colour

// Paint is the look of a face. With a slot, Colour multiplies the palette's colour.
type Paint struct {
	Colour geom.Colour
	Slot   Slot
	Finish Finish
}

// Plane holds the points p with Normal·p = Offset.
type Plane struct {
	Normal geom.Vec
	Offset float32
}

// Height is how far a point is in front of the plane.
func (p *Plane) Height(point geom.Vec) float32 { return p.Normal.Dot(point) - p.Offset }

// Face is a convex polygon, seen only from in front of its plane. In this order its fields fill one cache line.
type Face struct {
	Plane
	Paint
	// Socket, unless zero, makes this no face but the turn of a moving part, counted from one. Its plane is zero.
	Socket uint8
	Points []geom.Vec
}

// spread is square to the face, and twice as long as its area.
func (f *Face) spread() (sum geom.Vec) {
	for i := 2; i < len(f.Points); i++ {
		sum = sum.Add(f.Points[i-1].Sub(f.Points[0]).Cross(f.Points[i].Sub(f.Points[0])))
	}
	return sum
}

// node splits space. Its run of the mesh's faces lies in its plane; a leaf's faces never hide each other.
type node struct {
	Plane
	first, end  int32
	front, back *node
}

// Mesh is a finished model.
type Mesh struct {
	// Centre and Radius give a sphere that holds every point.
	Centre geom.Vec
	Radius float32
	// Faces holds every face.
	Faces []Face

	root node
}

// Join lays meshes over one another, in order.
func Join(meshes []*Mesh) *Mesh {
	var faces int
	for _, m := range meshes {
		faces += len(m.Faces)
	}
	joined := &Mesh{Faces: make([]Face, 0, faces), root: node{end: int32(faces)}}
	for _, m := range meshes {
		joined.Faces = append(joined.Faces, m.Faces...)
	}
	if points := joined.pack(); len(points) > 0 {
		joined.surround(widen(points[0], points[0], points))
	}
	return joined
}

// pack copies the faces' points into one block, which is quicker to read, and returns it.
func (m *Mesh) pack() []geom.Vec {
	var corners int
	for i := range m.Faces {
		corners += len(m.Faces[i].Points)
	}
	points := make([]geom.Vec, 0, corners)
	for i := range m.Faces {
		face := &m.Faces[i]
		points = append(points, face.Points...)
		face.Points = points[len(points)-len(face.Points):]
	}
	return points
}

func (m *Mesh) surround(lo, hi geom.Vec) { m.Centre, m.Radius = lo.Lerp(hi, 0.5), lo.To(hi)/2 }

// BackToFront lists the faces that look at an eye, and the sockets, in the order to paint them.
// The list must have room for every face. It returns how many it took.
func (m *Mesh) BackToFront(list []int32, eye *geom.Vec) int { return m.root.walk(m.Faces, list, eye) }

func (n *node) walk(faces []Face, list []int32, eye *geom.Vec) (count int) {
	for n != nil {
		near, far := n.front, n.back
		if n.Height(*eye) < 0 {
			near, far = far, near
		}
		if far != nil {
			count += far.walk(faces, list[count:], eye)
		}
		// These are copied, or each write to the list would have them read again.
		run, first, from := faces[n.first:n.end], n.first, *eye
		for i := range run {
			// Every face is written and only some are kept, because no processor could guess that branch.
			list[count] = first + int32(i)
			count += geom.Count(run[i].Height(from) >= 0)
		}
		n = near
	}
	return count
}
