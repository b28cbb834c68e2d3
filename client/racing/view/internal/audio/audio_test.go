package audio

import (
	"slices"
	"testing"

	"github.com/retick/retick/client/racing/internal/sound/synth"
	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/geom"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/track"
)

type recorder struct {
	mix  synth.Mix
	cues [256]int
}

func (r *recorder) Set(mix synth.Mix) { r.mix = mix }

func (r *recorder) Play(cue synth.Cue, _, _ float32) { r.cues[cue]++ }

func start(t *testing.T, setup sim.Setup) (*core.Match, *field.Field) {
	spec, err := sim.Game.Spec(1, 1, setup)
	if err != nil {
		t.Fatal(err)
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	return match, field.New(sim.CourseOf(match), world.New(sim.CourseOf(match).Track), sim.Game.State(match), nil)
}

func TestPassingCarsShiftInPitch(t *testing.T) {
	_, f := start(t, sim.Setup{Track: "speedway", Class: sim.CircuitClass, Field: 2})
	heard, ears := &recorder{}, geom.At(geom.Vec{})
	a, me, rival := New(f, heard), &f.Racers[0], &f.Racers[1]
	me.At, me.Velocity, rival.Velocity = geom.V(6, 0, 0), geom.V(60, 0, 0), geom.V(70, 0, 0)
	shift := func(racer int, rivalAt float32, riding bool) float32 {
		rival.At = geom.V(rivalAt, 3, 0)
		a.Listen([]int{0}, &ears, riding, false)
		return heard.mix.Engines[slices.Index(a.voices[:], racer)].Shift
	}
	if closing, leaving, own := shift(1, -15, true), shift(1, 15, true), shift(0, 15, true); closing < 0.03 || leaving > -0.03 || own != 0 {
		t.Errorf("a rival shifts by %v as it closes and %v as it leaves, and one's own car by %v", closing, leaving, own)
	}
	if past := shift(0, 15, false); past > -0.2 {
		t.Errorf("a car that has passed the trackside shifts by %v", past)
	}
}

func TestTheSafetyCarIsHeardOnlyWhileItIsOut(t *testing.T) {
	_, f := start(t, sim.Setup{Track: "speedway", Class: sim.CircuitClass, Field: 2, RaceControl: true})
	heard, ears := &recorder{}, geom.At(geom.Vec{})
	a, car := New(f, heard), &f.State.Control.SafetyCar
	f.Racers[0].At, f.Racers[1].At, f.SafetyCar = geom.Vec{}, geom.V(-500, 0, 0), geom.At(geom.V(12, 4, 0))
	car.Phase, car.Speed = sim.SafetyCarLeading, 30*fixed.One
	a.Listen([]int{0}, &ears, true, false)
	if engine := heard.mix.Engines[1]; engine.Gain < 0.2 || engine.Pan >= 0 || engine.Revs < 0.5 || engine.Shift >= 0 {
		t.Errorf("pulling away on the left, it sounds as %+v", engine)
	}
	car.Phase = sim.SafetyCarIn
	if a.Listen([]int{0}, &ears, true, false); heard.mix.Engines[1].Gain != 0 {
		t.Errorf("once it is in, it sounds as %+v", heard.mix.Engines[1])
	}
}

func TestADriverHearsOnlyTheirOwnFlags(t *testing.T) {
	_, f := start(t, sim.Setup{Track: "speedway", Class: sim.CircuitClass, Field: 2})
	heard, ears := &recorder{}, geom.At(geom.Vec{})
	a := New(f, heard)
	a.Listen([]int{0}, &ears, true, false)
	a.Event(core.Event{Kind: sim.EventFlag, Values: [2]int32{int32(sim.NoFlag)}})
	a.Event(core.Event{Kind: sim.EventFlag, Values: [2]int32{int32(sim.YellowFlag)}})
	a.Event(core.Event{Kind: sim.EventFlag, Subject: 1, Values: [2]int32{int32(sim.BlueFlag)}})
	if heard.cues != [256]int{synth.Caution: 1} {
		t.Errorf("the cues sounded so often: %v", heard.cues)
	}
}

func TestARaceIsHeard(t *testing.T) {
	match, f := start(t, sim.Setup{Track: "harbour", Bots: sim.Ace, Laps: 2})
	state, frame, heard := sim.Game.State(match), match.NewFrame(), &recorder{}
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
		a.Listen([]int{0}, &ears, true, false)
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
