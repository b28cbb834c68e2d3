package cockpit

import (
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/sim/input"
)

// Game is the name of the rules, which the pad does not link.
const Game = "retick-racing"

const (
	// A pedal gives lightestTouch at its bottom edge, and everything from fullHeight of the way up.
	lightestTouch, fullHeight = 0.15, 0.5
	// steerReach is how far from the middle of the strip, as a share of its width, full lock is.
	steerReach = 0.35
)

// Thumb is a finger on a control. X and Y run from 0, at its left and its top, to 1.
type Thumb struct {
	Down bool
	X, Y float64
}

// Hands is everything that a guest holds at one moment.
type Hands struct {
	Strip, Throttle, Brake Thumb
	Hop, Item, Reset       bool
	// Tilting is set when Tilt steers, and not the strip.
	Tilting bool
	Tilt    int8
}

// Input returns what the hands ask for.
func (h Hands) Input() input.Input {
	in := controls.Switches{Hop: h.Hop, Item: h.Item, Reset: h.Reset}.Input()
	in.Throttle, in.Brake = h.Throttle.pedal(), h.Brake.pedal()
	if h.Tilting {
		in.Steer = h.Tilt
		return in
	}
	if h.Strip.Down {
		in.Steer = controls.Steer((h.Strip.X - 0.5) / steerReach)
	}
	// One thumb steers, so the other has to leave the throttle to reach a button.
	if (h.Hop || h.Item) && !h.Brake.Down {
		in.Throttle = input.Full
	}
	return in
}

func (t Thumb) pedal() uint8 {
	if !t.Down {
		return 0
	}
	return controls.Pedal(lightestTouch + (1-lightestTouch)*max(1-t.Y, 0)/fullHeight)
}

// Pack returns an input as the rules pack it.
func Pack(in input.Input) [4]byte {
	return [4]byte{byte(in.Steer), in.Throttle, in.Brake, byte(in.Buttons)}
}
