package controls

import (
	"slices"
	"strings"

	"github.com/retick/retick/sim/input"
)

// Key names a key by its place on the keyboard, as a browser's KeyboardEvent.code does.
type Key string

// Layout is the part of a keyboard that one driver uses.
type Layout struct {
	Name string
	// keys are the defaults of Driving, and then of Gears.
	keys []Key
}

// Layouts are the four that can share a keyboard. A driver who is alone has the first two.
var Layouts = [...]Layout{
	{"WASD", []Key{
		"KeyA", "KeyD", "KeyW", "KeyS", "Space", "KeyE", "KeyR", "KeyX", "KeyZ", "KeyQ", "KeyF", "KeyT",
		"Digit1", "Digit2", "Digit3", "Digit4", "Digit5", "Digit6", "Digit7", "Digit8",
	}},
	{"Arrows", []Key{"ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Period", "Slash", "Comma", "Quote", "Semicolon", "Backslash", "BracketLeft", "BracketRight"}},
	{"UHJK", []Key{"KeyH", "KeyK", "KeyU", "KeyJ", "KeyB", "KeyI", "KeyY", "KeyO", "KeyM", "Digit9", "Digit0", "Minus"}},
	{"Number pad", []Key{"Numpad4", "Numpad6", "Numpad8", "Numpad5", "Numpad0", "Numpad9", "Numpad7", "NumpadAdd", "NumpadSubtract", "NumpadMultiply", "Numpad1", "Numpad3"}},
}

const wasd, arrows = 0, 1

// keyActions are those that a layout's keys stand for, in order.
var keyActions = slices.Concat(Driving, Gears)

// pageKeys do the same for every driver, so none can be bound.
var pageKeys = map[Key]string{"KeyC": "changes the camera", "KeyL": "shows the racing line", "KeyN": "shows the network", "KeyP": "pauses"}

var keyNames = map[string]string{
	"ArrowLeft": "←", "ArrowRight": "→", "ArrowUp": "↑", "ArrowDown": "↓", "Period": ".", "Comma": ",", "Slash": "/", "Backslash": `\`,
	"Quote": "'", "Backquote": "`", "Semicolon": ";", "BracketLeft": "[", "BracketRight": "]", "Minus": "-", "Equal": "=",
	"Add": "+", "Subtract": "-", "Multiply": "*", "Divide": "/", "Decimal": ".", "ShiftLeft": "Left Shift", "ShiftRight": "Right Shift",
}

// Name returns what a US keyboard has on the key.
func (k Key) Name() string {
	name, onPad := strings.CutPrefix(strings.TrimPrefix(strings.TrimPrefix(string(k), "Key"), "Digit"), "Numpad")
	if sign, known := keyNames[name]; known {
		name = sign
	}
	if onPad {
		return "Num " + name
	}
	return name
}

// objection says why a key cannot be bound, if it cannot.
func (k Key) objection() string {
	name := string(k)
	if use, kept := pageKeys[k]; kept {
		return k.Name() + " " + use + "."
	}
	function := len(name) > 1 && name[0] == 'F' && name[1] <= '9'
	if function || name == "" || name == "Tab" || slices.ContainsFunc([]string{"Control", "Alt", "Meta"}, func(m string) bool { return strings.HasPrefix(name, m) }) {
		return "That key belongs to the browser or the system."
	}
	return ""
}

// Keyboard knows which keys are down. The zero value has none down.
type Keyboard struct {
	// down is in the order that they went down, and struck holds those that have since the rig last looked.
	down, struck []Key
}

// Set records that a key went down or came up. A key that repeats stays where it is.
func (k *Keyboard) Set(key Key, down bool) {
	if !down {
		k.down = slices.DeleteFunc(k.down, func(other Key) bool { return other == key })
	} else if !slices.Contains(k.down, key) {
		k.down, k.struck = append(k.down, key), append(k.struck[max(len(k.struck)+1-maxOrders, 0):], key)
	}
}

// ReleaseAll is for when the window loses the focus, and so will not hear keys come up.
func (k *Keyboard) ReleaseAll() { k.down, k.struck = k.down[:0], k.struck[:0] }

// input lets the later of two steering keys win.
func (k *Keyboard) input(keyOf func(Action) Key) input.Input {
	if len(k.down) == 0 {
		return input.Input{}
	}
	left, right := slices.Index(k.down, keyOf(SteerLeft)), slices.Index(k.down, keyOf(SteerRight))
	return InputOf(func(action Action) float64 {
		if !slices.Contains(k.down, keyOf(action)) || action == SteerLeft && left < right || action == SteerRight && right < left {
			return 0
		}
		return 1
	})
}
