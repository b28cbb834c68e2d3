package controls

import (
	"slices"

	"github.com/retick/retick/sim/input"
)

// Key names a key by its place on the keyboard, as a browser's KeyboardEvent.code does.
type Key string

// Layout is the part of a keyboard that one driver uses.
type Layout struct {
	Name                                           string
	Left, Right, Throttle, Brake, Hop, Item, Reset Key
}

// Layouts are the four that can share a keyboard. A driver who is alone has the first two.
var Layouts = [...]Layout{
	{"WASD", "KeyA", "KeyD", "KeyW", "KeyS", "Space", "KeyE", "KeyR"},
	{"Arrows", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Period", "Slash", "Comma"},
	{"UHJK", "KeyH", "KeyK", "KeyU", "KeyJ", "KeyB", "KeyI", "KeyY"},
	{"Number pad", "Numpad4", "Numpad6", "Numpad8", "Numpad5", "Numpad0", "Numpad9", "Numpad7"},
}

// Drives reports whether a key belongs to any layout.
func Drives(key Key) bool {
	return slices.ContainsFunc(Layouts[:], func(l Layout) bool {
		return slices.Contains([]Key{l.Left, l.Right, l.Throttle, l.Brake, l.Hop, l.Item, l.Reset}, key)
	})
}

// Keyboard knows which keys are down. The zero value has none down.
type Keyboard struct{ down []Key }

// Set records that a key went down or came up.
func (k *Keyboard) Set(key Key, down bool) {
	k.down = slices.DeleteFunc(k.down, func(other Key) bool { return other == key })
	if down {
		k.down = append(k.down, key)
	}
}

// ReleaseAll is for when the window loses the focus, and so will not hear keys come up.
func (k *Keyboard) ReleaseAll() { k.down = k.down[:0] }

// Input returns what a layout's keys ask for. With both steering keys down, the later one wins.
func (k *Keyboard) Input(layout *Layout) input.Input {
	held := func(key Key) bool { return slices.Contains(k.down, key) }
	left, right := slices.Index(k.down, layout.Left), slices.Index(k.down, layout.Right)
	return Switches{
		Left: left > right, Right: right > left,
		Throttle: held(layout.Throttle), Brake: held(layout.Brake),
		Hop: held(layout.Hop), Item: held(layout.Item), Reset: held(layout.Reset),
	}.Input()
}
