package synth

import (
	"encoding/binary"
	"math"
	"sync"
)

// The stream is interleaved stereo, in little-endian float32.
const (
	SampleRate = 44100
	FrameBytes = 8
)

const (
	// blockFrames is how often levels and pitches move: every 1.5 ms.
	blockFrames  = 64
	blockSeconds = float32(blockFrames) / SampleRate
	// A mix that is not renewed fades, so a hidden tab does not drone.
	mixLifeSeconds = 0.5
	echoFrames     = SampleRate * 11 / 100
)

// Tempo says whether the music plays, and how fast.
type Tempo uint8

// The tempos.
const (
	NoMusic Tempo = iota
	Racing
	LastLap
)

// Mix is everything that sounds without a break. Levels run from 0 to 1.
type Mix struct {
	// Engines keep their slots from one mix to the next, or their pitch glides.
	Engines [6]Engine
	Squeal  float32
	Gravel  float32
	Kerb    float32
	Wind    float32
	Rain    float32
	Echo    float32
	Tempo   Tempo
	// Tune picks the music's key and melody.
	Tune uint8
	// Star replaces the melody with a sparkling run.
	Star bool
}

type block [blockFrames][2]float32

// Synth is an endless stream of sound. Its methods are safe for concurrent use.
type Synth struct {
	mu         sync.Mutex
	effectsOff bool
	musicOff   bool
	mix        Mix
	mixAge     float32

	engines  [len(Mix{}.Engines)]engineVoice
	ambience ambience
	cues     voices
	music    sequencer

	echo      [echoFrames][2]float32
	echoAt    int
	echoLevel float32

	out    block
	unread int
}

// New returns a silent synthesizer with effects and music switched on.
func New() *Synth { return &Synth{} }

// SetEffects switches everything but the music.
func (s *Synth) SetEffects(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.effectsOff = !on
	if !on {
		s.cues = voices{}
	}
}

// SetMusic switches the music.
func (s *Synth) SetMusic(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.musicOff = !on
}

// Set says what sounds now. A mix lasts half a second, so set it many times a second.
func (s *Synth) Set(mix Mix) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mix, s.mixAge = mix, 0
}

// Play starts a cue at a gain from 0 to 1, panned from -1 (left) to 1 (right).
func (s *Synth) Play(cue Cue, gain, pan float32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.effectsOff || cue >= cueCount {
		return
	}
	for _, n := range cues[cue] {
		n.gain *= unit(gain)
		s.cues.start(n, pan)
	}
}

// Hush ends the mix and every cue.
func (s *Synth) Hush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mix, s.cues = Mix{}, voices{}
}

// Read fills p with whole frames. It never fails.
func (s *Synth) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	n := 0
	for ; n+FrameBytes <= len(p); n += FrameBytes {
		if s.unread == 0 {
			s.render()
			s.unread = blockFrames
		}
		frame := s.out[blockFrames-s.unread]
		s.unread--
		binary.LittleEndian.PutUint32(p[n:], math.Float32bits(saturate(frame[0])))
		binary.LittleEndian.PutUint32(p[n+4:], math.Float32bits(saturate(frame[1])))
	}
	return n, nil
}

func (s *Synth) render() {
	s.out = block{}
	if s.mixAge += blockSeconds; s.mixAge > mixLifeSeconds {
		s.mix = Mix{}
	}
	effects, music := s.mix, s.mix
	if s.effectsOff {
		effects = Mix{}
	}
	if s.musicOff {
		music = Mix{}
	}
	for i := range s.engines {
		s.engines[i].render(&s.out, effects.Engines[i])
	}
	s.ambience.render(&s.out, &effects)
	s.cues.render(&s.out)
	s.reflect(effects.Echo)
	s.music.render(&s.out, &music)
}

// reflect adds a tunnel's echo, which crosses from ear to ear.
func (s *Synth) reflect(level float32) {
	glide(&s.echoLevel, unit(level), 0.01)
	for i := range s.out {
		past := s.echo[s.echoAt]
		s.out[i][0] += past[1]
		s.out[i][1] += past[0]
		s.echo[s.echoAt] = [2]float32{s.out[i][0] * s.echoLevel * 0.6, s.out[i][1] * s.echoLevel * 0.55}
		if s.echoAt++; s.echoAt == echoFrames {
			s.echoAt = 0
		}
	}
}

// saturate bends a sample softly into [-1, 1].
func saturate(x float32) float32 {
	switch {
	case x > 1.5:
		return 1
	case x < -1.5:
		return -1
	}
	return x - x*x*x*(4.0/27)
}

// unit clamps to [0, 1] and turns NaN into 0.
func unit(x float32) float32 {
	if x > 0 {
		return min(x, 1)
	}
	return 0
}

// glide moves a level towards its target and lands on it, so silence is exact.
func glide(level *float32, target, rate float32) {
	gap := target - *level
	if gap > -1e-4 && gap < 1e-4 {
		*level = target
		return
	}
	*level += gap * rate
}

// ears splits a gain between left and right at constant power.
func ears(gain, pan float32) (left, right float32) {
	quarter := unit((pan+1)/2) / 4
	return gain * sine(quarter+0.25), gain * sine(quarter)
}
