package pages

import (
	"slices"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/client/racing/internal/wording"
)

// scrubPresses is how many presses of the D-pad cross a slider.
const scrubPresses = 50

// directions has the step that each button of the D-pad takes.
var directions = map[stage.Command]int{stage.Up: -1, stage.Left: -1, stage.Down: 1, stage.Right: 1}

func (a *app) pressGamepad(gamepad int, command stage.Command) {
	dialogs, focused := dom.Document().FindAll("dialog[open]"), dom.Element{Value: dom.Document().Get("activeElement")}
	driving, step := a.page == flow.RacePage && len(dialogs) == 0, directions[command]
	switch {
	case command == stage.Menu && driving:
		a.openMenu("Paused")
	case command == stage.Menu && len(dialogs) > 0:
		dialogs[len(dialogs)-1].Close()
	case command == stage.ChangeCamera && (a.page == flow.RacePage || a.page == flow.TheatrePage):
		a.nextCamera()
	case driving:
		if a.spectating() && step != 0 {
			a.stage.FollowNext(a.visit.Shot, step)
		}
	case command == stage.Confirm:
		joined := a.InRoom() && a.visit.IsScreen() && a.AddDriver(controls.Device{Gamepad: true, Index: gamepad})
		if !joined && !a.turn(focused, 1) {
			focused.Call("click")
		}
	case step != 0:
		if sideways := command == stage.Left || command == stage.Right; !sideways || !a.turn(focused, step) {
			moveFocus(focused, wording.Either(len(dialogs) > 0, "dialog[open]", "main"), step)
		}
	}
}

// turn steps a list or a slider, and reports whether the control is one. A script cannot work an open list.
func (a *app) turn(control dom.Element, step int) bool {
	switch {
	case control.Is("select"):
		count := max(control.Get("length").Int(), 1)
		control.Set("selectedIndex", (control.Get("selectedIndex").Int()+step+count)%count)
	case control.Is(`[type="range"]`):
		steps := dom.Window().Call("Number", control.Get("max")).Int()
		control.Call("stepUp", step*max(steps/scrubPresses, 1))
	default:
		return false
	}
	a.turned = append(a.turned, control)
	return true
}

// moveFocus does for a gamepad what the Tab key does.
func moveFocus(focused dom.Element, scope string, step int) {
	stops := dom.Document().FindAll(scope + ` :is(button, select, [type="radio"], [type="checkbox"], [type="range"]):enabled`)
	stops = slices.DeleteFunc(stops, func(e dom.Element) bool { return e.Call("getClientRects").Length() == 0 })
	if len(stops) > 0 {
		at := slices.IndexFunc(stops, func(e dom.Element) bool { return e.Equal(focused.Value) })
		stops[(max(at+step, -1)+len(stops))%len(stops)].Call("focus", map[string]any{"focusVisible": true})
	}
}
