package synth

import "math"

type wave uint8

const (
	sineWave wave = iota
	triangleWave
	squareWave
	sawWave
	// noiseWave is noise that is dull or bright as its pitch is low or high.
	noiseWave
)

// sine approximates a sine of a phase in turns, from 0 to 1.
func sine(phase float32) float32 {
	if phase < 0.5 {
		return 16 * phase * (0.5 - phase)
	}
	return 16 * (phase - 0.5) * (phase - 1)
}

// advance moves a phase on by less than a turn.
func advance(phase *float32, step float32) float32 {
	p := *phase + step
	if p >= 1 {
		p--
	}
	*phase = p
	return p
}

// noise is a generator of white noise whose zero value works.
type noise uint32

func (n *noise) next() float32 {
	*n = *n*1664525 + 1013904223
	return float32(int32(*n)) / (1 << 31)
}

// pitch is the frequency of a MIDI note.
func pitch(midi int) float32 { return float32(440 * math.Exp2(float64(midi-69)/12)) }

// note is a sound that slides between two pitches as it dies away. Times are seconds.
type note struct {
	wave          wave
	delay, length float32
	fromHz, toHz  float32
	gain          float32
}

type voice struct {
	note
	age, phase, smooth float32
	left, right        float32
}

// voices plays notes. When all are busy a new note is dropped.
type voices struct {
	playing [40]voice
	count   int
	noise   noise
}

func (vs *voices) start(n note, pan float32) {
	if vs.count == len(vs.playing) {
		return
	}
	v := voice{note: n, age: -n.delay}
	v.left, v.right = ears(n.gain, pan)
	vs.playing[vs.count] = v
	vs.count++
}

func (vs *voices) render(out *block) {
	for i := 0; i < vs.count; i++ {
		v := &vs.playing[i]
		if v.age >= v.length {
			vs.count--
			*v = vs.playing[vs.count]
			i--
			continue
		}
		if v.age >= 0 {
			v.render(out, &vs.noise)
		}
		v.age += blockSeconds
	}
}

func (v *voice) envelope(age float32) float32 {
	const attackSeconds = 0.004
	return min(age/attackSeconds, 1) * max(1-age/v.length, 0)
}

func (v *voice) render(out *block, hiss *noise) {
	step := (v.fromHz + (v.toHz-v.fromHz)*v.age/v.length) / SampleRate
	level := v.envelope(v.age)
	slope := (v.envelope(v.age+blockSeconds) - level) / blockFrames
	// A low-pass that follows the pitch takes the edge, and the aliases, off hard waves.
	cutoff := min(step*30, 0.7)
	if v.wave == noiseWave {
		cutoff = min(step*6, 0.9)
	}
	for i := range out {
		p := advance(&v.phase, step)
		var x float32
		switch v.wave {
		case sineWave:
			x = sine(p)
		case triangleWave:
			x = 4*min(p, 1-p) - 1
		case squareWave:
			x = 0.6
			if p > 0.5 {
				x = -0.6
			}
		case sawWave:
			x = 1.6*p - 0.8
		case noiseWave:
			x = 1.8 * hiss.next()
		}
		v.smooth += (x - v.smooth) * cutoff
		level += slope
		out[i][0] += v.smooth * level * v.left
		out[i][1] += v.smooth * level * v.right
	}
}
