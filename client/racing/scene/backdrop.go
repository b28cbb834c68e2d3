package scene

import (
	"time"

	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

const (
	// backdropStart skips the countdown and the first bunching.
	backdropStart = 11 * sim.TickRate
	// maxBackdropStep keeps a backdrop from racing through the time for which its tab was hidden.
	maxBackdropStep = time.Second / 2
)

// Backdrop is bots racing for ever, to preview a track behind a menu.
type Backdrop struct {
	smooth.Shot
	start *core.Match
	frame core.PackedFrame
	ticks float64
}

// NewBackdrop starts bots on the track, and in the vehicle and weather, of a setup.
func NewBackdrop(picked sim.Setup, assets core.Assets) (*Backdrop, error) {
	setup := sim.Setup{Track: picked.Track, CustomTrack: picked.CustomTrack, Class: picked.Class, Vehicle: picked.Vehicle, Rain: picked.Rain, Bots: sim.Pro}
	spec, err := sim.Game.Spec(1, 1, setup, assets...)
	if err != nil {
		return nil, err
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		return nil, err
	}
	b := &Backdrop{Shot: smooth.Shot{Match: match}, frame: match.NewFrame(), ticks: backdropStart}
	err = b.Advance(0)
	b.start = match.Clone()
	b.Shown()
	return b, err
}

// Advance lets time pass, unless the backdrop is paused.
func (b *Backdrop) Advance(elapsed time.Duration) error {
	if !b.Paused {
		b.ticks += min(elapsed, maxBackdropStep).Seconds() * sim.TickRate
	}
	if b.Match.Over() {
		b.Match.CopyFrom(b.start)
		b.ticks, b.Jumped = backdropStart, true
	}
	for float64(b.Match.Tick()) < b.ticks && !b.Match.Over() {
		if err := b.Match.Step(&b.frame); err != nil {
			return err
		}
		b.Tell(b.Match.Events()...)
	}
	b.Fraction = smooth.FractionAt(b.ticks)
	return nil
}
