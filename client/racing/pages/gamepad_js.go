package pages

import (
	"time"

	"github.com/retick/retick/client/browser/audio"
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/gamepad"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/controls"
)

// steps has the way through the field that each direction takes a spectator.
var steps = map[gamepad.Command]int{gamepad.Up: -1, gamepad.Left: -1, gamepad.Down: 1, gamepad.Right: 1}

// readGamepads works the page outside a turn, so that its handlers run before a refresh can put an old choice back.
func (a *app) readGamepads() {
	var (
		d      = &a.devices
		within dom.Element
		due    []gamepad.Command
	)
	dom.Exclusive(func() {
		before, elapsed := len(a.rig.Gamepads()), time.Since(d.readAt)
		if d.readAt = time.Now(); a.page == flow.RacePage {
			d.racedAt = d.readAt
		}
		presses := a.rig.SetGamepads(gamepad.Read(a.rig.Gamepads()), elapsed, a.page == flow.RacePage && !a.covered)
		if pads := a.rig.Gamepads(); len(pads) > before && a.rig.Unmapped(&pads[len(pads)-1]) {
			a.Say("A wheel or a gamepad is plugged in. Set up its pedals and buttons under Controls.")
		}
		for _, press := range presses {
			if within = topmost(); a.pressGamepad(press, within) {
				due = append(due, press.Command)
			}
		}
	})
	for _, command := range due {
		gamepad.Navigate(within, command)
	}
}

// topmost returns the dialog on top, which is the last that is open, or else the pages.
func topmost() dom.Element {
	layers := dom.Document().FindAll("main, dialog[open]")
	return layers[len(layers)-1]
}

// pressGamepad reports whether it leaves the press to the page's controls.
func (a *app) pressGamepad(press gamepad.Press, within dom.Element) bool {
	audio.Wake()
	inDialog, action := within.Is("dialog"), controls.Action(press.Command)
	switch driving := a.page == flow.RacePage && !inDialog; {
	case action == controls.Menu && inDialog:
		within.Close()
	case action == controls.Menu && driving:
		a.togglePause()
	case action == controls.Camera && (a.page == flow.RacePage || a.page == flow.TheatrePage):
		a.nextCamera()
	case driving:
		if step := steps[press.Command]; step != 0 && a.spectating() {
			a.stage.FollowNext(a.visit.Shot, step)
		}
	case a.page == flow.ResultsPage && time.Since(a.devices.racedAt) < gamepad.SettleTime:
	case action == controls.Confirm && !inDialog && a.InRoom() && a.visit.IsScreen():
		return !a.AddDriver(controls.Device{Gamepad: true, Index: press.Gamepad})
	default:
		return action == controls.Confirm || steps[press.Command] != 0
	}
	return false
}
