package pad

import (
	"errors"
	"strconv"
	"strings"
	"syscall/js"
	"time"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/racing/pad/internal/cockpit"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/room/roomcode"
)

// place is what makes a phone the same driver when it comes back. All its tabs share it, since each scan opens a new one.
type place struct {
	Code  string `msgpack:"code"`
	Token string `msgpack:"token"`
	// Greeted is set once the guest has been past the page that asks for a name.
	Greeted bool `msgpack:"greeted"`
}

const (
	placeKey = "pad.place"
	// seatFragment carries a token from the plain address to the secure one, which has storage of its own.
	seatFragment = "#seat="
)

func (a *app) bindJoining() {
	dom.ID("code-form").On("submit", func(event dom.Event) {
		event.PreventDefault()
		a.join(dom.ID("code-field").Text(), 0)
	})
	dom.ID("door-action").OnClick(func() {
		if a.refusedFor() == message.Outdated {
			location().Call("reload")
		} else {
			a.followLink()
		}
	})
	dom.Document().On("visibilitychange", func(dom.Event) {
		if a.phone == nil {
			return
		}
		a.phone.SetAway(dom.Hidden())
		if _, gaveUp := errors.AsType[*roomlink.UnreachableError](a.phone.Err()); gaveUp && !dom.Hidden() {
			a.followLink()
		}
	})
	dom.ID("leave").OnClick(func() {
		a.phone.Leave()
		a.store.Remove(placeKey)
		dom.SetAddress("/pad")
		a.pump()
	})
}

// followLink joins the room that the page's address names.
func (a *app) followLink() {
	path := strings.TrimPrefix(location().Get("pathname").String(), "/pad")
	// Unlike decodeURIComponent, this does not throw at a stray percent sign.
	query := js.Global().Get("URLSearchParams").New("code=" + strings.Trim(path, "/") + "&" + strings.TrimPrefix(location().Get("search").String(), "?"))
	code := query.Call("get", "code").String()
	if code == "" {
		a.turnTo(codePage)
		return
	}
	screen, _ := strconv.ParseUint(query.Call("get", "screen").String(), 10, 32) // Without one, any screen will do.
	a.join(code, message.MemberID(screen))
}

func (a *app) join(typed string, screen message.MemberID) {
	if a.phone != nil {
		a.phone.Close()
	}
	code, err := roomcode.Parse(typed)
	if a.place = storage.Load(a.store, placeKey, place{}); a.place.Code != code {
		a.place = place{Code: code}
	}
	if token, carried := strings.CutPrefix(location().Get("hash").String(), seatFragment); carried {
		a.place.Token, a.place.Greeted = token, true
	}
	if err == nil {
		address := "/pad/" + code
		if screen != 0 {
			address += "?screen=" + strconv.FormatUint(uint64(screen), 10)
		}
		dom.SetAddress(address)
	}
	a.phone = pad.Join(pad.Config{
		Game: cockpit.Game, Dial: a.dial, Code: typed, Screen: screen, Token: a.place.Token,
		Player: message.Entrant{Name: a.settings.Name, Picks: picks.Encode(a.settings.Driver)},
	})
	a.phone.SetAway(dom.Hidden())
	a.changes, a.dismissed, a.menu = 0, 0, picks.Menu{}
	if a.place.Greeted {
		a.startTilt()
	}
	a.refresh()
	a.now = time.Since(a.started)
	a.pump()
}

func (a *app) keepPlace() {
	if a.phone.Status() != roomlink.Connected {
		return
	}
	a.place.Token = a.phone.Token()
	if a.place != storage.Load(a.store, placeKey, place{}) && !dom.Hidden() {
		storage.Save(a.store, placeKey, a.place)
	}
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
		// The token only keeps a removed phone from dialling again by itself.
		a.store.Remove(placeKey)
		heading, action = "Out of the room", ""
	}
	dom.ID("door-heading").SetText(heading)
	dom.ID("door-text").SetText(text)
	dom.ID("door-action").SetText(action)
	dom.ID("door-action").Show(action != "")
	dom.ID("code-form").Show(!waiting)
}
