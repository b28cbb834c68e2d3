// Package controls turns keys, gamepads, fingers and a phone's tilt into a driver's input. It is
// plain Go: each platform tells it what its devices read.
package controls

import (
	"math"

	"github.com/retick/retick/sim/input"
)

// Steer turns a position from -1, full left, to 1 into steering. Anything that is no finite number
// counts as the centre.
func Steer(position float64) int8 { return int8(math.Round(clamp(position, -1, 1) * input.FullRight)) }

// Pedal turns a position from 0 to 1 into throttle or brake. Anything that is no finite number
// counts as released.
func Pedal(position float64) uint8 { return uint8(math.Round(clamp(position, 0, 1) * input.Full)) }

func clamp(value, low, high float64) float64 {
	if !finite(value) {
		return 0
	}
	return min(max(value, low), high)
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// pastDeadZone ignores travel within zone of rest, and stretches the rest to reach 1.
func pastDeadZone(position, zone float64) float64 {
	return math.Copysign(max(math.Abs(position)-zone, 0)/(1-zone), position)
}

// Merge combines two devices that drive one racer.
func Merge(a, b input.Input) input.Input {
	return input.Input{
		Steer:    int8(min(max(int(a.Steer)+int(b.Steer), input.FullLeft), input.FullRight)),
		Throttle: max(a.Throttle, b.Throttle),
		Brake:    max(a.Brake, b.Brake),
		Buttons:  a.Buttons | b.Buttons,
	}
}

// Switches are controls that are either on or off.
type Switches struct {
	Left, Right, Throttle, Brake, Hop, Item, Reset bool
}

// Input returns what the switches ask for.
func (s Switches) Input() input.Input {
	return input.Input{
		Steer:    when[int8](s.Right, input.FullRight) + when[int8](s.Left, input.FullLeft),
		Throttle: when[uint8](s.Throttle, input.Full),
		Brake:    when[uint8](s.Brake, input.Full),
		Buttons:  when(s.Hop, input.Hop) | when(s.Item, input.Item) | when(s.Reset, input.Reset),
	}
}

func when[T ~int8 | ~uint8](on bool, value T) T {
	if on {
		return value
	}
	return 0
}

// Gamepad is one reading of a gamepad.
type Gamepad struct {
	Switches
	// Stick runs from -1 to 1, and the triggers from 0 to 1.
	Stick, LeftTrigger, RightTrigger float64
}

const (
	stickDeadZone   = 0.12
	triggerDeadZone = 0.05
)

// Input returns what the gamepad asks for.
func (g Gamepad) Input() input.Input {
	return Merge(g.Switches.Input(), input.Input{
		Steer:    Steer(pastDeadZone(g.Stick, stickDeadZone)),
		Throttle: Pedal(pastDeadZone(g.RightTrigger, triggerDeadZone)),
		Brake:    Pedal(pastDeadZone(g.LeftTrigger, triggerDeadZone)),
	})
}
