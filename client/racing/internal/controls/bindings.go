package controls

import (
	"maps"
	"math"
	"slices"

	"github.com/retick/retick/client/browser/gamepad"
	"github.com/retick/retick/client/browser/storage"
)

const bindingsKey = "controls"

// bindings holds what players have changed of the defaults. An action that is there with nothing has no control.
type bindings struct {
	// Keys is by the name of a layout, and Gamepads by that of a model.
	Keys     map[string]map[Action]Key `msgpack:"keys"`
	Gamepads map[string]gamepad.Layout `msgpack:"gamepads"`
}

func (b *bindings) key(layout int, action Action) Key {
	if key, changed := b.Keys[Layouts[layout].Name][action]; changed {
		return key
	}
	if at, keys := slices.Index(keyActions, action), Layouts[layout].keys; at >= 0 && at < len(keys) {
		return keys[at]
	}
	return ""
}

// find returns whose key it is, and what for.
func (b *bindings) find(key Key) (layout int, action Action, found bool) {
	for layout := range Layouts {
		for _, action := range keyActions {
			if key != "" && b.key(layout, action) == key {
				return layout, action, true
			}
		}
	}
	return 0, "", false
}

// bindKey returns the action that has lost the key, if one has.
func (b *bindings) bindKey(layout int, action Action, key Key) (lost string) {
	set := func(layout int, action Action, key Key) {
		name := Layouts[layout].Name
		if b.Keys[name] == nil {
			b.Keys[name] = map[Action]Key{}
		}
		b.Keys[name][action] = key
	}
	if owner, use, taken := b.find(key); taken && (owner != layout || use != action) {
		set(owner, use, "")
		lost = use.Label() + " (" + Layouts[owner].Name + ")"
	}
	set(layout, action, key)
	return lost
}

// bindControl gives an action one control, or none, and returns the last action that has lost it.
func (b *bindings) bindControl(state *gamepad.State, action Action, chosen ...gamepad.Control) (lost string) {
	own := b.Gamepads[state.Name]
	if own == nil {
		own = gamepad.Layout{}
	}
	for _, control := range chosen {
		// A pedal never rests where a stick does, so nothing else can have its axis.
		pedal := control.IsAxis && control.Rest != 0 && math.Abs(control.Rest) <= 1
		for other, controls := range b.layout(state) {
			if Action(other) == action || !slices.ContainsFunc(controls, control.Overlaps) || !pedal && !atOnce(action, Action(other)) {
				continue
			}
			if own[other] = slices.DeleteFunc(slices.Clone(controls), control.Overlaps); len(own[other]) == 0 {
				lost = max(lost, Action(other).Label())
			}
		}
	}
	own[gamepad.Command(action)], b.Gamepads[state.Name] = chosen, own
	return lost
}

// layout returns a new copy of all that a device's controls do.
func (b *bindings) layout(state *gamepad.State) gamepad.Layout {
	layout := gamepad.DefaultLayout(state.Standard)
	set := func(action Action, controls ...gamepad.Control) { layout[gamepad.Command(action)] = controls }
	if button, axis := gamepad.Button, gamepad.Axis; state.Standard {
		set(SteerLeft, axis(gamepad.LeftStickX, -1), button(gamepad.DpadLeft))
		set(SteerRight, axis(gamepad.LeftStickX, 1), button(gamepad.DpadRight))
		set(Throttle, button(gamepad.RightTrigger), button(gamepad.A))
		set(Brake, button(gamepad.LeftTrigger), button(gamepad.B))
		set(Hop, button(gamepad.RightBumper))
		set(Item, button(gamepad.LeftBumper), button(gamepad.X))
		set(Reset, button(gamepad.Y))
		set(GearUp, axis(gamepad.RightStickY, -1))
		set(GearDown, axis(gamepad.RightStickY, 1))
		set(Mode, button(gamepad.RightStickPress))
		set(Pit, button(gamepad.DpadDown))
		set(Tyres, button(gamepad.DpadUp))
		set(Camera, button(gamepad.Back))
	} else {
		// Enough to drive with until the device has been set up. Most wheels have their paddles at 4 and 5.
		set(SteerLeft, axis(0, -1))
		set(SteerRight, axis(0, 1))
		for index, action := range []Action{Throttle, Brake, Item, Hop, GearUp, GearDown, Reset, Mode, Camera, Menu, Pit, Tyres} {
			set(action, button(index))
		}
	}
	maps.Copy(layout, b.Gamepads[state.Name])
	return layout
}

// Open makes the rig use, and keep, the bindings in a store.
func (r *Rig) Open(store *storage.Store) {
	r.store = store
	r.rebind(nil)
}

// rebind reads the store first, since another tab may have changed it.
func (r *Rig) rebind(change func(*bindings)) {
	if r.store != nil {
		r.bindings = storage.Load(r.store, bindingsKey, bindings{})
	}
	if r.bindings.Keys == nil {
		r.bindings.Keys = map[string]map[Action]Key{}
	}
	if r.bindings.Gamepads == nil {
		r.bindings.Gamepads = map[string]gamepad.Layout{}
	}
	if r.layouts = nil; change == nil {
		return
	}
	if change(&r.bindings); r.store != nil {
		storage.Save(r.store, bindingsKey, r.bindings)
	}
}

// Restore gives a gamepad's model its default controls again, or the whole keyboard its own: layouts may have taken
// each other's keys.
func (r *Rig) Restore(device Device) {
	r.rebind(func(b *bindings) {
		if !device.Gamepad {
			clear(b.Keys)
		} else if state := r.gamepad(device.Index); state != nil {
			delete(b.Gamepads, state.Name)
		}
	})
}
