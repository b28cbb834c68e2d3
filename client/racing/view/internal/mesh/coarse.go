package mesh

import "github.com/retick/retick/client/racing/view/internal/geom"

// Ribbons lays the slices of a road or a wall over one another as [Join] does, for seeing from afar. Each run of
// four-sided faces that meet end to end becomes one face of their mean colour, for as long as it stays within some
// metres of a straight line.
func Ribbons(slices []*Mesh, tolerance float32) *Mesh {
	// Each slice's first face goes under every second one, and so on.
	var layers []*Mesh
	for _, slice := range slices {
		for depth, face := range slice.Faces {
			if depth == len(layers) {
				layers = append(layers, &Mesh{})
			}
			layers[depth].extend(face, tolerance)
		}
	}
	return Join(layers)
}

// extend adds a face, as part of one that it continues if there is one.
func (m *Mesh) extend(next Face, tolerance float32) {
	for i := len(m.Faces) - 1; i >= 0 && len(next.Points) == 4; i-- {
		face := &m.Faces[i]
		if len(face.Points) != 4 || face.Slot != next.Slot || face.Finish != next.Finish || face.Normal.Dot(next.Normal) < 0.95 {
			continue
		}
		// A road's slices meet at one pair of sides, and a wall's at the other.
		for _, c := range [...][4]int{{0, 1, 2, 3}, {0, 3, 2, 1}} {
			a, b := face.Points, next.Points
			if !continues(a[c[0]], a[c[3]], b[c[0]], b[c[3]], tolerance) || !continues(a[c[1]], a[c[2]], b[c[1]], b[c[2]], tolerance) {
				continue
			}
			had, added := a[c[0]].To(a[c[3]]), b[c[0]].To(b[c[3]])
			face.Colour = face.Colour.Mix(next.Colour, added/(had+added))
			face.Points = append([]geom.Vec(nil), b...)
			face.Points[c[0]], face.Points[c[1]] = a[c[0]], a[c[1]]
			return
		}
	}
	m.Faces = append(m.Faces, next)
}

// continues reports whether a second edge starts where a first ends, and goes on nearly straight.
func continues(start, end, nextStart, nextEnd geom.Vec, tolerance float32) bool {
	return end.To(nextStart) < 0.01 && end.Sub(start).Cross(nextEnd.Sub(start).Unit()).Len() < tolerance
}

// Plate is one level rectangle, in the mean colour of some ground, that covers all of it. It is nil if the ground
// rises by more than some metres, or has too few faces for that to be a saving.
func Plate(ground *Mesh, rise float32) *Mesh {
	const fewest = 4
	if len(ground.Faces) < fewest {
		return nil
	}
	lo, hi := ground.Faces[0].Points[0], ground.Faces[0].Points[0]
	var colour geom.Colour
	var height, total float32
	for i := range ground.Faces {
		face := &ground.Faces[i]
		lo, hi = widen(lo, hi, face.Points)
		area := face.spread().Len()
		total += area
		colour, height = colour.Mix(face.Colour, area/total), geom.Lerp(height, geom.Centre(face.Points).Z, area/total)
	}
	if hi.Z-lo.Z > rise {
		return nil
	}
	b := New()
	b.Colour(colour).Floor(geom.V(lo.X, lo.Y, height), geom.V(hi.X, lo.Y, height), geom.V(hi.X, hi.Y, height), geom.V(lo.X, hi.Y, height))
	return b.Layers()
}
