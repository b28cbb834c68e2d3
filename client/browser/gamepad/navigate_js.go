package gamepad

import (
	"slices"

	"github.com/retick/retick/client/browser/dom"
)

// sliderPresses is how many presses cross a long slider.
const sliderPresses = 50

// Navigate works the buttons, lists, switches and sliders within an element, as the Tab, Enter and arrow keys do. Call it
// from the game's loop and outside [dom.Exclusive], so that the page's handlers run at once.
func Navigate(within dom.Element, command Command) {
	stops := within.FindAll(`:is(button, select, [type="radio"], [type="checkbox"], [type="range"]):enabled`)
	stops = slices.DeleteFunc(stops, func(e dom.Element) bool { return e.Call("getClientRects").Length() == 0 })
	focused := dom.Element{Value: dom.Document().Get("activeElement")}
	at := slices.IndexFunc(stops, func(e dom.Element) bool { return e.Equal(focused.Value) })
	step, known := map[Command]int{Confirm: 1, Up: -1, Left: -1, Down: 1, Right: 1}[command]
	switch {
	case !known || len(stops) == 0:
	case at >= 0 && command != Up && command != Down && turn(focused, step, command == Confirm):
		focused.Fire("input", "change")
	case at >= 0 && command == Confirm:
		focused.Call("click")
	default:
		stops[(max(at+step, -1)+len(stops))%len(stops)].Call("focus", map[string]any{"focusVisible": true})
	}
}

// turn steps a list or a slider, and reports whether the control is one. A script cannot work an open list. A wheel has
// only the one button for both, so that takes a slider round from its end to its start.
func turn(control dom.Element, step int, round bool) bool {
	switch {
	case control.Is("select"):
		count := max(control.Get("length").Int(), 1)
		control.Set("selectedIndex", (control.Get("selectedIndex").Int()+step+count)%count)
	case control.Is(`[type="range"]`):
		before, steps := control.Text(), dom.Window().Call("Number", control.Get("max")).Int()
		if control.Call("stepUp", step*max(steps/sliderPresses, 1)); round && control.Text() == before {
			control.SetValue(control.Get("min").String())
		}
	default:
		return false
	}
	return true
}
