package gamepad

import (
	"maps"
	"slices"
	"time"
)

// Command is what a control means in a menu.
type Command string

// The commands. Up and Down move from control to control. Left and Right change a list or a slider, and otherwise move too.
const (
	Confirm Command = "confirm"
	Menu    Command = "menu"
	Up      Command = "up"
	Down    Command = "down"
	Left    Command = "left"
	Right   Command = "right"
)

// SettleTime is how long a page that follows a match should ignore gamepads, whose buttons are still being hammered.
const SettleTime = time.Second

// The gap between these keeps an axis that trembles from pressing twice.
const pressedAbove, releasedBelow = 0.6, 0.3

// Layout gives the controls of each command. A game may add commands of its own.
type Layout map[Command][]Control

var (
	standardLayout = Layout{
		Confirm: {Button(A)}, Menu: {Button(Start)},
		Up: {Button(DpadUp), Axis(LeftStickY, -1)}, Down: {Button(DpadDown), Axis(LeftStickY, 1)},
		Left: {Button(DpadLeft), Axis(LeftStickX, -1)}, Right: {Button(DpadRight), Axis(LeftStickX, 1)},
	}
	// otherLayout counts only on what every wheel and gamepad has. Any axis but the first may be a pedal.
	otherLayout = Layout{Confirm: {Button(0)}, Menu: {Button(Start)}, Up: {Axis(0, -0.4)}, Down: {Axis(0, 0.4)}}
)

// DefaultLayout returns a new copy of the layout for standard gamepads, or of that for all other devices.
func DefaultLayout(standard bool) Layout {
	if standard {
		return maps.Clone(standardLayout)
	}
	return maps.Clone(otherLayout)
}

// Press is a command that a device has just given.
type Press struct {
	Gamepad int
	Command Command
}

// Menus notices when commands are given. The zero value uses the default layouts.
type Menus struct {
	// LayoutOf, if set, gives each device's layout.
	LayoutOf func(*State) Layout

	held []Press
}

// Update takes a reading of every device, and returns what has been pressed since the last.
func (m *Menus) Update(states []State) (presses []Press) {
	var held []Press
	for i := range states {
		s, layout := &states[i], otherLayout
		if m.LayoutOf != nil {
			layout = m.LayoutOf(s)
		} else if s.Standard {
			layout = standardLayout
		}
		for command, controls := range layout {
			press, value := Press{s.Index, command}, 0.0
			for _, control := range controls {
				value = max(value, control.Value(s))
			}
			if was := slices.Contains(m.held, press); was && value >= releasedBelow {
				held = append(held, press)
			} else if value > pressedAbove {
				held, presses = append(held, press), append(presses, press)
			}
		}
	}
	m.held = held
	return presses
}
