package synth

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
)

// listen renders a mix for some tenths of a second.
func listen(s *Synth, mix Mix, tenths int) (left, right []float64) {
	buffer := make([]byte, SampleRate/10*FrameBytes)
	sample := func(at int) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(buffer[at:]))) }
	for range tenths {
		s.Set(mix)
		n, _ := s.Read(buffer)
		for at := 0; at < n; at += FrameBytes {
			left, right = append(left, sample(at)), append(right, sample(at+4))
		}
	}
	return left, right
}

func loudness(samples []float64) float64 {
	sum := 0.0
	for _, x := range samples {
		sum += x * x
	}
	return math.Sqrt(sum / float64(len(samples)))
}

// strength is the amplitude of one frequency.
func strength(samples []float64, hz float64) float64 {
	var re, im float64
	for i, x := range samples {
		sin, cos := math.Sincos(2 * math.Pi * hz * float64(i) / SampleRate)
		re, im = re+x*cos, im+x*sin
	}
	return math.Hypot(re, im) / float64(len(samples))
}

func everything() Mix {
	mix := Mix{Squeal: 1, Gravel: 1, Kerb: 1, Wind: 1, Rain: 1, Echo: 1, Tempo: LastLap}
	for i := range mix.Engines {
		mix.Engines[i] = Engine{Motor: Motor(i), Revs: 1, Load: 1, Gain: 1}
	}
	return mix
}

func TestEveryCueSoundsAndEnds(t *testing.T) {
	for cue := range cueCount {
		s := New()
		s.Play(cue, 1, 0)
		if heard, _ := listen(s, Mix{}, 30); loudness(heard) < 0.001 {
			t.Errorf("cue %d is silent", cue)
		}
		if after, _ := listen(s, Mix{}, 1); loudness(after) != 0 {
			t.Errorf("cue %d still sounds after three seconds", cue)
		}
	}
}

func TestEnginePitchFollowsRevs(t *testing.T) {
	for motor, timbre := range timbres {
		at := func(revs float32) []float64 {
			left, _ := listen(New(), Mix{Engines: [6]Engine{{Motor: Motor(motor), Revs: revs, Gain: 1}}}, 15)
			return left[SampleRate/2:]
		}
		redline := float64(timbre.redlineHz)
		if high, low := strength(at(1), redline), strength(at(0.37), redline); high < 5*low {
			t.Errorf("motor %d: %v Hz has strength %v at the redline and %v below it", motor, redline, high, low)
		}
	}
}

func TestRivalIsPanned(t *testing.T) {
	left, right := listen(New(), Mix{Engines: [6]Engine{1: {Revs: 0.5, Gain: 1, Pan: 0.8}}}, 3)
	if loudness(right) < 3*loudness(left) {
		t.Errorf("left %v, right %v", loudness(left), loudness(right))
	}
}

func TestSwitchesAreSeparate(t *testing.T) {
	music, effects := Mix{Tempo: Racing}, everything()
	effects.Tempo = NoMusic
	for _, musicOn := range []bool{false, true} {
		audible := func(mix Mix) bool {
			s := New()
			s.SetMusic(musicOn)
			s.SetEffects(!musicOn)
			left, _ := listen(s, mix, 3)
			return loudness(left) > 0
		}
		if audible(music) != musicOn || audible(effects) == musicOn {
			t.Errorf("music switch %v: music heard %v, effects heard %v", musicOn, audible(music), audible(effects))
		}
	}
}

func TestMusicQuickensOnTheLastLap(t *testing.T) {
	normal, last := New(), New()
	listen(normal, Mix{Tempo: Racing}, 40)
	listen(last, Mix{Tempo: LastLap}, 40)
	if last.music.step < normal.music.step*11/10 {
		t.Errorf("%d steps on the last lap, %d before it", last.music.step, normal.music.step)
	}
}

func TestTunnelEchoes(t *testing.T) {
	tail := func(echo float32) float64 {
		s := New()
		listen(s, Mix{Echo: echo}, 5)
		s.Play(Bump, 1, 0)
		left, _ := listen(s, Mix{Echo: echo}, 4)
		return loudness(left[SampleRate/5:])
	}
	if tail(0) != 0 || tail(1) < 0.005 {
		t.Errorf("tail is %v in the open and %v in a tunnel", tail(0), tail(1))
	}
}

