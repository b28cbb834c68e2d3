package pad

import (
	"errors"
	"strconv"
	"time"

	"github.com/retick/retick/client/browser/address"
	"github.com/retick/retick/client/browser/audio"
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/tilt"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/pad"
	"github.com/retick/retick/client/racing/internal/cockpit"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/sound"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/transport"
)

// Run drives the page for as long as it is open.
func Run(dial transport.Dial) {
	audio.Unlock()
	dom.Exclusive(func() { show(pad.NewPhone(cockpit.Game, dial)) })
	select {}
}

func show(phone *pad.Phone) {
	var (
		sensor tilt.Sensor
		// askedAtTap is set once the sensor has been asked for in answer to a tap.
		askedAtTap bool
		shown      input.Input
	)
	h := browserHardware(phone)
	h.wheel, h.askForTilt = &sensor.Wheel, func(done func(error)) {
		askedAtTap = hasBeenTapped()
		sensor.Start(done)
	}
	a := newApp(phone, h)
	pump := phone.Show(func() {
		// The wheel and the pedals move with every reading, which is too often to draw the whole page.
		if a.update(); a.input != shown {
			shown = a.input
			showInput(shown)
		}
	}, func() ui.Node {
		dom.Body().SetData("page", string(a.page()))
		dom.Body().SetClass("tilting", a.tilting())
		return a.node()
	})
	cockpit.Bind("", func(zone controls.Action, thumb cockpit.Thumb) {
		a.touch(zone, thumb)
		pump(zone.IsOrder() || a.learning())
	})
	sensor.OnTurn = func() {
		a.tilted()
		pump(a.learning())
	}
	// After a reload iOS may want to ask again, and it only asks in answer to a tap.
	dom.Root().On("pointerup", func(dom.Event) {
		if !askedAtTap && errors.Is(a.noTilt, tilt.ErrRefused) {
			a.startTilt()
		}
	})
}

func browserHardware(phone *pad.Phone) hardware {
	h, navigator := hardware{speaker: sound.Open(), publicLink: address.Public, icons: address.File("icons.svg")}, dom.Window().Get("navigator")
	if navigator.Get("vibrate").Truthy() {
		h.vibrate = func(shake time.Duration) {
			if hasBeenTapped() {
				navigator.Call("vibrate", shake.Milliseconds())
			}
		}
	}
	if dom.Document().Get("fullscreenEnabled").Truthy() {
		h.fullScreen = func() { dom.Disregard(dom.Root().Call("requestFullscreen")) }
	}
	if secure := dom.Meta("secure-url"); secure != "" {
		h.goSecure = func() { phone.MoveTo(secure) }
	}
	return h
}

func hasBeenTapped() bool {
	activation := dom.Window().Get("navigator").Get("userActivation")
	return !activation.Truthy() || activation.Get("hasBeenActive").Bool()
}

func showInput(in input.Input) {
	for name, share := range map[string]float64{
		"--steer": float64(in.Steer) / input.FullRight, "--throttle": float64(in.Throttle) / input.Full, "--brake": float64(in.Brake) / input.Full,
	} {
		dom.Body().SetStyle(name, strconv.FormatFloat(share, 'f', 2, 64))
	}
}
