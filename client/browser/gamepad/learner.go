package gamepad

import (
	"math"
	"time"
)

const (
	// leastTravel is above a worn stick's jitter, and below a quarter turn of a wheel that makes two and a half.
	leastTravel = 0.15
	// restTime tells an axis that has been let go from one that is passing its rest.
	restTime = 250 * time.Millisecond
	// pedalEnd is the least that a pedal reads as it leaves its rest.
	pedalEnd = 0.8
)

// Learner finds the control that a player pushes all the way and then lets go, and with it an axis's rest and travel.
// The zero value takes its first reading as the device at rest.
type Learner struct {
	axes []axisWatch
	// A button is armed once it has been seen up, since the one that asked for the lesson may still be down.
	armed, pressed []bool
	started        bool
}

// axisWatch is what one axis has done.
type axisWatch struct {
	start, low, high float64
	// first is the first reading that differs from start.
	first     float64
	restingOn time.Duration
}

// Watch takes a reading of the device, and the time since the last. It returns the control once there is one.
func (l *Learner) Watch(s *State, elapsed time.Duration) (found Control, ok bool) {
	if !l.started {
		l.started, l.armed, l.pressed = true, make([]bool, len(s.Buttons)), make([]bool, len(s.Buttons))
		for i := range s.Axes {
			at := reading(s.Axes, i)
			l.axes = append(l.axes, axisWatch{start: at, low: at, high: at, first: at})
		}
	}
	for i := range l.armed {
		switch value := Button(i).Value(s); {
		case value < releasedBelow && l.pressed[i]:
			return Button(i), true
		case value < releasedBelow:
			l.armed[i] = true
		case value > pressedAbove:
			l.pressed[i] = l.armed[i]
		}
	}
	// A stick never moves along one axis alone, so the one that went furthest is meant.
	furthest := leastTravel
	for i := range l.axes {
		control, settled := l.axes[i].follow(reading(s.Axes, i), elapsed)
		if travel := math.Abs(control.Full - control.Rest); travel > furthest {
			control.Index = i
			furthest, found, ok = travel, control, settled
		}
	}
	return found, ok
}

// follow returns the stretch that the axis has covered, and whether it has come back to rest.
func (w *axisWatch) follow(at float64, elapsed time.Duration) (Control, bool) {
	if w.first == w.start {
		w.first = at
	}
	w.low, w.high = min(w.low, at), max(w.high, at)
	c := Control{IsAxis: true, Rest: w.start, Full: w.low}
	// An axis reads exactly zero until its device first reports it. A pedal or a hat then leaps to its true rest.
	switch leapt, crossed := w.start == 0 && math.Abs(w.first) > pedalEnd, w.low < -offCentre && w.high > offCentre; {
	case !leapt:
	case at == w.first && !crossed:
		return Control{}, false
	case crossed && w.first > 0:
		c.Rest = w.high
	case crossed:
		c.Rest = w.low
	}
	if w.high-c.Rest > c.Rest-w.low {
		c.Full = w.high
	}
	if math.Abs(at-c.Rest) > max(math.Abs(c.Full-c.Rest)/4, leastTravel/2) || math.Abs(c.Rest) > hatRest && at != c.Rest {
		w.restingOn = 0
	} else if c.Full != c.Rest {
		w.restingOn += elapsed
	}
	if math.Abs(c.Rest) <= offCentre {
		c.Rest = 0
	}
	if w.high-w.low < leastTravel {
		return Control{}, false
	}
	return c, w.restingOn >= restTime
}
