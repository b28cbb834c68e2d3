package stage

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/retick/retick/client/racing/internal/controls"
)

// Command is what a gamepad's button means outside driving.
type Command uint8

// The commands.
const (
	Confirm Command = iota
	Menu
	ChangeCamera
	Up
	Down
	Left
	Right
)

var commands = map[ebiten.StandardGamepadButton]Command{
	ebiten.StandardGamepadButtonRightBottom: Confirm,
	ebiten.StandardGamepadButtonCenterRight: Menu,
	ebiten.StandardGamepadButtonCenterLeft:  ChangeCamera,
	ebiten.StandardGamepadButtonLeftTop:     Up,
	ebiten.StandardGamepadButtonLeftLeft:    Left,
	ebiten.StandardGamepadButtonLeftBottom:  Down,
	ebiten.StandardGamepadButtonLeftRight:   Right,
}

// ReadGamepads replaces the rig's gamepads with those now plugged in, and calls pressed for each
// command that one has just given. Call it from [Program.Update].
func ReadGamepads(rig *controls.Rig, pressed func(gamepad int, command Command)) {
	if rig.Gamepads == nil {
		rig.Gamepads = map[int]controls.Gamepad{}
	}
	clear(rig.Gamepads)
	for _, id := range ebiten.AppendGamepadIDs(make([]ebiten.GamepadID, 0, 8)) {
		if !ebiten.IsStandardGamepadLayoutAvailable(id) {
			rig.Gamepads[int(id)] = readUnknown(id)
			continue
		}
		rig.Gamepads[int(id)] = readStandard(id)
		for button, command := range commands {
			if inpututil.IsStandardGamepadButtonJustPressed(id, button) {
				pressed(int(id), command)
			}
		}
	}
}

func readStandard(id ebiten.GamepadID) controls.Gamepad {
	held := func(button ebiten.StandardGamepadButton) bool {
		return ebiten.IsStandardGamepadButtonPressed(id, button)
	}
	return controls.Gamepad{
		Stick:        ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal),
		LeftTrigger:  ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButtonFrontBottomLeft),
		RightTrigger: ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButtonFrontBottomRight),
		Switches: controls.Switches{
			Left: held(ebiten.StandardGamepadButtonLeftLeft), Right: held(ebiten.StandardGamepadButtonLeftRight),
			Throttle: held(ebiten.StandardGamepadButtonRightBottom), Brake: held(ebiten.StandardGamepadButtonRightRight),
			Hop:   held(ebiten.StandardGamepadButtonFrontTopRight),
			Item:  held(ebiten.StandardGamepadButtonFrontTopLeft) || held(ebiten.StandardGamepadButtonRightLeft),
			Reset: held(ebiten.StandardGamepadButtonRightTop),
		},
	}
}

// readUnknown makes do with the first axis and the first four buttons.
func readUnknown(id ebiten.GamepadID) controls.Gamepad {
	held := func(button ebiten.GamepadButton) bool { return ebiten.IsGamepadButtonPressed(id, button) }
	return controls.Gamepad{
		Stick:    ebiten.GamepadAxisValue(id, 0),
		Switches: controls.Switches{Throttle: held(0), Brake: held(1), Item: held(2), Hop: held(3)},
	}
}