func TestForgottenMixFades(t *testing.T) {
	s := New()
	s.Set(everything())
	_, _ = s.Read(make([]byte, 4*SampleRate*FrameBytes))
	if level := loudness([]float64{float64(s.out[0][0]), float64(s.out[9][1])}); level > 1e-4 {
		t.Errorf("level is %v after four seconds", level)
	}
}

func TestSamplesStayInRange(t *testing.T) {
	nan := float32(math.NaN())
	mix := everything()
	mix.Engines[0] = Engine{Revs: nan, Load: 1e9, Gain: 7, Pan: nan, Shift: nan}
	s := New()
	for cue := range cueCount + 1 {
		s.Play(cue, 9, nan)
	}
	left, right := listen(s, mix, 10)
	for _, x := range append(left, right...) {
		if !(x >= -1 && x <= 1) {
			t.Fatalf("sample %v", x)
		}
	}
}

func TestReadingAllocatesNothing(t *testing.T) {
	s, mix, buffer := New(), everything(), make([]byte, 8192)
	if n := testing.AllocsPerRun(50, func() {
		s.Set(mix)
		s.Play(Coin, 1, 0)
		_, _ = s.Read(buffer)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// formula is the sound of a formula car in a steady state, after it has been in another.
func formula(before, now Engine) []float64 {
	s := New()
	before.Motor, before.Gain, now.Motor, now.Gain = FormulaMotor, 1, FormulaMotor, 1
	listen(s, Mix{Engines: [6]Engine{before}}, 40)
	left, _ := listen(s, Mix{Engines: [6]Engine{now}}, 10)
	return left
}

// swing is how much louder the loudest hundredth of a second is than the quietest.
func swing(samples []float64) float64 {
	var levels []float64
	for part := range slices.Chunk(samples, SampleRate/100) {
		levels = append(levels, loudness(part))
	}
	return slices.Max(levels) / slices.Min(levels)
}

func TestTurboWhistlesUnderLoad(t *testing.T) {
	flatOut, coasting := Engine{Revs: 1, Load: 1}, Engine{Revs: 1}
	hz := float64(timbres[FormulaMotor].turboHz)
	if on, off := strength(formula(flatOut, flatOut), hz), strength(formula(coasting, coasting), hz); on < 10*off {
		t.Errorf("the whistle has strength %v under load and %v without", on, off)
	}
}

func TestEngineCracklesOnlyAfterALift(t *testing.T) {
	flatOut, coasting := Engine{Revs: 1, Load: 1}, Engine{Revs: 1}
	const settled = SampleRate / 3
	if lifted, steady := swing(formula(flatOut, coasting)[settled:]), swing(formula(coasting, coasting)[settled:]); lifted < 1.6 || steady > 1.3 {
		t.Errorf("the level swings by %v after a lift, and by %v long after", lifted, steady)
	}
}

func TestLimiterChops(t *testing.T) {
	free, limited := Engine{Revs: 1, Load: 1}, Engine{Revs: 1, Load: 1, Limiting: true}
	if chopped, steady := swing(formula(free, limited)), swing(formula(free, free)); chopped < 4 || steady > 1.3 {
		t.Errorf("the level swings by %v at the limiter, and by %v below it", chopped, steady)
	}
}

func TestShiftMovesThePitch(t *testing.T) {
	closing, hz := Engine{Revs: 1, Shift: 0.25}, float64(timbres[FormulaMotor].redlineHz)
	if heard := formula(closing, closing); strength(heard, 1.25*hz) < 10*strength(heard, hz) {
		t.Errorf("strength %v at the shifted pitch and %v at its own", strength(heard, 1.25*hz), strength(heard, hz))
	}
}

func TestWindGrowsLouderAndHigher(t *testing.T) {
	// Neighbouring samples differ more in a higher sound.
	measure := func(wind float32) (level, height float64) {
		left, _ := listen(New(), Mix{Wind: wind}, 20)
		steps := make([]float64, len(left)-1)
		for i := range steps {
			steps[i] = left[i+1] - left[i]
		}
		return loudness(left), loudness(steps) / loudness(left)
	}
	slowLevel, slowHeight := measure(0.2)
	if level, height := measure(1); level < 4*slowLevel || height < 1.3*slowHeight {
		t.Errorf("level %v and height %v in a gale, and %v and %v in a breeze", level, height, slowLevel, slowHeight)
	}
}
