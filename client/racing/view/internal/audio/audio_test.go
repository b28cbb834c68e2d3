package audio

import (
	"slices"
	"testing"

	"github.com/retick/retick/client/racing/internal/sound/synth"
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

type recorder struct {
	mix  synth.Mix
	cues [256]int
}

func (r *recorder) Set(mix synth.Mix) { r.mix = mix }

func (r *recorder) Play(cue synth.Cue, _, _ float32) { r.cues[cue]++ }

func TestARaceIsHeard(t *testing.T) {
	spec, err := sim.Game.Spec(1, 1, sim.Setup{Track: "harbour", Bots: sim.Ace, Laps: 2})
	if err != nil {
		t.Fatal(err)
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	state, frame, heard := sim.Game.State(match), match.NewFrame(), &recorder{}
	f := field.New(sim.CourseOf(match), world.New(sim.CourseOf(match).Track), state, nil)
	a, me := New(f, heard), &f.Racers[0]

	var tempos []synth.Tempo
	var coins, inTunnel, panned int
	for !match.Over() {
		if err := match.Step(&frame); err != nil {
			t.Fatal(err)
		}
		f.Show(state, int(match.Tick()), false)
		f.Advance(1)
		ears := geom.Facing(me.At, me.Facing)
		a.Listen([]int{0}, &ears, false)
		for _, e := range match.Events() {
			if a.Event(e); e.Kind == sim.EventCoin && e.Subject == 0 {
				coins++
			}
		}
		tempos = slices.Compact(append(tempos, heard.mix.Tempo))
		if tunnel := f.World.Section(int(me.Station)).Flags&track.Tunnel != 0; tunnel != (heard.mix.Echo > 0) && !match.Over() {
			t.Fatalf("tick %d: echo is %v, and in the tunnel is %v", match.Tick(), heard.mix.Echo, tunnel)
		} else if tunnel {
			inTunnel++
		}
		for slot, racer := range a.voices {
			if engine := heard.mix.Engines[slot]; racer > 0 && engine.Gain > 0 && ears.Resolve(f.Racers[racer].At.Sub(me.At)).Y > 1 {
				if panned++; engine.Pan >= 0 {
					t.Fatalf("tick %d: a rival on the left is panned to %v", match.Tick(), engine.Pan)
				}
			}
		}
	}
	if want := []synth.Tempo{synth.NoMusic, synth.Racing, synth.LastLap, synth.NoMusic}; !slices.Equal(tempos, want) {
		t.Errorf("the music went %v, want %v", tempos, want)
	}
	if inTunnel == 0 || panned == 0 || coins == 0 {
		t.Errorf("the race had %d ticks in the tunnel, %d with a rival on the left, and %d coins", inTunnel, panned, coins)
	}
	for cue, want := range map[synth.Cue]int{synth.StartLight: 5, synth.Go: 1, synth.FinalLap: 1, synth.Finish: 1, synth.Coin: coins} {
		if heard.cues[cue] != want {
			t.Errorf("cue %d sounded %d times, want %d", cue, heard.cues[cue], want)
		}
	}
}
