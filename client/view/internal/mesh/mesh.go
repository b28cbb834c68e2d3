// Package mesh builds flat-shaded models that draw correctly without a depth buffer.
//
// A model is made of convex solids, which may overlap freely. Building it cuts them
// with a tree of planes, and walking that tree gives the faces from back to front for any eye.
package mesh

import "github.com/retick/retick/client/view/internal/geom"

// Finish is how a face takes the light.
type Finish uint8

// The finishes.
const (
	Matt Finish = iota
	// Glow ignores the sun and shadow.
	Glow
	// Tarmac darkens and mirrors the sky when it is wet.
	Tarmac
)

// Slot names a colour that is chosen when a mesh is drawn. The zero slot is none.
type Slot uint8

// Palette holds a colour for each slot.
type Palette [20]geom.Colour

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

// Face is a convex polygon, seen only from in front of its plane.
type Face struct {
	Plane
	Paint
	Points []geom.Vec
	// Socket, unless zero, makes this no face but the turn of a moving part, counted from one. It faces no eye.
	Socket uint8
}

// node splits space. Its faces lie in its plane; a leaf's faces never hide each other.
type node struct {
	Plane
	faces       []Face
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

// Join lays meshes over one another, in order. It copies their points into one block, which is quicker to read.
func Join(meshes []*Mesh) *Mesh {
	b, total := New(), 0
	for _, m := range meshes {
		for i := range m.Faces {
			total += len(m.Faces[i].Points)
		}
	}
	points := make([]geom.Vec, 0, total)
	for _, m := range meshes {
		for _, face := range m.Faces {
			points = append(points, face.Points...)
			face.Points = points[len(points)-len(face.Points):]
			b.polygons = append(b.polygons, polygon{Face: face})
		}
	}
	return b.Layers()
}

// Layered reports whether Faces is in the right order for every eye.
func (m *Mesh) Layered() bool { return m.root.front == nil && m.root.back == nil }

// BackToFront appends the runs of faces in the order to paint them for an eye.
// It leaves faces that look away from the eye for the caller to skip.
func (m *Mesh) BackToFront(runs [][]Face, eye geom.Vec) [][]Face { return m.root.walk(runs, eye) }

func (n *node) walk(runs [][]Face, eye geom.Vec) [][]Face {
	for n != nil {
		near, far := n.front, n.back
		if n.Height(eye) < 0 {
			near, far = far, near
		}
		if far != nil {
			runs = far.walk(runs, eye)
		}
		if len(n.faces) > 0 {
			runs = append(runs, n.faces)
		}
		n = near
	}
	return runs
}
