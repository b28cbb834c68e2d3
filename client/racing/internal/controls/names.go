package controls

import (
	"slices"
	"strings"

	"github.com/retick/retick/client/browser/gamepad"
)

// TouchKind is the kind of a touch screen's controls.
const TouchKind = "touch"

// Names says what one driver's controls are called.
type Names struct {
	// Kind is the same for devices on which the controls are in the same places.
	Kind string
	// Of returns "" for an action that has no control.
	Of func(Action) string
	// Unmapped is set for a device that has yet to be set up. SetUpAt says where, unless that is under Controls.
	Unmapped bool
	SetUpAt  string
}

// Bound names every control that a device has for an action.
func (r *Rig) Bound(device Device, action Action) (names []string) {
	if !device.Gamepad {
		if key := r.bindings.key(device.Index, action); key != "" {
			return []string{key.Name()}
		}
		return map[Action][]string{Menu: {"Esc", "P"}, Camera: {"C"}}[action]
	}
	state := r.gamepad(device.Index)
	if state == nil {
		state = &gamepad.State{Standard: true}
	}
	for _, control := range r.layoutOf(state)[gamepad.Command(action)] {
		names = append(names, control.Name(state.Standard))
	}
	return names
}

// NamesOf returns the names of a device's controls, with those of its pedals if they have a plug of their own.
func (r *Rig) NamesOf(device Device) Names {
	state := r.gamepad(device.Index)
	if !device.Gamepad || state == nil {
		return r.firstOf(device.String(), device)
	}
	parts := []Device{device}
	for _, other := range r.gamepads {
		if other.Index != device.Index && r.holder(other.Index) == device {
			parts = append(parts, Device{Gamepad: true, Index: other.Index})
		}
	}
	names := r.firstOf("gamepad", parts...)
	if !state.Standard {
		names.Kind, names.Unmapped = state.Name, r.Unmapped(state)
	}
	return names
}

// NamesInUse returns the names for a driver who is alone. One who steers with the arrows has a hand free for the letters.
func (r *Rig) NamesInUse() Names {
	device := r.InUse()
	if device.Gamepad {
		return r.NamesOf(device)
	}
	steering, rest := r.firstOf("", device, Device{Index: wasd + arrows - device.Index}), r.firstOf("", Device{Index: wasd}, Device{Index: arrows})
	return Names{Kind: "keyboard", Of: func(action Action) string {
		if slices.Contains(Driving[:4], action) {
			return steering.Of(action)
		}
		return rest.Of(action)
	}}
}

func (r *Rig) firstOf(kind string, devices ...Device) Names {
	return Names{Kind: kind, Of: func(action Action) string {
		for _, device := range devices {
			if names := r.Bound(device, action); len(names) > 0 {
				return names[0]
			}
		}
		return ""
	}}
}

// Spelt puts a text's arrows into words, for a font that has none.
func Spelt(text string) string {
	for _, arrow := range [...][2]string{
		{"←", "left"}, {"→", "right"}, {"↑", "up"}, {"↓", "down"}, {"↖", "up-left"}, {"↗", "up-right"}, {"↙", "down-left"}, {"↘", "down-right"},
	} {
		text = strings.ReplaceAll(text, arrow[0], arrow[1])
	}
	return text
}
