package controls

import (
	"slices"
	"strconv"

	"github.com/retick/retick/client/browser/gamepad"
)

// Action is what a key, a button or an axis does. Bindings are stored under these names.
type Action string

// What a driver holds.
const (
	SteerLeft  Action = "steer-left"
	SteerRight Action = "steer-right"
	Throttle   Action = "throttle"
	Brake      Action = "brake"
	Hop        Action = "hop"
	Item       Action = "item"
	Reset      Action = "reset"
	GearUp     Action = "gear-up"
	GearDown   Action = "gear-down"
)

// What a driver says once, which a [Radio] makes a command of. So is each of [Gears].
const (
	Mode  Action = "mode"
	Pit   Action = "pit"
	Tyres Action = "tyres"
)

// What a gamepad does for the page. A keyboard has keys of its own for these.
const (
	Camera   Action = "camera"
	Menu            = Action(gamepad.Menu)
	Confirm         = Action(gamepad.Confirm)
	Previous        = Action(gamepad.Up)
	Next            = Action(gamepad.Down)
)

// The actions, in the order that they are listed and asked for.
var (
	Driving = []Action{SteerLeft, SteerRight, Throttle, Brake, Hop, Item, Reset, GearUp, GearDown, Mode, Pit, Tyres}
	Paging  = []Action{Menu, Camera, Confirm, Previous, Next}
	Gears   = []Action{"gear-1", "gear-2", "gear-3", "gear-4", "gear-5", "gear-6", "gear-7", "gear-8"}
)

var labels = map[Action]string{
	SteerLeft: "Steer left", SteerRight: "Steer right", Throttle: "Throttle", Brake: "Brake, reverse",
	Hop: "Hop, drift; wing", Item: "Item; battery", Reset: "Reset a car", GearUp: "Gear up", GearDown: "Gear down",
	Mode: "Battery mode", Pit: "Ask for a pit stop", Tyres: "Choose tyres",
	Menu: "Menu, pause", Camera: "Camera", Confirm: "Menus: press", Previous: "Menus: previous", Next: "Menus: next",
}

// Label names the action to a player.
func (a Action) Label() string {
	if gear := a.gear(); gear > 0 {
		return "Gear " + strconv.Itoa(gear)
	}
	return labels[a]
}

// gear returns the one that the action selects, or zero.
func (a Action) gear() int { return slices.Index(Gears, a) + 1 }

// IsOrder reports whether the action is said once, and not held.
func (a Action) IsOrder() bool { return a == Mode || a == Pit || a == Tyres || a.gear() > 0 }

// atOnce reports whether two actions can be wanted at the same moment, and so must not share a control.
func atOnce(a, b Action) bool {
	anywhere := func(action Action) bool { return action == Menu || action == Camera }
	inMenus := func(action Action) bool {
		return slices.Contains(Paging, action) || action == Action(gamepad.Left) || action == Action(gamepad.Right)
	}
	return anywhere(a) || anywhere(b) || inMenus(a) == inMenus(b)
}
