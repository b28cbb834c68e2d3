package pad

import (
	"errors"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

func (a *app) bindJoining() {
	dom.ID("code-form").On("submit", func(event dom.Event) {
		event.PreventDefault()
		a.phone.Join(dom.ID("code-field").Text(), 0, "")
		a.joined()
	})
	dom.ID("door-action").OnClick(func() {
		if a.refusedFor() == message.Outdated {
			dom.Window().Get("location").Call("reload")
		} else {
			a.phone.Rejoin()
			a.joined()
		}
	})
	dom.ID("leave").OnClick(func() {
		a.phone.Leave()
		a.pump()
	})
}

// joined begins afresh with the room that the phone has just dialled.
func (a *app) joined() {
	a.changes, a.dismissed, a.menu = 0, 0, picks.Menu{}
	if a.phone.Greeted {
		a.startTilt()
	}
	a.refresh()
	a.pump()
}

func (a *app) refusedFor() transport.Cause {
	if refusal, refused := errors.AsType[*transport.Refusal](a.phone.Err()); refused {
		return refusal.Cause
	}
	return ""
}

// showDoor says why the phone is not in a room, and what can be done about it.
func (a *app) showDoor() {
	heading, text, action := "No connection", "", "Try again"
	if err := a.phone.Err(); err != nil {
		text = err.Error()
	}
	waiting := a.phone.Status() != roomlink.Closed
	switch cause := a.refusedFor(); {
	case waiting:
		heading, text, action = "Joining…", "Room "+a.phone.Code(), ""
	case text == "":
		heading, text, action = "You have left", "Scan the code on a screen to race again, or type it here.", ""
	case cause == transport.NoRoom:
		heading, action = "No such room", ""
	case cause == message.Full:
		heading = "No seat free"
	case cause == message.NoScreen:
		heading = "No screen"
	case cause == message.Replaced:
		heading, action = "Driving in another tab", "Drive here instead"
	case cause == message.Outdated:
		heading, action = "The game has been updated", "Reload"
	case cause == message.Removed:
		heading, action = "Out of the room", ""
	}
	dom.ID("door-heading").SetText(heading)
	dom.ID("door-text").SetText(text)
	dom.ID("door-action").SetText(action)
	dom.ID("door-action").Show(action != "")
	dom.ID("code-form").Show(!waiting)
}
