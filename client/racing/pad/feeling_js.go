package pad

import (
	"math"
	"time"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/racing/internal/sound"
	"github.com/retick/retick/client/racing/internal/sound/synth"
	"github.com/retick/retick/client/racing/pad/internal/feel"
	"github.com/retick/retick/sim/lobby/feed"
	"github.com/retick/retick/sim/lobby/picks"
)

// lastLight is when the neutral point is fixed, so that a guest who turns in early does not shift it.
const lastLight = 5

type feeling struct {
	live, trial feel.Feel
	// sample is what is left to play of a channel's test.
	sample        []feed.Feed
	sampleChannel feel.Channels
	sampleDue     time.Duration
}

func canVibrate() bool { return navigator().Get("vibrate").Truthy() }

func (a *app) bindFeeling() {
	dom.PassOneGesture()
	a.live = feel.Feel{Speaker: sound.Open(), Vibrate: func(shake time.Duration) {
		if canVibrate() && hasBeenTapped() {
			navigator().Call("vibrate", shake.Milliseconds())
		}
	}}
}

func (a *app) chooseMotor(class string) {
	a.live.Motor = synth.KartMotor
	if class == picks.CircuitCars {
		me, _ := a.phone.Player()
		a.live.Motor = synth.FormulaMotor + synth.Motor(driverOf(me).Vehicle) // The motors are in the menu's order.
	}
}

func (a *app) hearFeed() {
	a.playSample()
	data, fresh := a.phone.Feed()
	if !fresh || dom.Hidden() {
		return
	}
	racer, err := feed.Parse(data)
	if err != nil {
		return
	}
	if racer.Phase == feed.Countdown && racer.Lights < lastLight && !a.sensor.OnItsSide() {
		a.sensor.Recentre()
	}
	if len(a.sample) == 0 {
		a.live.Hear(a.now, racer, a.input.Throttle, a.settings.channels())
	}
	a.showRacer(racer)
}

func (a *app) startSample(channel feel.Channels) {
	a.trial = feel.Feel{Speaker: a.live.Speaker, Vibrate: a.live.Vibrate, Motor: a.live.Motor}
	a.sample, a.sampleChannel, a.sampleDue = feel.Sample(channel), channel, a.now
}

func (a *app) playSample() {
	if len(a.sample) == 0 || a.now < a.sampleDue {
		return
	}
	racer, shown := a.sample[0], ""
	a.sample, a.sampleDue = a.sample[1:], a.now+feel.SampleInterval
	a.trial.Hear(a.now, racer, math.MaxUint8, a.sampleChannel)
	if racer.Racers > 0 && len(a.sample) > 0 {
		shown = "P" + outOf(racer.Place, racer.Racers) + " · lap " + outOf(racer.Lap, racer.Laps) + " · " + racer.Item.String()
	}
	dom.ID("readout-sample").SetText(shown)
}
