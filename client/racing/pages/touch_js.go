package pages

import (
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/tilt"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/cockpit"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/feed"
)

const touchPrefix = "touch-"

type touchControls struct {
	hands  cockpit.Hands
	sensor tilt.Sensor
	root   *ui.Root
	// touched is set while the last thing used was a finger.
	touched, shown, tiltAsked bool
}

func (a *app) bindTouch() {
	t := &a.race.touch
	t.touched, t.hands.OneThumb, t.root = dom.Matches("(pointer: coarse)"), true, a.mount(dom.ID("race"))
	t.root.Show(t.node(feed.Feed{}))
	cockpit.Bind(touchPrefix, func(zone controls.Action, thumb cockpit.Thumb) {
		if t.hands.Touch(zone, thumb) {
			a.rig.Say(controls.Order{Action: zone})
		}
		dom.ID("touch-steer").SetStyle("--steer", strconv.FormatFloat(float64(t.hands.Input().Steer)/input.FullRight, 'f', 2, 64))
		a.advance()
	})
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
	t.hands.Tilting = t.shown && a.Settings.Tilt && t.sensor.Working
	t.root.Show(t.node(v.FirstDriver()))
}

func (t *touchControls) node(racer feed.Feed) ui.Node {
	strip := ui.New("div#"+touchPrefix+string(cockpit.Strip), parts.Icon("left"), ui.New("i"), parts.Icon("right"))
	all := ui.New("div#touch", strip.With("role", "img").With("aria-label", "Steering: slide left or right"), t.hands.SystemsRow(touchPrefix, racer))
	for _, action := range []controls.Action{controls.Item, controls.Hop, controls.Reset, controls.Brake, controls.Throttle} {
		all.Children = append(all.Children, t.hands.Zone(touchPrefix, action, racer))
	}
	return all.WithFlag("data-tilt", t.hands.Tilting).WithFlag("hidden", !t.shown)
}

// input takes the way that the phone is held during the countdown as straight ahead.
func (t *touchControls) input(match *core.Match) input.Input {
	if t.hands.Tilting && match != nil && sim.Game.State(match).Phase == sim.Countdown {
		t.sensor.Recentre()
	}
	t.hands.Tilt = t.sensor.Position()
	return t.hands.Input()
}
