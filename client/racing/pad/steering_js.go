package pad

import (
	"errors"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/tilt"
)

type steering struct {
	sensor tilt.Sensor
	// noTilt is why the sensor cannot be used.
	noTilt error
	// tapped is set once the sensor has been asked for in answer to a tap.
	tapped    bool
	listening bool
	// sideways is set while the phone is held across its picture, other than to take a corner.
	sideways bool
}

func (a *app) bindSteering() {
	onEach(".recentre", a.sensor.Recentre)
	onEach(".ask-again", a.startTilt)
	onEach(".go-secure", func() { a.phone.MoveTo(dom.Meta("secure-url")) })
	// After a reload iOS may want to ask again, and it only asks in answer to a tap.
	dom.Root().On("pointerup", func(dom.Event) {
		if !a.tapped && errors.Is(a.noTilt, tilt.ErrRefused) {
			a.startTilt()
		}
	})
}

func (a *app) tilting() bool { return a.sensor.Working && !a.settings.Touch }

func hasBeenTapped() bool {
	activation := navigator().Get("userActivation")
	return !activation.Truthy() || activation.Get("hasBeenActive").Bool()
}

func (a *app) startTilt() {
	if a.sensor.Working || a.settings.Touch {
		return
	}
	a.tapped = hasBeenTapped()
	a.sensor.Start(func(err error) {
		a.noTilt = err
		a.showSteering()
	})
	// Listeners run in order, so this one comes after the sensor has taken its reading.
	if !a.listening {
		a.listening = true
		dom.Window().On("deviceorientation", func(dom.Event) { a.followTilt() })
	}
}

func (a *app) followTilt() {
	// A first reading may come after the sensor was given up on.
	if a.noTilt != nil && a.sensor.Working {
		a.noTilt = nil
		a.showSteering()
	}
	a.pump()
	if sideways := a.tilting() && a.sensor.OnItsSide() && !a.racing; sideways != a.sideways {
		a.sideways = sideways
		a.showBanner()
	}
}

func (a *app) showSteering() {
	a.sensor.Sensitivity, a.sensor.Inverted = a.settings.Sensitivity, a.settings.Inverted
	dom.Body().SetClass("tilting", a.tilting())
	reason, remedy := "", ""
	switch {
	case a.noTilt == nil || a.settings.Touch:
	case errors.Is(a.noTilt, tilt.ErrInsecure) && dom.Meta("secure-url") != "":
		reason, remedy = "You steer by touch: "+a.noTilt.Error()+".", "secure"
	case errors.Is(a.noTilt, tilt.ErrRefused):
		reason, remedy = "You steer by touch: "+a.noTilt.Error()+".", "permission"
	default:
		reason = "You steer by touch: " + a.noTilt.Error() + "."
	}
	dom.Body().SetData("remedy", remedy)
	for _, label := range dom.Body().FindAll(".no-tilt") {
		label.SetText(reason)
	}
}
