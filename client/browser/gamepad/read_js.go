package gamepad

import "syscall/js"

// Read returns the devices that are plugged in, given what it last returned. A browser shows none until one of its
// buttons is pressed, and some show none on plain HTTP.
func Read(last []State) (states []State) {
	navigator := js.Global().Get("navigator")
	if !navigator.Get("getGamepads").Truthy() {
		return nil
	}
	devices := navigator.Call("getGamepads")
	for i := range devices.Length() {
		device := devices.Index(i)
		if !device.Truthy() {
			continue
		}
		axes, buttons := device.Get("axes"), device.Get("buttons")
		s := State{
			Index: device.Get("index").Int(), Name: device.Get("id").String(), Standard: device.Get("mapping").String() == "standard",
			Axes: make([]float64, axes.Length()), Buttons: make([]float64, buttons.Length()),
		}
		for axis := range s.Axes {
			s.Axes[axis] = axes.Index(axis).Float()
		}
		for button := range s.Buttons {
			s.Buttons[button] = buttons.Index(button).Get("value").Float()
		}
		s.Follow(last)
		states = append(states, s)
	}
	return states
}
