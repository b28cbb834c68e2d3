package trackbuild

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/retick/retick/sim/track"
)

// How far closing the loop may change a piece that is not marked auto.
const (
	maxStretch = 0.2               // of a straight's length
	maxBend    = 6 * math.Pi / 180 // of a corner's angle
)

// piece is a straight, or with a radius a corner.
type piece struct {
	line   int
	free   bool // its length or angle is whatever closes the loop
	length float64
	angle  float64 // in radians, positive to the left
	radius float64
	from   float64 // the distance to its beginning
}

// advance returns the position and direction at a distance along the piece, from those at its beginning.
func (p *piece) advance(pos, dir point, distance float64) (point, point) {
	if p.radius == 0 {
		return pos + scale(dir, distance), dir
	}
	radius := math.Copysign(p.radius, p.angle)
	toCentre, rotation := scale(dir*1i, radius), cmplx.Rect(1, distance/radius)
	return pos + toCentre - toCentre*rotation, dir * rotation
}

// allowance is how much the piece's length may change.
func (p *piece) allowance() float64 {
	if p.radius == 0 {
		return maxStretch * p.length
	}
	return min(maxBend, math.Abs(p.angle)/2) * p.radius
}

// closeLoop changes the lengths of the pieces as little as it can, those marked
// auto first, until the road ends where and as it began.
func closeLoop(pieces []piece) error {
	last := anchor{line: pieces[len(pieces)-1].line}
	if length := measure(pieces); length > 2*track.MaxLength.Float() {
		return last.errorf("%v", checkLength(length))
	}
	closed, culprit := tryClosing(pieces)
	if culprit >= 0 {
		return blame(pieces, closed, culprit)
	}
	copy(pieces, closed)
	if err := checkLength(measure(pieces)); err != nil {
		return last.errorf("%v", err)
	}
	return nil
}

// measure sets where each piece begins, and returns the whole length.
func measure(pieces []piece) (length float64) {
	for i := range pieces {
		pieces[i].from, length = length, length+pieces[i].length
	}
	return length
}

// spareTurn returns the turn that the pieces make beyond a whole number of circles, and that number in radians.
func spareTurn(pieces []piece) (spare, fullTurns float64) {
	var turned float64
	for _, p := range pieces {
		turned += p.angle
	}
	spare = math.Remainder(turned, 2*math.Pi)
	return spare, turned - spare
}

// tryClosing returns the closed pieces, or nil if it found none. The culprit is
// the piece that had to change most beyond its allowance, or -1 if all is well.
func tryClosing(written []piece) (pieces []piece, culprit int) {
	const iterations, tolerance = 60, 1e-4
	pieces = slices.Clone(written)
	_, fullTurns := spareTurn(written)
	for range iterations {
		miss, effects := closingError(pieces, fullTurns)
		if !(miss.Norm(2) < tolerance) {
			correct(pieces, written, miss, effects)
			continue
		}
		culprit, most := -1, 1.0
		for i, p := range pieces {
			if strain := written[i].strain(p.length); strain > most {
				culprit, most = i, strain
			}
		}
		return pieces, culprit
	}
	return nil, len(written) - 1
}

// strain returns the share of the piece's allowance that a new length uses.
func (p *piece) strain(length float64) float64 {
	switch {
	case !p.free:
		return math.Abs(length-p.length) / p.allowance()
	case length < 1 || p.radius > 0 && length > 2*math.Pi*p.radius:
		return math.Inf(1)
	}
	return 0
}

