package pad

import (
	"math"
	"time"

	"github.com/retick/retick/client/racing/internal/sound/synth"
	"github.com/retick/retick/client/racing/pad/internal/feel"
	"github.com/retick/retick/sim/lobby/feed"
	"github.com/retick/retick/sim/lobby/picks"
)

type feeling struct {
	started     time.Time
	live, trial feel.Feel
	// sample is what is left to play of a channel's test, and sampleText what the display would show of it.
	sample        []feed.Feed
	sampleChannel feel.Channels
	sampleDue     time.Duration
	sampleText    string
}

// play hears a feed on the motor of the guest's own vehicle.
func (a *app) play(on *feel.Feel, car bool, racer feed.Feed, throttle uint8, channels feel.Channels) {
	if on.Speaker, on.Vibrate, on.Motor = a.speaker, a.vibrate, synth.KartMotor; car {
		on.Motor = synth.FormulaMotor + synth.Motor(a.vehicle) // The motors are in the menu's order.
	}
	if a.vibrate == nil {
		channels &^= feel.Vibration
	}
	on.Hear(time.Since(a.started), racer, throttle, channels)
}

func (a *app) startSample(channel feel.Channels) {
	a.trial, a.sample, a.sampleChannel, a.sampleDue = feel.Feel{}, feel.Sample(channel), channel, 0
	a.vehicle = driverOf(a.me()).Vehicle
}

func (a *app) playSample() {
	now := time.Since(a.started)
	if len(a.sample) == 0 || now < a.sampleDue {
		return
	}
	racer := a.sample[0]
	a.sample, a.sampleDue, a.sampleText = a.sample[1:], now+feel.SampleInterval, ""
	a.play(&a.trial, a.race().Class == picks.CircuitCars, racer, math.MaxUint8, a.sampleChannel)
	if racer.Racers > 0 && len(a.sample) > 0 {
		a.sampleText = "P" + outOf(racer.Place, racer.Racers) + " · lap " + outOf(racer.Lap, racer.Laps) + " · " + racer.Item.String()
	}
}
