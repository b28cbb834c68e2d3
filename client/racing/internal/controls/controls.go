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

// Merge combines two devices that drive one racer.
func Merge(a, b input.Input) input.Input {
	return input.Input{
		Steer:    int8(min(max(int(a.Steer)+int(b.Steer), input.FullLeft), input.FullRight)),
		Throttle: max(a.Throttle, b.Throttle),
		Brake:    max(a.Brake, b.Brake),
		Buttons:  a.Buttons | b.Buttons,
	}
}

// InputOf returns what a device asks for, given how far each of its actions is pushed, from 0 to 1.
func InputOf(pushed func(Action) float64) input.Input {
	in := input.Input{Steer: Steer(pushed(SteerRight) - pushed(SteerLeft)), Throttle: Pedal(pushed(Throttle)), Brake: Pedal(pushed(Brake))}
	for _, button := range [...]struct {
		action Action
		bit    input.Buttons
	}{{Hop, input.Hop}, {Item, input.Item}, {Reset, input.Reset}, {GearUp, input.GearUp}, {GearDown, input.GearDown}} {
		if pushed(button.action) > 0.5 {
			in.Buttons |= button.bit
		}
	}
	return in
}
