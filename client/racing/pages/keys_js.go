package pages

import (
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/controls"
)

func (a *app) bindKeys() {
	dom.Root().On("keydown", func(event dom.Event) {
		shortcut := event.Get("ctrlKey").Truthy() || event.Get("metaKey").Truthy() || event.Get("altKey").Truthy()
		key, repeat := controls.Key(event.Get("code").String()), event.Get("repeat").Truthy()
		if shortcut {
			return
		}
		if top := topmost(); top.Is("dialog") {
			if a.pressInDialog(top, key, repeat) {
				event.PreventDefault()
				a.refresh()
			}
			return
		}
		// A hop key that is still held when Results appear must not press Rematch.
		heldOver := repeat && key == "Space" && a.page == flow.ResultsPage
		if heldOver || a.page == flow.RacePage && a.pressInRace(key, repeat) || a.page == flow.TheatrePage && a.pressInTheatre(key, event) {
			event.PreventDefault()
			if a.page != a.Page() {
				a.refresh()
			}
		}
	})
	dom.Root().On("keyup", func(event dom.Event) {
		key := controls.Key(event.Get("code").String())
		// macOS does not report keys that come up while Command is down.
		if key == "MetaLeft" || key == "MetaRight" {
			a.rig.Keyboard.ReleaseAll()
		}
		// Firefox presses a button as Space comes up, even if its going down was turned away.
		if a.devices.answered == key {
			a.devices.answered = ""
			event.PreventDefault()
		}
		a.setKey(key, false)
	})
}

// setKey first lets time pass, so that the change counts from now and not from the last frame.
func (a *app) setKey(key controls.Key, down bool) {
	a.advance()
	a.rig.Keyboard.Set(key, down)
	a.advance()
}

func (a *app) pressInDialog(dialog dom.Element, key controls.Key, repeat bool) bool {
	switch {
	case repeat:
		return a.devices.answered == key
	case key != "Tab" && a.rig.AnswerWithKey(key):
		a.devices.answered = key
	case key == "KeyP" && dialog.Is("#pause"):
		dialog.Close()
	default:
		return false
	}
	return true
}

// togglePause ends a pause for everyone, or else opens the menu.
func (a *app) togglePause() {
	if a.visit.Client.MayResume() {
		a.Client.Resume()
	} else {
		a.openMenu("Paused")
	}
}

func (a *app) pressInRace(key controls.Key, repeat bool) bool {
	switch {
	case a.spectating() && (key == "ArrowLeft" || key == "ArrowRight"):
		a.stage.FollowNext(a.visit.Shot, stepFor(key == "ArrowRight"))
	case a.rig.Drives(key) && !a.spectating():
		a.race.touch.touched = false
		a.setKey(key, true)
	case repeat:
		return false
	case key == "Escape":
		a.openMenu("Paused")
	case key == "KeyP":
		a.togglePause()
	case key == "KeyN":
		a.Settings.Stats = !a.Settings.Stats
		a.saveSettings()
	default:
		return a.pressViewKey(key)
	}
	return true
}

// pressInTheatre leaves a control its keys only if the keyboard chose it.
func (a *app) pressInTheatre(key controls.Key, event dom.Event) bool {
	_, inList := event.Within("select")
	_, onButton := event.Within("button")
	switch {
	case key == "Tab":
		a.theatre.pointed = false
		return false
	case !a.theatre.pointed && (inList || onButton && key == "Space"):
		return false
	case key == "Space":
		a.devices.answered = key
		return a.theatre.Press(string(key))
	case key == "Escape":
		a.Client.CloseTheatre()
	case key == "ArrowUp" || key == "ArrowDown":
		a.stage.FollowNext(&a.theatre.Shot, stepFor(key == "ArrowDown"))
	default:
		return a.theatre.Press(string(key)) || a.pressViewKey(key)
	}
	return true
}

func (a *app) pressViewKey(key controls.Key) bool {
	switch key {
	case "KeyC":
		a.nextCamera()
	case "KeyL":
		a.Settings.RacingLine = !a.Settings.RacingLine
		a.saveSettings()
	default:
		return false
	}
	return true
}

func stepFor(forward bool) int {
	if forward {
		return 1
	}
	return -1
}
