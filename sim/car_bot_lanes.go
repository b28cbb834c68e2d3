package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// lane names a way round the track. The left and right ones keep to their halves of the road, so that two cars can
// take a corner side by side. The pit lane's is the racing line, but for a visit to the pits.
type lane uint8

const (
	racingLane lane = iota
	leftLane
	rightLane
	pitLane
	laneCount
)

// pitApproach is the distance over which the pit lane's line leaves the racing line, and over which it rejoins.
const pitApproach = 120 * metre

// lanePoint is a lane at one station.
type lanePoint struct {
	offset, curvature fixed.Num
	heading           fixed.Angle
	// inside is the side of the next real corner: 1 for the left, -1 for the right.
	inside int8
}

type carLanes [laneCount][]lanePoint

// laneLines returns the track with each lane as its racing line.
func laneLines(t *track.Track) [laneCount]*track.Track {
	const (
		edgeMargin   = metre * 3 / 2
		middleMargin = metre * 3 / 2
	)
	count := len(t.Stations)
	left, right, pit := make([]fixed.Num, count), make([]fixed.Num, count), make([]fixed.Num, count)
	for i := range t.Stations {
		s := &t.Stations[i]
		high, low := s.Edges[track.Left].Road-edgeMargin, edgeMargin-s.Edges[track.Right].Road
		across := (s.Line - low).Div(high-low).Clamp(0, whole)
		middle := (high + low) / 2
		left[i] = fixed.Lerp(min(middle+middleMargin, high), high, across)
		right[i] = fixed.Lerp(low, max(middle-middleMargin, low), across)
		pit[i] = pitOffset(t, fixed.Num(i)*track.Spacing)
	}
	return [...]*track.Track{t, t.WithLine(smoothed(left)), t.WithLine(smoothed(right)), t.WithLine(smoothed(pit))}
}

func pitOffset(t *track.Track, progress fixed.Num) fixed.Num {
	station := t.At(progress)
	if !t.HasPit() {
		return station.Line
	}
	share := whole
	if station.Flags&track.PitLane == 0 {
		share = max(whole-min(t.Wrap(t.Pit.Fork-progress), t.Wrap(progress-t.Pit.Merge)).Div(pitApproach), 0)
	}
	return fixed.Lerp(station.Line, t.PitLine(progress), share.Mul(share).Mul(3*whole-2*share))
}

// smoothed takes the kinks out of a closed line.
func smoothed(offsets []fixed.Num) []fixed.Num {
	count := len(offsets)
	for range 3 {
		next := make([]fixed.Num, count)
		for i := range next {
			next[i] = (offsets[(i+count-1)%count] + offsets[i] + offsets[(i+1)%count]) / 3
		}
		offsets = next
	}
	return offsets
}

func newCarLanes(lines [laneCount]*track.Track) carLanes {
	const corner = whole / 120
	var lanes carLanes
	for l, line := range lines {
		lanes[l] = make([]lanePoint, len(line.Stations))
		inside := int8(1)
		for n := 2*len(line.Stations) - 1; n >= 0; n-- {
			i := n % len(line.Stations)
			s := &line.Stations[i]
			if s.LineCurvature.Abs() > corner {
				inside = int8(s.LineCurvature.Sign())
			}
			lanes[l][i] = lanePoint{s.Line, s.LineCurvature, s.LineHeading, inside}
		}
	}
	return lanes
}

// A guide is solved at these reciprocals of the share of grip. In a corner, the reciprocal of the squared speed is
// linear in them, downforce or not, so a few steps serve for any tyres, wake and weather.
const (
	guideSteps   = 4
	slownessBits = 12 // more than a Num has
)

func guideSlips() [guideSteps]fixed.Num {
	return [...]fixed.Num{whole, whole * 5 / 4, whole * 7 / 4, 4 * whole}
}

// carGuide holds, for each lane and station, the reciprocal of the square of the highest speed from which one model
// makes every corner ahead.
type carGuide [laneCount][][guideSteps]int32

func (t *carTuning) newGuide(lines [laneCount]*track.Track, m *carModel) *carGuide {
	// Braking takes load off the rear, which a point mass does not know.
	const brakingShare = whole * 96 / 100
	var guide carGuide
	for l, line := range lines {
		guide[l] = make([][guideSteps]int32, len(line.Stations))
		for step, slip := range guideSlips() {
			limits := t.limits(m)
			limits.TopSpeed = m.topSpeed * 13 / 10
			limits = slipped(limits, slip)
			limits.Brake, limits.AeroBrake = limits.Brake.MulDiv(brakingShare, slip), limits.AeroBrake.MulDiv(brakingShare, slip)
			limits.MaxBrake, limits.Drag = limits.MaxBrake.Mul(brakingShare), limits.Drag.Mul(whole-t.wakeDrag)
			if lane(l) == pitLane {
				limits.PitSpeed = line.Pit.Limit
			}
			for i, speed := range line.Envelope(limits) {
				guide[l][i][step] = int32((whole << slownessBits).Div(speed.Mul(speed)))
			}
		}
	}
	return &guide
}

// slipped divides the cornering in some limits by a reciprocal of the share of grip.
func slipped(limits track.Limits, slip fixed.Num) track.Limits {
	limits.Grip, limits.AeroGrip, limits.MaxGrip = limits.Grip.Div(slip), limits.AeroGrip.Div(slip), limits.MaxGrip.Div(slip)
	return limits
}

// gripStep places a share of grip among the guide's steps, as a whole step and a fraction.
func gripStep(share fixed.Num) fixed.Num {
	slips := guideSlips()
	slip, step := whole.Div(share.Clamp(whole/4+1, whole)), 0
	for step < guideSteps-2 && slip >= slips[step+1] {
		step++
	}
	return fixed.FromInt(step) + min((slip-slips[step]).Div(slips[step+1]-slips[step]), whole-1)
}

// slowness returns a guide's entry at a gripStep.
func (g *carGuide) slowness(l lane, station int32, step fixed.Num) fixed.Num {
	entry, below := &g[l][station], step.Floor()
	return fixed.Lerp(fixed.Num(entry[below]), fixed.Num(entry[below+1]), step&(whole-1))
}

// squaredSpeed undoes slowness.
func squaredSpeed(slowness fixed.Num) fixed.Num { return quotient(whole<<slownessBits, slowness) }
