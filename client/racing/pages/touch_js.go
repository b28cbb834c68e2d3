package pages

import (
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/tilt"
	"github.com/retick/retick/client/browser/touch"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
)

// steerReach is how far from the middle of the slider, as a share of its width, full lock is.
const steerReach = 0.35

type touchControls struct {
	steer, throttle, brake, hop, item, reset *touch.Zone
	sensor                                   tilt.Sensor
	// touched is set while the last thing used was a finger.
	touched, shown, tilting, tiltAsked bool
}

func (a *app) bindTouch() {
	t := &a.race.touch
	t.touched = dom.Matches("(pointer: coarse)")
	zone := func(id string) *touch.Zone {
		return touch.NewZone(dom.ID(id), func() {
			dom.ID("touch-steer").SetStyle("--steer", strconv.FormatFloat(float64(t.slider())/input.FullRight, 'f', 2, 64))
			a.advance()
		})
	}
	t.steer, t.throttle, t.brake = zone("touch-steer"), zone("touch-throttle"), zone("touch-brake")
	t.hop, t.item, t.reset = zone("touch-hop"), zone("touch-item"), zone("touch-reset")
	dom.Window().On("pointerup", func(event dom.Event) {
		t.touched = event.Get("pointerType").String() == "touch"
		// The sensor may only be asked for in answer to a touch.
		if t.touched && a.Settings.Tilt && !t.tiltAsked {
			a.startTilt()
		}
	})
}

func (a *app) startTilt() {
	a.race.touch.tiltAsked = true
	a.race.touch.sensor.Start(func(err error) {
		if err != nil {
			a.Settings.Tilt = false
			a.saveSettings()
			a.Complain("Steering stays on the slider", err)
		}
	})
}

func (a *app) showTouch() {
	t, v := &a.race.touch, a.visit
	wanted := a.Settings.Touch == "on" || a.Settings.Touch == "auto" && t.touched
	t.shown = wanted && len(v.Client.Seats()) == 1 && len(v.Devices) == 0 && !v.KnockedOut()
	t.tilting = t.shown && a.Settings.Tilt && t.sensor.Working
	dom.ID("touch").Show(t.shown)
	dom.ID("touch").SetData("tilt", strconv.FormatBool(t.tilting))
	if t.shown && v.Match != nil {
		t.showButtons(sim.Game.State(v.Match), v.Client.Seats()[0])
	}
}

// showButtons offers those that a racer has. One that is held stays, so that it hears the finger lift.
func (t *touchControls) showButtons(state *sim.State, racer int) {
	kart := racer >= len(state.Cars)
	dom.ID("touch-hop").SetText(wording.Either(kart, "Hop", "Wing"))
	dom.ID("touch-item").SetText(wording.Either(kart, "Item", "Boost"))
	dom.ID("touch-hop").Show(kart || state.Cars[racer].Vehicle.Info().HasWing)
	dom.ID("touch-item").Show(kart || state.Cars[racer].Vehicle.Info().HasBattery)
	dom.ID("touch-reset").Show(!kart && state.Cars[racer].MayReset || t.reset.Held)
}

func (t *touchControls) slider() int8 {
	if !t.steer.Held {
		return 0
	}
	return controls.Steer((t.steer.X - 0.5) / steerReach)
}

// input takes the way that the phone is held during the countdown as straight ahead.
func (t *touchControls) input(match *core.Match) input.Input {
	// One thumb works all the buttons, so hopping and using an item keep the throttle open.
	throttle := t.throttle.Held || t.hop.Held || t.item.Held
	in := controls.Switches{Throttle: throttle, Brake: t.brake.Held, Hop: t.hop.Held, Item: t.item.Held, Reset: t.reset.Held}.Input()
	in.Steer = t.slider()
	if t.tilting && match != nil {
		if sim.Game.State(match).Phase == sim.Countdown {
			t.sensor.Recentre()
		}
		in.Steer = controls.Steer(t.sensor.Position())
	}
	return in
}
