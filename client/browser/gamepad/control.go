package gamepad

import (
	"math"
	"strconv"
)

// State is one reading of a device.
type State struct {
	// Index tells apart the devices that are plugged in. Name is the same for all of one model.
	Index int
	Name  string
	// Standard is set if the buttons and axes are numbered as the constants here say. Most wheels' are not.
	Standard bool
	// Axes run from -1 to 1, and Buttons from 0 to 1.
	Axes, Buttons []float64

	// silent has a bit for each axis that has read exactly zero ever since the device was plugged in.
	silent uint64
}

// Follow carries over what is known of the device from the last reading of them all. Read calls it. A pedal reads as
// zero until it first moves, and without this that is taken for half way down.
func (s *State) Follow(last []State) {
	s.silent = math.MaxUint64
	for _, before := range last {
		if before.Index == s.Index && before.Name == s.Name {
			s.silent = before.silent
		}
	}
	for axis, at := range s.Axes {
		if at != 0 {
			s.silent &^= 1 << axis
		}
	}
}

// The buttons of a standard gamepad.
const (
	A = iota
	B
	X
	Y
	LeftBumper
	RightBumper
	LeftTrigger
	RightTrigger
	Back
	Start
	LeftStickPress
	RightStickPress
	DpadUp
	DpadDown
	DpadLeft
	DpadRight
)

// The axes of a standard gamepad, which run to the right and downwards.
const (
	LeftStickX = iota
	LeftStickY
	RightStickX
	RightStickY
)

const (
	// A hat switch is an axis that rests beyond hatRest, and has a value for each of its directions, hatStep apart.
	hatRest, hatStep = 1.05, 2.0 / 7
	// offCentre is the least that a pedal rests from the middle of its axis.
	offCentre = 0.2
)

// Control is a button, or the stretch of an axis from Rest to Full. It can be stored.
type Control struct {
	IsAxis bool    `msgpack:"axis,omitempty"`
	Index  int     `msgpack:"index"`
	Rest   float64 `msgpack:"rest,omitempty"`
	Full   float64 `msgpack:"full,omitempty"`
}

// Button returns the control of a button.
func Button(index int) Control { return Control{Index: index} }

// Axis returns the stretch of an axis from its middle to full, such as -1 for a stick's left half.
func Axis(index int, full float64) Control { return Control{IsAxis: true, Index: index, Full: full} }

// Value returns how far the control is pushed, from 0 to 1. One that the device lacks, or that reads as no number, rests.
func (c Control) Value(s *State) float64 {
	if !c.IsAxis {
		return share(reading(s.Buttons, c.Index))
	}
	if uint(c.Index) >= uint(len(s.Axes)) || s.silent>>c.Index&1 != 0 {
		return 0
	}
	switch at := s.Axes[c.Index]; {
	case math.IsInf(at, 0):
		return 0
	case math.Abs(c.Rest) > hatRest && math.Abs(at-c.Full) < hatStep/4:
		return 1
	case math.Abs(c.Rest) > hatRest:
		return 0
	default:
		return share((at - c.Rest) / (c.Full - c.Rest))
	}
}

func reading(values []float64, index int) float64 {
	if index < 0 || index >= len(values) || math.IsNaN(values[index]) || math.IsInf(values[index], 0) {
		return 0
	}
	return values[index]
}

func share(x float64) float64 {
	if !(x > 0) {
		return 0
	}
	return min(x, 1)
}

// Overlaps reports whether pushing one of two controls pushes the other.
func (c Control) Overlaps(other Control) bool {
	switch {
	case c.IsAxis != other.IsAxis || c.Index != other.Index:
		return false
	case !c.IsAxis:
		return true
	case math.Abs(c.Rest) > hatRest:
		return math.Abs(c.Full-other.Full) < hatStep/2
	default:
		return math.Abs(c.Rest-other.Rest) > offCentre || (c.Full > c.Rest) == (other.Full > other.Rest)
	}
}

var (
	buttonNames = [...]string{
		"A", "B", "X", "Y", "LB", "RB", "LT", "RT", "Back", "Start", "Left stick press", "Right stick press", "D-pad ↑", "D-pad ↓", "D-pad ←", "D-pad →",
	}
	axisNames = [...][2]string{
		{"Left stick ←", "Left stick →"}, {"Left stick ↑", "Left stick ↓"}, {"Right stick ←", "Right stick →"}, {"Right stick ↑", "Right stick ↓"},
	}
)

// Name names the control to a player, on a standard gamepad or on another device.
func (c Control) Name(standard bool) string {
	number, way := strconv.Itoa(c.Index+1), 0
	if c.Full > c.Rest {
		way = 1
	}
	switch {
	case !c.IsAxis && standard && uint(c.Index) < uint(len(buttonNames)):
		return buttonNames[c.Index]
	case !c.IsAxis:
		return "Button " + number
	case standard && uint(c.Index) < uint(len(axisNames)):
		return axisNames[c.Index][way]
	case math.Abs(c.Rest) > hatRest:
		return "Hat " + [...]string{"↑", "↗", "→", "↘", "↓", "↙", "←", "↖"}[int(math.Round(7*share((c.Full+1)/2)))]
	case math.Abs(c.Rest) > offCentre:
		return "Pedal " + number
	default:
		return "Axis " + number + [...]string{" ←", " →"}[way]
	}
}
