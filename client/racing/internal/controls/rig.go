package controls

import (
	"slices"
	"strconv"
	"time"

	"github.com/retick/retick/client/browser/gamepad"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/sim/input"
)

const (
	// A stick that is let go seldom comes right back. A wheel that has been set up needs far less slack.
	stickDeadZone, wheelDeadZone, pedalDeadZone = 0.12, 0.02, 0.05
	// maxOrders is more than can be given between two frames.
	maxOrders = 16
)

// Device is what one of several drivers at a screen holds: a gamepad, or part of the keyboard.
type Device struct {
	Gamepad bool
	// Index is the gamepad's number, or an index into [Layouts].
	Index int
}

// String names the device, and so the driver who holds it.
func (d Device) String() string {
	if d.Gamepad {
		return "Gamepad " + strconv.Itoa(d.Index+1)
	}
	return Layouts[d.Index].Name
}

// DrivesAlone reports whether a driver who has the computer to themselves may use the device.
func (d Device) DrivesAlone() bool { return d.Gamepad || d.Index <= arrows }

// Order is an action that is said once, and the device that said it.
type Order struct {
	Device Device
	Action Action
}

// Rig is every device of one computer. The zero value touches nothing, and has the default bindings.
type Rig struct {
	Keyboard Keyboard
	Touch    input.Input

	gamepads []gamepad.State
	menus    gamepad.Menus
	orders   []Order
	// inUse is the device that was last touched, once used is set.
	inUse Device
	used  bool

	bindings bindings
	store    *storage.Store
	layouts  map[model]gamepad.Layout
	question question
}

type model struct {
	name     string
	standard bool
}

func (r *Rig) layoutOf(state *gamepad.State) gamepad.Layout {
	key := model{state.Name, state.Standard}
	if r.layouts == nil {
		r.layouts = map[model]gamepad.Layout{}
	}
	if r.layouts[key] == nil {
		r.layouts[key] = r.bindings.layout(state)
	}
	return r.layouts[key]
}

// Gamepads returns those that are plugged in.
func (r *Rig) Gamepads() []gamepad.State { return r.gamepads }

func (r *Rig) gamepad(index int) *gamepad.State {
	if at := slices.IndexFunc(r.gamepads, func(s gamepad.State) bool { return s.Index == index }); at >= 0 {
		return &r.gamepads[at]
	}
	return nil
}

// SetGamepads takes a reading of all that are plugged in, and the time since the last. It returns what has been pressed.
// Orders count only while driving, since the same buttons work the menus.
func (r *Rig) SetGamepads(states []gamepad.State, elapsed time.Duration, driving bool) []gamepad.Press {
	r.gamepads, r.menus.LayoutOf = states, r.layoutOf
	presses := r.menus.Update(states)
	if r.question.asked() && r.question.device.Gamepad {
		asked := r.question.device.Index
		r.watch(elapsed)
		presses = slices.DeleteFunc(presses, func(press gamepad.Press) bool { return press.Gamepad == asked })
	}
	for _, press := range presses {
		r.inUse, r.used = r.holder(press.Gamepad), true
		if action := Action(press.Command); driving && action.IsOrder() {
			r.Say(Order{r.inUse, action})
		}
	}
	return presses
}

// holder returns the device of the driver who has a gamepad. Pedals or a gear lever that have a plug of their own, and
// so cannot steer, go with the first wheel.
func (r *Rig) holder(index int) Device {
	steers := func(s *gamepad.State) bool { return len(r.layoutOf(s)[gamepad.Command(SteerLeft)]) > 0 }
	if !steers(r.gamepad(index)) {
		for i := range r.gamepads {
			if wheel := &r.gamepads[i]; !wheel.Standard && steers(wheel) {
				return Device{Gamepad: true, Index: wheel.Index}
			}
		}
	}
	return Device{Gamepad: true, Index: index}
}

// Say gives an order, as a button on a touch screen does.
func (r *Rig) Say(order Order) {
	r.orders = append(r.orders[max(len(r.orders)+1-maxOrders, 0):], order)
}

// TakeOrders returns those given since the last call.
func (r *Rig) TakeOrders() []Order {
	for _, key := range r.Keyboard.struck {
		layout, action, bound := r.bindings.find(key)
		device := Device{Index: layout}
		// Whichever keys steer, the rest of a lone driver's are to hand.
		if steering := slices.Contains(Driving[:4], action); bound && (steering || r.inUse.Gamepad) && device.DrivesAlone() {
			r.inUse, r.used = device, true
		}
		if bound && action.IsOrder() {
			r.Say(Order{device, action})
		}
	}
	orders := r.orders
	r.orders, r.Keyboard.struck = nil, r.Keyboard.struck[:0]
	return orders
}

// Drives reports whether a key belongs to any layout.
func (r *Rig) Drives(key Key) bool {
	_, _, bound := r.bindings.find(key)
	return bound
}

// InUse returns the device that a driver who is alone last touched. Until they touch one it is the arrow keys.
func (r *Rig) InUse() Device {
	if !r.used || r.inUse.Gamepad && r.gamepad(r.inUse.Index) == nil {
		return Device{Index: arrows}
	}
	return r.inUse
}

// Pushed returns how far an action of a gamepad is pushed, from 0 to 1.
func (r *Rig) Pushed(state *gamepad.State, action Action) (most float64) {
	for _, control := range r.layoutOf(state)[gamepad.Command(action)] {
		slack := pedalDeadZone
		if control.IsAxis && control.Rest == 0 {
			if slack = stickDeadZone; !state.Standard && !r.Unmapped(state) {
				slack = wheelDeadZone
			}
		}
		most = max(most, (control.Value(state)-slack)/(1-slack))
	}
	return most
}

// Unmapped reports whether a device has no standard layout and has not been set up, so that its controls are guesses.
func (r *Rig) Unmapped(state *gamepad.State) bool {
	return !state.Standard && len(r.bindings.Gamepads[state.Name]) == 0
}

// Input returns what one device asks for. A gamepad that is gone asks for nothing.
func (r *Rig) Input(device Device) (in input.Input) {
	if !device.Gamepad {
		return r.Keyboard.input(func(action Action) Key { return r.bindings.key(device.Index, action) })
	}
	for i := range r.gamepads {
		if state := &r.gamepads[i]; r.holder(state.Index) == device {
			in = Merge(in, r.inputOf(state))
		}
	}
	return in
}

func (r *Rig) inputOf(state *gamepad.State) input.Input {
	return InputOf(func(action Action) float64 { return r.Pushed(state, action) })
}

// Any returns the input of a driver who has the computer to themselves, and may pick up any device.
func (r *Rig) Any() input.Input {
	merged := Merge(r.Touch, Merge(r.Input(Device{Index: wasd}), r.Input(Device{Index: arrows})))
	for i := range r.gamepads {
		merged = Merge(merged, r.inputOf(&r.gamepads[i]))
	}
	return merged
}
