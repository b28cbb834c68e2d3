package controls

import (
	"strconv"

	"github.com/retick/retick/sim/input"
)

// Device is what one of several drivers at a screen holds: a gamepad, or part of the keyboard.
type Device struct {
	Gamepad bool
	// Index is the gamepad's number, or an index into [Layouts].
	Index int
}

// Rig is every device of one computer. The zero value touches nothing.
type Rig struct {
	Keyboard Keyboard
	// Gamepads holds those that are plugged in, by number.
	Gamepads map[int]Gamepad
	Touch    input.Input
}

// Input returns what one device asks for. A gamepad that is gone asks for nothing.
func (r *Rig) Input(device Device) input.Input {
	if device.Gamepad {
		return r.Gamepads[device.Index].Input()
	}
	return r.Keyboard.Input(&Layouts[device.Index])
}

// Any returns the input of a driver who has the computer to themselves, and may pick up any device.
func (r *Rig) Any() input.Input {
	merged := Merge(r.Touch, Merge(r.Input(Device{Index: 0}), r.Input(Device{Index: 1})))
	for _, gamepad := range r.Gamepads {
		merged = Merge(merged, gamepad.Input())
	}
	return merged
}

// String names the device, and so the driver who holds it.
func (d Device) String() string {
	if d.Gamepad {
		return "Gamepad " + strconv.Itoa(d.Index+1)
	}
	return Layouts[d.Index].Name
}
