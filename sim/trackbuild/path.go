package trackbuild

import (
	"math"
	"slices"
)

// path is a closed line. Each point remembers how far along the source it came
// from, so that what the source places there is still found after smoothing.
type path struct {
	points       []point
	source       []float64
	sourceLength float64
	// untangled counts each point once for every round that thicken has spent on it.
	untangled int
}

func loopLength(points []point) (length float64) {
	for i, p := range points {
		length += norm(points[(i+1)%len(points)] - p)
	}
	return length
}

// blend gives the point a share of the way from b to c, whose neighbours are a and d.
type blend func(a, b, c, d point, share float64) point

func straightBlend(_, b, c, _ point, share float64) point { return b + scale(c-b, share) }

// curvedBlend is a Catmull-Rom spline. It needs points that are evenly spaced already.
func curvedBlend(a, b, c, d point, share float64) point {
	t := complex(share, 0)
	return b + t*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)))/2
}

// resample spaces the points evenly, as near to the station spacing as the length allows.
func (p *path) resample(between blend) {
	n, length := len(p.points), loopLength(p.points)
	count := max(steps(length), 4)
	points, source := make([]point, 0, count), make([]float64, 0, count)
	var covered float64
	for i, from := range p.points {
		to, sourceTo := p.points[(i+1)%n], p.sourceLength
		if i+1 < n {
			sourceTo = p.source[i+1]
		}
		step := norm(to - from)
		for len(points) < count {
			share := (float64(len(points))*length/float64(count) - covered) / step
			if !(share < 1) {
				break
			}
			points = append(points, between(p.points[wrap(i-1, n)], from, to, p.points[(i+2)%n], share))
			source = append(source, p.source[i]+share*(sourceTo-p.source[i]))
		}
		covered += step
	}
	p.points, p.source = points, source
}

// resize scales the line to a length and centres it on the origin.
func (p *path) resize(length float64) {
	low, high := bounds(p.points)
	factor := length / loopLength(p.points)
	for i := range p.points {
		p.points[i] = scale(p.points[i]-(low+high)/2, factor)
	}
}

// directions returns the direction of an evenly spaced loop at each point.
func directions(points []point) []point {
	dirs := make([]point, len(points))
	for i := range points {
		dirs[i] = unit(points[(i+1)%len(points)] - points[wrap(i-1, len(points))])
	}
	return dirs
}

// blur smooths values at the stations of a loop with a Gaussian of sigma metres.
func blur(values []float64, sigma float64) []float64 {
	reach := steps(3 * sigma)
	weights := make([]float64, 2*reach+1)
	var total float64
	for k := range weights {
		d := float64(k-reach) * spacing / sigma
		weights[k] = math.Exp(-d * d / 2)
		total += weights[k]
	}
	out := make([]float64, len(values))
	for i := range out {
		for k, w := range weights {
			out[i] += values[wrap(i+k-reach, len(values))] * w / total
		}
	}
	return out
}

func (p *path) smooth(sigma float64) {
	x := blur(collect(p.points, func(p *point) float64 { return real(*p) }), sigma)
	y := blur(collect(p.points, func(p *point) float64 { return imag(*p) }), sigma)
	for i := range p.points {
		p.points[i] = complex(x[i], y[i])
	}
}

// shave lowers values on a loop until none rises faster than slope from a neighbour.
func shave(values []float64, slope float64) []float64 {
	out, n := slices.Clone(values), len(values)
	for k := range 2 * n {
		out[(k+1)%n] = min(out[(k+1)%n], out[k%n]+slope*spacing)
	}
	for k := 2 * n; k > 0; k-- {
		out[(k-1)%n] = min(out[(k-1)%n], out[k%n]+slope*spacing)
	}
	return out
}

func collect[T, V any](items []T, field func(*T) V) []V {
	values := make([]V, len(items))
	for i := range items {
		values[i] = field(&items[i])
	}
	return values
}
