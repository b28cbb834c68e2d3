package pad

import (
	"errors"

	"github.com/retick/retick/client/browser/tilt"
	"github.com/retick/retick/client/browser/ui"
)

type steering struct {
	// sensed is set once the sensor has given a reading. Until then, noTilt may say why it has not.
	sensed bool
	noTilt error
}

func (a *app) tilting() bool { return a.sensed && !a.settings.Touch }

func (a *app) startTilt() {
	if !a.sensed && !a.settings.Touch {
		a.askForTilt(func(err error) { a.noTilt = err })
	}
}

// tilted says that the wheel has taken a reading, which may come after the sensor was given up on.
func (a *app) tilted() { a.sensed = true }

// whyNoTilt is nil while tilt works, may yet, or is not wanted.
func (a *app) whyNoTilt() error {
	if a.sensed || a.settings.Touch {
		return nil
	}
	return a.noTilt
}

func (a *app) noTiltNote() ui.Node {
	if why := a.whyNoTilt(); why != nil {
		return ui.Text("p.hint.no-tilt", "You steer by touch: "+why.Error()+".")
	}
	return ui.Node{}
}

func (a *app) steeringCard() ui.Node {
	var remedy ui.Node
	switch why := a.whyNoTilt(); {
	case errors.Is(why, tilt.ErrInsecure) && a.goSecure != nil:
		remedy = ui.New("div.remedy.stack", ui.Text("p.hint", "For tilt, open the secure address. Your browser will warn once that it is not "+
			"private, because the host's computer made its own certificate. Choose Advanced or Show Details, and go on. You keep your seat. "+
			"If it does not work, Back brings you here again."),
			ui.Button(".go-secure", "Get tilt steering", a.goSecure))
	case errors.Is(why, tilt.ErrRefused):
		remedy = ui.New("div.remedy.stack",
			ui.Text("p.hint", "If no question comes, close the browser fully and scan again, or allow motion sensors in the site's settings."),
			ui.Button(".ask-again", "Ask again", a.startTilt))
	}
	how := either(a.tilting(), "Hold the phone sideways and turn it like a wheel. Try it now.", "Slide your left thumb to steer. The pedals are under your right.")
	return ui.New("div.card.steering", wheelPicture(), ui.New("div.stack", ui.Text("h2", "Steering"), ui.Text("p", how), a.noTiltNote()), remedy)
}
