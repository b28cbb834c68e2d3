package mesh

import (
	"math"

	"github.com/retick/retick/client/racing/view/internal/geom"
)

const (
	// thickness is how near a point must be to a plane to count as on it.
	thickness = 2e-3
	// tries bounds how many faces, and how many solids, offer a plane at each node.
	tries = 12
	// cutCost weighs cutting a face against a lopsided tree.
	cutCost = 10
	// A socket cannot be cut, so a plane through one leaves it on the wrong side of something.
	socketCost = 10_000
)

func (m *Mesh) leaf(polygons []polygon) node {
	first := len(m.Faces)
	for i := range polygons {
		m.Faces = append(m.Faces, polygons[i].Face)
	}
	return node{first: int32(first), end: int32(len(m.Faces))}
}

func (m *Mesh) branch(polygons []polygon) *node {
	if len(polygons) == 0 {
		return nil
	}
	return new(m.partition(polygons))
}

func (m *Mesh) partition(polygons []polygon) node {
	if polygons[0].solid == polygons[len(polygons)-1].solid {
		return m.leaf(polygons)
	}
	plane := choosePlane(polygons)
	var on, front, back []polygon
	for _, p := range polygons {
		ahead, behind := p.sides(&plane)
		if p.Socket != 0 {
			ahead = plane.Height(geom.Centre(p.Points)) > 0
			behind = !ahead
		}
		switch {
		case ahead && behind:
			front = append(front, p.clipped(plane))
			back = append(back, p.clipped(Plane{plane.Normal.Scale(-1), -plane.Offset}))
		case ahead:
			front = append(front, p)
		case behind:
			back = append(back, p)
		default:
			on = append(on, p)
		}
	}
	n := m.leaf(on)
	n.Plane, n.front, n.back = plane, m.branch(front), m.branch(back)
	return n
}

// choosePlane tries the planes of some faces, and those of the boxes around some solids.
func choosePlane(polygons []polygon) Plane {
	best, bestCost := polygons[0].Plane, math.MaxInt
	try := func(plane Plane) {
		var front, back, cut, cutSockets, cost int
		for i := range polygons {
			switch ahead, behind := polygons[i].sides(&plane); {
			case ahead && behind:
				cut++
				cutSockets += int(min(polygons[i].Socket, 1))
			case ahead:
				front++
			case behind:
				back++
			}
			if cost = cutSockets*socketCost + cut*cutCost + max(front, back); cost >= bestCost {
				return
			}
		}
		// A plane that takes nothing from one side would be chosen again for ever.
		if max(front, back)+cut < len(polygons) {
			best, bestCost = plane, cost
		}
	}
	for i := 0; i < len(polygons); i += len(polygons)/tries + 1 {
		if polygons[i].Socket == 0 {
			try(polygons[i].Plane)
		}
	}
	var solids [][]polygon
	for first, i := 0, 1; i <= len(polygons); i++ {
		if i == len(polygons) || polygons[i].solid != polygons[first].solid {
			solids, first = append(solids, polygons[first:i]), i
		}
	}
	for i, solid := range solids {
		if i%(len(solids)/tries+1) != 0 && solid[0].Socket == 0 {
			continue
		}
		lo, hi := bounds(solid)
		for _, axis := range []geom.Vec{{X: 1}, {Y: 1}, {Z: 1}} {
			try(Plane{axis, axis.Dot(lo)})
			try(Plane{axis, axis.Dot(hi)})
		}
	}
	return best
}

// sides reports which sides of a plane the face reaches. A slightly twisted face counts as on its own plane.
func (f *Face) sides(plane *Plane) (ahead, behind bool) {
	if f.Plane == *plane {
		return false, false
	}
	var over, under int
	for _, p := range f.Points {
		height := plane.Height(p)
		over, under = over+geom.Count(height > thickness), under+geom.Count(height < -thickness)
	}
	return over > 0, under > 0
}

func (p polygon) clipped(plane Plane) polygon {
	p.Points = Clip(nil, p.Points, plane)
	return p
}

// Clip appends the part of a convex polygon that is in front of a plane.
func Clip(kept, points []geom.Vec, plane Plane) []geom.Vec {
	previous := points[len(points)-1]
	was := plane.Height(previous)
	for _, p := range points {
		is := plane.Height(p)
		// Both faces at an edge find the crossing from its front end, so they find the same point.
		switch {
		case was > 0 && is < 0:
			kept = append(kept, previous.Lerp(p, was/(was-is)))
		case was < 0 && is > 0:
			kept = append(kept, p.Lerp(previous, is/(is-was)))
		}
		if is >= 0 {
			kept = append(kept, p)
		}
		previous, was = p, is
	}
	return kept
}