// closingError returns how far the end is from the beginning in x, y and
// heading, and how each changes with the length of each piece.
func closingError(pieces []piece, fullTurns float64) (miss *mat.VecDense, effects *mat.Dense) {
	const leverArm = 100 // weighs radians against metres
	ends, dirs := make([]point, len(pieces)), make([]point, len(pieces))
	pos, dir := point(0), point(1)
	for i := range pieces {
		pos, dir = pieces[i].advance(pos, dir, pieces[i].length)
		ends[i], dirs[i] = pos, dir
	}
	effects = mat.NewDense(3, len(pieces), nil)
	var turned float64
	for i, p := range pieces {
		var curvature float64
		if p.radius > 0 {
			curvature = math.Copysign(1/p.radius, p.angle)
		}
		turned += curvature * p.length
		move := dirs[i] + scale((pos-ends[i])*1i, curvature)
		effects.SetCol(i, []float64{real(move), imag(move), curvature * leverArm})
	}
	return mat.NewVecDense(3, []float64{real(pos), imag(pos), (turned - fullTurns) * leverArm}), effects
}

// correct takes one Newton step towards a closed loop, sharing it among the pieces by their allowances.
func correct(pieces, written []piece, miss *mat.VecDense, effects *mat.Dense) {
	var shared, normal mat.Dense
	shared.Apply(func(_, i int, effect float64) float64 {
		give := written[i].allowance()
		if written[i].free {
			give *= 300
		}
		return effect * give * give
	}, effects)
	normal.Mul(&shared, effects.T())
	var pull, change mat.VecDense
	if pull.SolveVec(&normal, miss) != nil {
		return
	}
	change.MulVec(shared.T(), &pull)
	// Large turns make the step's linear model wrong, so they are taken in parts.
	share := 1.0
	for i, p := range pieces {
		if p.radius > 0 {
			share = min(share, 0.3*p.radius/math.Abs(change.AtVec(i)))
		}
	}
	for i := range pieces {
		pieces[i].length -= share * change.AtVec(i)
	}
}

// blame explains a loop that does not close. A slip of the pen is in one line,
// so it prefers the piece that would put all right with least change to the rest.
func blame(written, closed []piece, culprit int) error {
	const mostTried = 300 // the search takes time with the square of the pieces
	least := math.Inf(1)
	spare, _ := spareTurn(written)
	for i := 0; i < len(written) && len(written) <= mostTried; i++ {
		freed := slices.Clone(written)
		freed[i].free = true
		if p := &freed[i]; p.radius > 0 && (p.angle-spare)*p.angle > 0 {
			p.angle -= spare
			p.length = p.radius * math.Abs(p.angle)
		}
		pieces, other := tryClosing(freed)
		if other >= 0 {
			continue
		}
		strain := written[i].strain(pieces[i].length) / 1000 // only to settle a tie
		for k, p := range pieces {
			strain += freed[k].strain(p.length)
		}
		if strain < least {
			closed, culprit, least = pieces, i, strain
		}
	}
	fault := "the loop cannot close"
	switch {
	case closed == nil:
	case closed[culprit].radius == 0:
		fault += fmt.Sprintf(": this straight would have to be %.0f m long", closed[culprit].length)
	default:
		fault += fmt.Sprintf(": this corner would have to turn %.0f°", closed[culprit].length/closed[culprit].radius*180/math.Pi)
	}
	if !slices.ContainsFunc(written, func(p piece) bool { return p.free }) {
		miss, _ := closingError(written, 0)
		fault += fmt.Sprintf(". As written, the road ends %.0f m from its beginning and %.0f° off its direction; "+
			"write auto for two straights and one corner to have them worked out",
			math.Hypot(miss.AtVec(0), miss.AtVec(1)), math.Abs(spare)*180/math.Pi)
	}
	return anchor{line: written[culprit].line}.errorf("%s", fault)
}

// trace samples closed pieces at even distances.
func trace(pieces []piece) path {
	last := pieces[len(pieces)-1]
	out := path{sourceLength: last.from + last.length}
	count := steps(out.sourceLength)
	pos, dir := point(0), point(1)
	for _, p := range pieces {
		for len(out.points) < count {
			at := out.sourceLength * float64(len(out.points)) / float64(count)
			if at >= p.from+p.length {
				break
			}
			sample, _ := p.advance(pos, dir, at-p.from)
			out.points, out.source = append(out.points, sample), append(out.source, at)
		}
		pos, dir = p.advance(pos, dir, p.length)
	}
	return out
}
