//go:build !js

package desktop

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/retick/retick/client/browser/gamepad"
)

// readGamepads returns those that are plugged in. Ebitengine numbers the standard layout as a browser does.
func readGamepads(last []gamepad.State) (states []gamepad.State) {
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		s := gamepad.State{Index: int(id), Name: ebiten.GamepadName(id), Standard: ebiten.IsStandardGamepadLayoutAvailable(id)}
		if s.Standard {
			for axis := range ebiten.StandardGamepadAxisMax + 1 {
				s.Axes = append(s.Axes, ebiten.StandardGamepadAxisValue(id, axis))
			}
			for button := range ebiten.StandardGamepadButtonMax + 1 {
				s.Buttons = append(s.Buttons, ebiten.StandardGamepadButtonValue(id, button))
			}
		} else {
			for axis := range ebiten.GamepadAxisCount(id) {
				s.Axes = append(s.Axes, ebiten.GamepadAxisValue(id, axis))
			}
			s.Buttons = make([]float64, ebiten.GamepadButtonCount(id))
			for button := range s.Buttons {
				if ebiten.IsGamepadButtonPressed(id, ebiten.GamepadButton(button)) {
					s.Buttons[button] = 1
				}
			}
		}
		s.Follow(last)
		states = append(states, s)
	}
	return states
}
