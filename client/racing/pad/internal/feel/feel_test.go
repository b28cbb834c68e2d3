package feel_test

import (
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/client/racing/internal/sound/synth"
	"github.com/retick/retick/client/racing/pad/internal/feel"
	"github.com/retick/retick/sim/lobby/feed"
)

// phone notes what it is asked to play.
type phone struct {
	feel.Feel
	now    time.Duration
	cues   []synth.Cue
	shakes []time.Duration
	hummed bool
}

func newPhone() *phone {
	p := &phone{}
	p.Speaker, p.Vibrate = p, func(shake time.Duration) { p.shakes = append(p.shakes, shake) }
	return p
}

func (p *phone) Play(cue synth.Cue, _, _ float32) { p.cues = append(p.cues, cue) }

func (p *phone) Set(mix synth.Mix) {
	p.hummed = p.hummed || mix.Engines[0].Gain+mix.Engines[1].Gain+mix.Squeal+mix.Kerb+mix.Gravel > 0
}

func (p *phone) hear(on feel.Channels, feeds ...feed.Feed) {
	for _, next := range feeds {
		p.now += feel.SampleInterval
		p.Hear(p.now, next, 255, on)
	}
}

func TestEachSwitchGivesItsOwnSampleAndNothingWhenOff(t *testing.T) {
	for channel := feel.Engine; channel <= feel.Vibration; channel <<= 1 {
		on, off := newPhone(), newPhone()
		on.hear(channel, feel.Sample(channel)...)
		off.hear(feel.Readout, feel.Sample(channel)...)
		sounded, shook := on.hummed || len(on.cues) > 0, len(on.shakes) > 0
		if shook != (channel == feel.Vibration) || sounded == shook {
			t.Errorf("channel %08b: sounded %v, shook %v", channel, sounded, shook)
		}
		if off.hummed || len(off.cues)+len(off.shakes) > 0 {
			t.Errorf("channel %08b is off, but gave %+v", channel, off)
		}
	}
}

func TestEachMomentIsPlayedOnce(t *testing.T) {
	p := newPhone()
	racing := feed.Feed{Phase: feed.Racing, Lap: 1, Impacts: 255}
	bumped, home := racing, racing
	bumped.Impacts, bumped.Impact = 0, 40
	home.Impacts, home.Lap, home.Flags = 0, 2, feed.Done
	p.hear(feel.All, feed.Feed{Lights: 1, Impacts: 255}, feed.Feed{Lights: 1, Impacts: 255}, feed.Feed{Lights: 2, Impacts: 255})
	p.hear(feel.All, racing, racing, bumped, bumped, home, home)
	if want := []synth.Cue{synth.StartLight, synth.StartLight, synth.Go, synth.Bump, synth.Finish}; !slices.Equal(p.cues, want) {
		t.Errorf("played %v, want %v", p.cues, want)
	}
}

func TestWhatHappenedInAGapIsNotPlayed(t *testing.T) {
	p := newPhone()
	p.hear(feel.All, feed.Feed{Phase: feed.Racing, Impacts: 3, Pickups: 9, Lap: 2})
	p.now += 5 * time.Second
	p.hear(feel.All, feed.Feed{Phase: feed.Racing, Impacts: 7, Pickups: 12, Lap: 3, Flags: feed.Boosting})
	if len(p.cues)+len(p.shakes) > 0 {
		t.Errorf("played %v and shook for %v", p.cues, p.shakes)
	}
}

func TestAKerbDoesNotCutACrashShort(t *testing.T) {
	p := newPhone()
	crashed := feed.Feed{Phase: feed.Racing, Impacts: 1, Impact: 255, Surface: feed.Kerb, Speed: 9}
	p.hear(feel.All, feed.Feed{Phase: feed.Racing}, crashed, crashed, crashed, crashed, crashed)
	if len(p.shakes) != 2 || p.shakes[0] < 250*time.Millisecond || p.shakes[1] > 30*time.Millisecond {
		t.Errorf("shook for %v", p.shakes)
	}
}

func TestAFlagIsFeltAsItComesOut(t *testing.T) {
	p := newPhone()
	for _, shown := range []feed.Flag{feed.NoFlag, feed.YellowFlag, feed.YellowFlag, feed.SafetyCarFlag, feed.GreenFlag, feed.NoFlag} {
		p.now += 200 * time.Millisecond
		p.hear(feel.All, feed.Feed{Phase: feed.Racing, Shown: shown})
	}
	if !slices.Equal(p.cues, []synth.Cue{synth.Warning, synth.Warning}) || len(p.shakes) != 2 {
		t.Errorf("played %v and shook for %v", p.cues, p.shakes)
	}
}
