// Package audio tells the synthesizer what the watched racers hear.
package audio

import (
	"slices"

	"github.com/retick/retick/client/racing/internal/sound/synth"
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/panel"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

const (
	// earshot is how far away a rival is heard, in metres.
	earshot = 45
	slots   = len(synth.Mix{}.Engines)
	vacant  = -1
	// safetyCar takes a slot as a racer does, by a number that none has.
	safetyCar = sim.MaxRacers
)

// Speaker is what plays the sounds.
type Speaker interface {
	Set(synth.Mix)
	Play(cue synth.Cue, gain, pan float32)
}

// Audio is the sound of a field.
type Audio struct {
	field   *field.Field
	speaker Speaker
	watched []int
	ears    *geom.Frame
	// velocity is that of the ears.
	velocity geom.Vec
	silent   bool
	// voices holds the racer in each of the mix's engine slots.
	voices [slots]int
	// waits holds how long each racer's item reel had left, when last heard.
	waits [sim.MaxRacers]uint8
}

// New makes the sound of a field.
func New(f *field.Field, speaker Speaker) *Audio {
	a := &Audio{field: f, speaker: speaker}
	for i := range a.voices {
		a.voices[i] = vacant
	}
	return a
}

// hear says how loud a racer is, and where from. The first of the watched racers has the ears.
func (a *Audio) hear(racer int) (gain, pan float32) {
	if slices.Contains(a.watched, racer) {
		return 1 / geom.Sqrt(float32(len(a.watched))), 0
	}
	at := a.field.SafetyCar.Origin
	if racer != safetyCar {
		at = a.field.Racers[racer].At
	} else if !a.field.State.Control.SafetyCar.Phase.Visible() {
		return 0, 0
	}
	for _, w := range a.watched {
		nearness := geom.Ramp(at.To(a.field.Racers[w].At), earshot, 2)
		gain = max(gain, 0.6*nearness*nearness)
	}
	if len(a.watched) == 1 {
		pan = -at.Sub(a.ears.Origin).Unit().Dot(a.ears.Left)
	}
	return gain, pan
}

// shift is how much a car's pitch is raised by its coming closer, or lowered by its going away.
func (a *Audio) shift(racer int, at, velocity geom.Vec) float32 {
	// Sound is slower than in life, since rivals pass each other at a walk.
	const soundSpeed = 200
	if len(a.watched) > 1 && slices.Contains(a.watched, racer) {
		return 0
	}
	closing := velocity.Sub(a.velocity).Dot(a.ears.Origin.Sub(at).Unit())
	return geom.Clamp(closing/soundSpeed, -0.3, 0.3)
}

// Listen sets what sounds in this frame, for ears that ride with the first watched racer, or else stand by the track.
func (a *Audio) Listen(watched []int, ears *geom.Frame, riding, paused bool) {
	f := a.field
	if a.velocity = (geom.Vec{}); riding {
		a.velocity = f.Racers[watched[0]].Velocity
	}
	a.watched, a.ears, a.silent = watched, ears, paused || f.State.Phase == sim.Finished
	if a.silent {
		a.speaker.Set(synth.Mix{})
		return
	}
	mix := synth.Mix{Rain: f.Rain, Tune: uint8(f.Course.Track.Theme)}
	a.mixEngines(&mix)
	for _, i := range watched {
		r := &f.Racers[i]
		pace := geom.Ramp(r.Pace(), 1, 20)
		if r.Grounded() {
			mix.Squeal = max(mix.Squeal, geom.Ramp(float32(r.Slip), 70, 255)*(1-0.6*f.Wetness))
			switch {
			case r.Surface == track.Kerb:
				mix.Kerb = max(mix.Kerb, pace)
			case r.Surface != track.Asphalt || r.OnWall:
				mix.Gravel = max(mix.Gravel, pace)
			}
		}
		mix.Wind = max(mix.Wind, 0.8*geom.Ramp(r.Pace(), 8, 90)+0.4*r.Rush)
		if r.Car.Punctured() {
			mix.Kerb = max(mix.Kerb, 0.6*pace)
		}
		mix.Echo = max(mix.Echo, 1.8*r.Gloom)
		mix.Star = mix.Star || r.Kart.Star > 0
		if f.State.Phase == sim.Racing && r.Status == sim.Running {
			mix.Tempo = max(mix.Tempo, synth.Racing)
			if f.LastLap(r) {
				mix.Tempo = synth.LastLap
			}
		}
		a.playReel(r)
	}
	mix.Rain *= geom.Ramp(mix.Echo, 1, 0)
	a.speaker.Set(mix)
}

// mixEngines gives the loudest racers the engine slots. A racer keeps a slot until a clearly louder one needs it.
func (a *Audio) mixEngines(mix *synth.Mix) {
	var gains [slots]float32
	for slot, racer := range a.voices {
		if racer != vacant {
			gains[slot], _ = a.hear(racer)
		}
	}
	offerSlot := func(racer int) {
		quietest := slices.Index(gains[:], slices.Min(gains[:]))
		if gain, _ := a.hear(racer); gain > 1.2*gains[quietest] && !slices.Contains(a.voices[:], racer) {
			a.voices[quietest], gains[quietest] = racer, gain
		}
	}
	for racer := range a.field.Racers {
		offerSlot(racer)
	}
	offerSlot(safetyCar)
	for slot, racer := range a.voices {
		if racer == safetyCar {
			mix.Engines[slot] = a.safetyCarEngine()
		}
		if racer == vacant || racer == safetyCar {
			continue
		}
		r := &a.field.Racers[racer]
		gain, pan := a.hear(racer)
		if r.Kart.Stall > 0 || r.Car.Wrecked || r.Status == sim.Retired {
			gain = 0
		}
		mix.Engines[slot] = synth.Engine{
			Motor: synth.Motor(r.Kind), Revs: float32(r.Revs) / 255, Load: float32(r.Input.Throttle) / input.Full, Gain: gain, Pan: pan,
			Shift: a.shift(racer, r.At, r.Velocity), Limiting: r.Car.Limiting || r.Car.Axles[sim.Rear].Spinning,
		}
	}
}

// safetyCarEngine goes by its speed, as the rules give it no gears. It has the truck's deep motor.
func (a *Audio) safetyCarEngine() synth.Engine {
	const redlineSpeed = 50 // m/s
	car, speed := &a.field.SafetyCar, world.Float(a.field.State.Control.SafetyCar.Speed)
	gain, pan := a.hear(safetyCar)
	revs := geom.Ramp(speed, 0, redlineSpeed)
	return synth.Engine{Motor: synth.TruckMotor, Revs: revs, Load: revs, Gain: gain, Pan: pan, Shift: a.shift(safetyCar, car.Origin, car.Forward.Scale(speed))}
}

// playReel sounds the item reel, which has no events. It only ever counts down, so a rewind repeats no tick of it.
func (a *Audio) playReel(r *field.Racer) {
	const longestRewind = sim.TickRate
	was, wait := &a.waits[r.Index], r.Kart.ItemWait
	switch {
	case wait < *was && wait == 0 && r.Kart.Item != sim.NoItem:
		a.speaker.Play(synth.ItemReady, 1, 0)
	case wait < *was && int(panel.ReelStep(wait)) != int(panel.ReelStep(*was)):
		a.speaker.Play(synth.ReelTick, 1, 0)
	}
	if wait < *was || wait > *was+longestRewind {
		*was = wait
	}
}
