package audio

import (
	"slices"

	"github.com/retick/retick/client/racing/internal/sound/synth"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

// private holds the sounds that only a racer's own driver hears.
var private = map[core.EventKind]synth.Cue{
	sim.EventLap: synth.Lap, sim.EventLastLap: synth.FinalLap, sim.EventFinish: synth.Finish,
	sim.EventWrongWay: synth.Warning, sim.EventWarning: synth.Warning, sim.EventRadioCall: synth.Radio,
	sim.EventCharge: synth.Charge, sim.EventCoin: synth.Coin, sim.EventTrick: synth.Trick,
	sim.EventHop: synth.Hop, sim.EventJump: synth.Hop, sim.EventRespawn: synth.Respawn, sim.EventTrail: synth.Drop,
	sim.EventShift: synth.Shift, sim.EventWing: synth.ReelTick, sim.EventBattery: synth.Charge, sim.EventBestLap: synth.ItemReady,
	sim.EventTrackLimits: synth.Warning, sim.EventGiveBack: synth.Warning, sim.EventLapDeleted: synth.Drop, sim.EventPenalty: synth.Penalty,
	sim.EventPitRequest: synth.Radio, sim.EventShiftRefused: synth.Grind,
}

// public holds those that carry to whoever is near.
var public = map[core.EventKind]synth.Cue{
	sim.EventWall: synth.Crash, sim.EventTyreStack: synth.Crash, sim.EventWreck: synth.Crash, sim.EventBlocked: synth.Crash,
	sim.EventBump: synth.Bump, sim.EventCleared: synth.Bump, sim.EventLand: synth.Land, sim.EventRaisedKerb: synth.Land,
	sim.EventPitStop: synth.WheelGun, sim.EventPitGo: synth.Land, sim.EventStall: synth.Stall,
	sim.EventBoost: synth.Boost, sim.EventBox: synth.ItemBox, sim.EventSpin: synth.SpinOut,
	sim.EventDebrisHit: synth.Bump, sim.EventPuncture: synth.Puncture,
}

// flags holds the sound of being shown each flag.
var flags = map[sim.Flag]synth.Cue{
	sim.GreenFlag: synth.AllClear, sim.BlueFlag: synth.Whistle, sim.YellowFlag: synth.Caution, sim.SafetyCarFlag: synth.Siren,
}

// items holds the sound of using each item. A boost's comes with its own event.
var items = map[sim.Item]synth.Cue{
	sim.ItemHazard: synth.Drop, sim.ItemHoming: synth.Launch, sim.ItemStar: synth.Star, sim.ItemHorn: synth.Horn,
}

// Event sounds an event, after Listen has been called for the frame.
func (a *Audio) Event(e core.Event) {
	racer := int(e.Subject)
	if a.silent {
		return
	}
	if racer >= len(a.field.Racers) {
		a.announce(e)
		return
	}
	cue, ok := private[e.Kind]
	if e.Kind == sim.EventFlag {
		cue, ok = flags[sim.Flag(e.Values[0])]
	}
	if ok && slices.Contains(a.watched, racer) {
		a.speaker.Play(cue, 1, 0)
		return
	}
	cue, ok = public[e.Kind]
	gain, pan := a.hear(racer)
	switch e.Kind {
	case sim.EventItem:
		cue, ok = items[sim.Item(e.Values[0])]
	case sim.EventWall:
		gain *= 0.25 + 0.75*geom.Ramp(float32(e.Values[0]), 200, 1800)
	}
	if ok && gain > 0.02 {
		a.speaker.Play(cue, gain, pan)
	}
}

// announce sounds an event of the whole race.
func (a *Audio) announce(e core.Event) {
	switch e.Kind {
	case sim.EventSafetyCar:
		if sim.SafetyCarPhase(e.Values[0]) == sim.SafetyCarComingIn {
			a.speaker.Play(synth.Radio, 1, 0)
		}
	case sim.EventLight:
		a.speaker.Play(synth.StartLight, 1, 0)
	case sim.EventGo:
		a.speaker.Play(synth.Go, 1, 0)
	case sim.EventTimeUp:
		a.speaker.Play(synth.FinalLap, 1, 0)
	case sim.EventMarshal:
		t := a.field.Course.Track
		for _, zone := range t.WheelZones {
			gap := t.Gap(a.field.Racers[a.watched[0]].Progress, zone.Progress).Abs().Round()
			a.speaker.Play(synth.Whistle, geom.Ramp(float32(gap), 110, 20), 0)
		}
	}
}

// Firework sounds a firework.
func (a *Audio) Firework() {
	if !a.silent {
		a.speaker.Play(synth.Firework, 0.35, 0)
	}
}
