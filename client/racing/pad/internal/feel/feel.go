package feel

import (
	"math"
	"time"

	"github.com/retick/retick/client/racing/internal/sound/synth"
	"github.com/retick/retick/sim/lobby/feed"
)

// Channels is a set of things that a phone can give its owner.
type Channels uint8

// The channels. Readout is the position, lap and item, which the page draws.
const (
	Engine Channels = 1 << iota
	Tyres
	Kerbs
	Impacts
	Rivals
	Beeps
	Vibration
	Readout

	All = ^Channels(0)
)

// Has reports whether any of channels is in the set.
func (c Channels) Has(channels Channels) bool { return c&channels != 0 }

// Speaker is what a feel needs of a synthesizer.
type Speaker interface {
	Set(synth.Mix)
	Play(cue synth.Cue, gain, pan float32)
}

const (
	// Gap is the silence after which a feed is a fresh start: what happened meanwhile is not played.
	Gap = time.Second
	// fullRumbleSpeed is the speed, in metres a second, at which a rough surface is loudest.
	fullRumbleSpeed = 15
	crashStrength   = 128
	// A lighter shake must not cut a heavier one short, so each of these is also a rank.
	kerbShake, tapShake, boostShake, goShake = 18 * time.Millisecond, 35 * time.Millisecond, 70 * time.Millisecond, 160 * time.Millisecond
)

// Feel plays feeds. Speaker and Vibrate are required.
type Feel struct {
	Speaker Speaker
	Vibrate func(time.Duration)
	Motor   synth.Motor

	last               feed.Feed
	heard              bool
	heardAt, stillFrom time.Duration
}

// Hear plays a feed that came at the time now. The throttle is the phone's own, which is fresher than any feed.
func (f *Feel) Hear(now time.Duration, next feed.Feed, throttle uint8, on Channels) {
	last := f.last
	if !f.heard || now-f.heardAt > Gap {
		last = next
		last.Lights = 0
	}
	f.last, f.heard, f.heardAt = next, true, now

	f.Speaker.Set(f.mix(next, throttle, on))
	var shake time.Duration
	for _, moment := range moments(last, next) {
		if !moment.happened {
			continue
		}
		shake = max(shake, moment.shake)
		if on.Has(moment.channel) {
			f.Speaker.Play(moment.cue, moment.gain, 0)
		}
	}
	if next.Surface == feed.Kerb && roughness(next) > 0 {
		shake = max(shake, kerbShake)
	}
	if on.Has(Vibration) && shake > 0 && now+shake > f.stillFrom {
		f.stillFrom = now + shake
		f.Vibrate(shake)
	}
}

func level(value uint8) float32 { return float32(value) / math.MaxUint8 }

func roughness(racer feed.Feed) float32 {
	if racer.Flags.Has(feed.Airborne) {
		return 0
	}
	return min(float32(racer.Speed)/fullRumbleSpeed, 1)
}

func (f *Feel) mix(racer feed.Feed, throttle uint8, on Channels) (mix synth.Mix) {
	if on.Has(Engine) {
		mix.Engines[0] = synth.Engine{Motor: f.Motor, Revs: level(racer.Revs), Load: level(throttle), Gain: 1}
	}
	if on.Has(Rivals) {
		nearness := level(racer.RivalNearness)
		mix.Engines[1] = synth.Engine{
			Motor: f.Motor, Revs: level(racer.RivalRevs), Load: 1, Gain: 0.7 * nearness * nearness, Pan: float32(racer.RivalSide) / math.MaxInt8,
		}
	}
	if on.Has(Tyres) && !racer.Flags.Has(feed.Airborne) {
		mix.Squeal = level(racer.Slip)
	}
	switch {
	case !on.Has(Kerbs):
	case racer.Surface == feed.Kerb:
		mix.Kerb = roughness(racer)
	case racer.Surface != feed.Asphalt:
		mix.Gravel = roughness(racer)
	}
	return mix
}

// moment is something that may have happened between two feeds.
type moment struct {
	happened bool
	channel  Channels
	cue      synth.Cue
	gain     float32
	shake    time.Duration
}

func moments(last, next feed.Feed) [11]moment {
	began := next.Flags &^ last.Flags
	hit, strength := next.Impacts != last.Impacts, level(next.Impact)
	hitShake := tapShake + time.Duration(next.Impact)*time.Millisecond
	return [...]moment{
		{next.Lights > last.Lights, Beeps, synth.StartLight, 1, tapShake},
		{last.Phase == feed.Countdown && next.Phase == feed.Racing, Beeps, synth.Go, 1, goShake},
		{next.Lap > max(last.Lap, 1) && !next.Flags.Has(feed.Done), Beeps, synth.Lap, 0.8, 0},
		{began.Has(feed.Done), Beeps, synth.Finish, 1, goShake},
		{next.Pickups != last.Pickups, Beeps, synth.Coin, 0.6, 0},
		{began.Has(feed.ItemReady), Beeps, synth.ItemReady, 0.8, tapShake},
		{began.Has(feed.Warned), Rivals, synth.Warning, 1, boostShake},
		{next.Shown > last.Shown && next.Shown != feed.GreenFlag, Beeps, synth.Warning, 0.8, goShake},
		{began.Has(feed.Boosting), Engine, synth.Boost, 0.8, boostShake},
		{hit && next.Impact < crashStrength, Impacts, synth.Bump, 0.5 + strength, hitShake},
		{hit && next.Impact >= crashStrength, Impacts, synth.Crash, strength, hitShake},
	}
}
