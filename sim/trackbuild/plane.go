package trackbuild

import (
	"iter"
	"math"
	"math/cmplx"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// spacing is track.Spacing in metres.
const spacing = float64(track.Spacing / fixed.One)

// point is a place or a direction seen from above: east is real and north
// imaginary, so multiplying by 1i turns left.
type point = complex128

func scale(p point, by float64) point { return complex(real(p)*by, imag(p)*by) }
func dot(a, b point) float64          { return real(a)*real(b) + imag(a)*imag(b) }
func cross(a, b point) float64        { return real(a)*imag(b) - imag(a)*real(b) }
func norm(p point) float64            { return math.Sqrt(dot(p, p)) }
func unit(p point) point              { return scale(p, 1/max(norm(p), 1e-12)) }
func turn(from, to point) float64     { return cmplx.Phase(to * cmplx.Conj(from)) }
func toVec(p point) fixed.Vec         { return fixed.VecFromFloat(real(p), imag(p)) }
func toPoint(v fixed.Vec) point       { return complex(v.Float()) }

// distanceToLine returns how far a point is from the nearest chord of a line.
func distanceToLine(p point, line []point) float64 {
	least := math.Inf(1)
	for i, to := range line[1:] {
		from, chord := line[i]-p, to-line[i]
		share := clamp(-dot(from, chord)/max(dot(chord, chord), 1e-12), 0, 1)
		least = min(least, norm(from+scale(chord, share)))
	}
	return least
}

func clamp(v, low, high float64) float64 { return max(low, min(high, v)) }

// sign returns the direction of offsets on a side.
func sign(side track.Side) float64 { return side.Offset(fixed.One).Float() }

// steps returns the number of stations nearest to a distance.
func steps(metres float64) int { return int(math.Round(metres / spacing)) }

// wrap brings an index onto a loop of n.
func wrap(i, n int) int {
	if i %= n; i < 0 {
		return i + n
	}
	return i
}

// apart returns the distance between two stations the short way round a loop of n.
func apart(i, j, n int) float64 {
	d := wrap(i-j, n)
	return float64(min(d, n-d)) * spacing
}

// meet returns how far along a-b, from 0 to 1, it crosses c-d.
func meet(a, b, c, d point) (float64, bool) {
	det := cross(b-a, d-c)
	s, t := cross(c-a, d-c)/det, cross(c-a, b-a)/det
	return s, s >= 0 && s <= 1 && t >= 0 && t <= 1
}

// quad is a convex shape, with its corners in order.
type quad [4]point

func rectangle(middle, along point, length, width float64) quad {
	l, w := scale(along, length/2), scale(along*1i, width/2)
	return quad{middle - l - w, middle + l - w, middle + l + w, middle - l + w}
}

func (q quad) middle() point { return (q[0] + q[1] + q[2] + q[3]) / 4 }

// radius returns the distance from the middle to the farthest corner.
func (q quad) radius() (r float64) {
	for _, corner := range q {
		r = max(r, norm(corner-q.middle()))
	}
	return r
}

// overlaps reports whether two shapes share more than a centimetre.
func (q quad) overlaps(other quad) bool {
	return !q.hasSeparatingEdge(other) && !other.hasSeparatingEdge(q)
}

func (q quad) hasSeparatingEdge(other quad) bool {
	for i, corner := range q {
		edge := q[(i+1)%len(q)] - corner
		if edge == 0 {
			continue
		}
		low, high := q.shadow(unit(edge) * 1i)
		otherLow, otherHigh := other.shadow(unit(edge) * 1i)
		if min(high-otherLow, otherHigh-low) < 0.01 {
			return true
		}
	}
	return false
}

func (q quad) shadow(axis point) (low, high float64) {
	a, b, c, d := dot(q[0], axis), dot(q[1], axis), dot(q[2], axis), dot(q[3], axis)
	return min(a, b, c, d), max(a, b, c, d)
}

// atlas finds the points near a place without looking at the rest.
type atlas struct {
	points []point
	cells  map[[2]int32][]int
	extent [2]point
}

const cellSize = 32

func cellOf(p point) [2]int32 {
	return [2]int32{int32(math.Floor(real(p) / cellSize)), int32(math.Floor(imag(p) / cellSize))}
}

func newAtlas(points []point) atlas {
	a := atlas{points: points, cells: map[[2]int32][]int{}}
	a.extent[0], a.extent[1] = bounds(points)
	for i, p := range points {
		a.cells[cellOf(p)] = append(a.cells[cellOf(p)], i)
	}
	return a
}

// within yields the index of each point within radius of a place.
func (a atlas) within(place point, radius float64) iter.Seq[int] {
	low, high := cellOf(place-complex(radius, radius)), cellOf(place+complex(radius, radius))
	first, last := cellOf(a.extent[0]), cellOf(a.extent[1])
	return func(yield func(int) bool) {
		for x := max(low[0], first[0]); x <= min(high[0], last[0]); x++ {
			for y := max(low[1], first[1]); y <= min(high[1], last[1]); y++ {
				for _, i := range a.cells[[2]int32{x, y}] {
					if d := a.points[i] - place; dot(d, d) <= radius*radius && !yield(i) {
						return
					}
				}
			}
		}
	}
}

// bounds returns the corners of the box around some points.
func bounds(points []point) (low, high point) {
	low, high = points[0], points[0]
	for _, p := range points {
		low = complex(min(real(low), real(p)), min(imag(low), imag(p)))
		high = complex(max(real(high), real(p)), max(imag(high), imag(p)))
	}
	return low, high
}
