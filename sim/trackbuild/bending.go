package trackbuild

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// band is a corridor around a loop: at each point, a range of offsets along its left normal.
type band struct {
	centre, normal []point
	low, high      []float64
}

func newBand(centre []point) band {
	n := len(centre)
	normal := collect(directions(centre), func(dir *point) point { return *dir * 1i })
	return band{centre: centre, normal: normal, low: make([]float64, n), high: make([]float64, n)}
}

func (b band) points(offsets []float64) []point {
	points := make([]point, len(offsets))
	for i, offset := range offsets {
		points[i] = b.centre[i] + scale(b.normal[i], offset)
	}
	return points
}

// leastBending returns the offsets of the loop within the band that minimises
// ∫ (stiffness·curvature² + tension) ds. Tension trades bending for a shorter line.
//
// It is Gauss-Newton under a primal-dual barrier. Each step solves one banded
// system, so the time is linear in the length.
func (b band) leastBending(stiffness []float64, tension float64) []float64 {
	const (
		iterations   = 45
		firstBarrier = 1e-3
		lastBarrier  = 1e-10
		shrink       = 0.6
		toBoundary   = 0.95 // of the way to a bound, in one step
	)
	n := len(b.centre)
	offsets, lowForce, highForce := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range offsets {
		offsets[i] = (b.low[i] + b.high[i]) / 2
		lowForce[i] = firstBarrier / (offsets[i] - b.low[i])
		highForce[i] = lowForce[i]
	}
	system := newLoopSystem(n)
	barrier := firstBarrier
	for range iterations {
		system.reset()
		b.addEnergy(system, b.points(offsets), stiffness, tension)
		for i, offset := range offsets {
			below, above := offset-b.low[i], b.high[i]-offset
			system.add(i, i, lowForce[i]/below+highForce[i]/above)
			*system.value(i) += barrier/below - barrier/above
		}
		if !system.solve() {
			break
		}
		share := 1.0
		for i, offset := range offsets {
			move := *system.value(i)
			share = min(share, toBoundary/max(-move/(offset-b.low[i]), move/(b.high[i]-offset), toBoundary))
		}
		for i := range offsets {
			below, above, move := offsets[i]-b.low[i], b.high[i]-offsets[i], *system.value(i)
			offsets[i] += share * move
			lowForce[i] = max((barrier-lowForce[i]*move)/below, lowForce[i]/10)
			highForce[i] = max((barrier+highForce[i]*move)/above, highForce[i]/10)
		}
		barrier = max(barrier*shrink, lastBarrier)
	}
	return offsets
}

// addEnergy adds the energy's approximate Hessian and its downhill gradient.
func (b band) addEnergy(system *loopSystem, points []point, stiffness []float64, tension float64) {
	n := len(points)
	for i, here := range points {
		at := [3]int{wrap(i-1, n), i, (i + 1) % n}
		in, out := here-points[at[0]], points[at[2]]-here
		inLength, outLength := norm(in), norm(out)
		// How each chord's angle and length change as one of its ends moves.
		inTurn, outTurn := scale(in*1i, 1/(inLength*inLength)), scale(out*1i, 1/(outLength*outLength))
		inDir, outDir := scale(in, 1/inLength), scale(out, 1/outLength)
		turnBy := [3]point{inTurn, -inTurn - outTurn, outTurn}
		lengthBy := [3]point{-inDir / 2, (inDir - outDir) / 2, outDir / 2}

		angle, length := turn(in, out), (inLength+outLength)/2
		weight := math.Sqrt(stiffness[i] / length)
		var slope [3]float64
		for k, j := range at {
			stretch := dot(lengthBy[k], b.normal[j])
			slope[k] = weight * (dot(turnBy[k], b.normal[j]) - angle*stretch/(2*length))
			*system.value(j) -= 2*weight*angle*slope[k] + tension*stretch
			for l := range k + 1 {
				system.add(j, at[l], 2*slope[k]*slope[l])
			}
		}
		// The second term of the pull stands for what Gauss-Newton drops, which is large in a hairpin.
		pull := (tension + stiffness[i]*angle*angle/(length*length)) / outLength
		system.add(i, i, pull)
		system.add(at[2], at[2], pull)
		system.add(i, at[2], -pull)
	}
}

// loopSystem is a positive-definite linear system that couples each unknown with
// two neighbours each way round a loop. Numbering them from both ends in turn
// makes its matrix a plain band.
type loopSystem struct {
	matrix blas64.SymmetricBand
	values []float64
}

func newLoopSystem(n int) *loopSystem {
	const width = 4
	matrix := blas64.SymmetricBand{Uplo: blas.Upper, N: n, K: width, Stride: width + 1, Data: make([]float64, n*(width+1))}
	return &loopSystem{matrix: matrix, values: make([]float64, n)}
}

func (s *loopSystem) row(i int) int { return min(2*i, 2*(s.matrix.N-i)-1) }

func (s *loopSystem) reset() {
	clear(s.matrix.Data)
	clear(s.values)
}

func (s *loopSystem) add(i, j int, amount float64) {
	i, j = min(s.row(i), s.row(j)), max(s.row(i), s.row(j))
	s.matrix.Data[i*s.matrix.Stride+j-i] += amount
}

// value is an entry of the right-hand side before solve, and of the solution after it.
func (s *loopSystem) value(i int) *float64 { return &s.values[s.row(i)] }

func (s *loopSystem) solve() bool {
	factor, ok := lapack64.Pbtrf(s.matrix)
	if ok {
		lapack64.Pbtrs(factor, blas64.General{Rows: s.matrix.N, Cols: 1, Stride: 1, Data: s.values})
	}
	return ok
}
