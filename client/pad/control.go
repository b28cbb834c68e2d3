package pad

import (
	"math"
	"unsafe"
)

const (
	// A stick is at its end at stickReach of the way from the middle of its zone to the edge, and rests within deadZone of that.
	stickReach, deadZone = 0.7, 0.15
	// firmPush is what the lesson takes as meant.
	firmPush = 2.0 / 3
)

// Control is one stick or button. It writes to fields of the input that is given to [Run].
type Control struct {
	label, lesson string
	isStick       bool
	write         func(thumb)
	// command, unless nil, is sent at each press.
	command []byte
}

// thumb is a finger on a control. x and y run from -1 to 1, to the right and downwards.
type thumb struct {
	down bool
	x, y float64
}

// Stick returns a stick that sets x and y, to the right and downwards, up to the highest value of their type.
func Stick[Axis ~int8 | ~int16](label string, x, y *Axis) Control {
	full := float64(int(1)<<(8*unsafe.Sizeof(*x)-1) - 1)
	return Control{label: label, isStick: true, write: func(t thumb) { *x, *y = Axis(math.Round(t.x*full)), Axis(math.Round(t.y*full)) }}
}

// Button returns a button that sets held. Tag that field as a press, and no tap is lost.
func Button(label string, held *bool) Control {
	return Control{label: label, write: func(t thumb) { *held = t.down }}
}

// Command returns a button that sends a command at each press: an order that is never guessed, and is stepped once.
func Command(label string, data []byte) Control {
	return Control{label: label, write: func(thumb) {}, command: append([]byte{}, data...)}
}

// Teach returns the control as a step of the lesson, which a firm push of it completes. Steps are in the controls' order.
func (c Control) Teach(instruction string) Control {
	c.lesson = instruction
	return c
}

// thumbAt takes a place in a control's zone, from 0 at its left and its top to 1, and beyond once the finger has slid off.
func thumbAt(down bool, x, y float64) thumb {
	x, y = (2*x-1)/stickReach, (2*y-1)/stickReach
	distance := math.Hypot(x, y)
	if !down || !(distance > deadZone) || math.IsInf(distance, 0) {
		return thumb{down: down}
	}
	scale := min((distance-deadZone)/(1-deadZone), 1) / distance
	return thumb{true, x * scale, y * scale}
}

func (c Control) isFirm(t thumb) bool {
	return t.down && (!c.isStick || math.Hypot(t.x, t.y) >= firmPush)
}
