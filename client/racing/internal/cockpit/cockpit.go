package cockpit

import (
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/sim/input"
)

// Game is the name of the rules, which the pad does not link.
const Game = "retick-racing"

// Strip stands for the zone that steers, beside the actions that have a zone each.
const Strip controls.Action = "steer"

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

// Hands is everything that a driver holds at one moment. The zero value holds nothing.
type Hands struct {
	// Analog makes a pedal's height count.
	Analog bool
	// OneThumb is set where the thumb has to leave the throttle to reach a button, so that those hold it open.
	OneThumb bool
	// Tilting is set when Tilt steers, from -1 to 1, and not the strip.
	Tilting bool
	Tilt    float64

	thumbs map[controls.Action]Thumb
}

// Touch takes a change to a zone, and reports whether it gives an order.
func (h *Hands) Touch(zone controls.Action, thumb Thumb) (ordered bool) {
	if h.thumbs == nil {
		h.thumbs = map[controls.Action]Thumb{}
	}
	ordered = thumb.Down && !h.thumbs[zone].Down && zone.IsOrder()
	h.thumbs[zone] = thumb
	return ordered
}

// Input returns what the hands ask for.
func (h *Hands) Input() input.Input {
	in := controls.InputOf(func(action controls.Action) float64 {
		switch thumb := h.thumbs[action]; {
		case !thumb.Down:
			return 0
		case h.Analog && (action == controls.Throttle || action == controls.Brake):
			return lightestTouch + (1-lightestTouch)*max(1-thumb.Y, 0)/fullHeight
		default:
			return 1
		}
	})
	if strip := h.thumbs[Strip]; h.Tilting {
		in.Steer = controls.Steer(h.Tilt)
	} else if strip.Down {
		in.Steer = controls.Steer((strip.X - 0.5) / steerReach)
	}
	if h.OneThumb && in.Buttons.Has(input.Hop|input.Item|input.GearUp) && in.Brake == 0 {
		in.Throttle = input.Full
	}
	return in
}

// Pack returns an input as the rules pack it.
func Pack(in input.Input) [4]byte {
	return [4]byte{byte(in.Steer), in.Throttle, in.Brake, byte(in.Buttons)}
}
