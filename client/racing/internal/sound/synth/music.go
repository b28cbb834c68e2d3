package synth

const (
	stepsPerBar = 16
	// rest is a silent step in a phrase.
	rest = -1
)

var beatsPerMinute = [...]float32{Racing: 138, LastLap: 164}

var majorScale = [...]int{0, 2, 4, 5, 7, 9, 11}

// chords holds the scale degree of each bar's root: a verse, then a chorus.
var chords = [...]int{0, 5, 3, 4, 0, 5, 1, 4, 3, 4, 2, 5, 3, 4, 0, 0}

// phrases count scale degrees up from the bar's root, so they fit any chord.
var phrases = [...][stepsPerBar]int{
	{4, rest, 4, 7, rest, rest, 4, rest, 2, rest, 4, rest, rest, 2, 0, rest},
	{2, rest, rest, 4, rest, rest, 7, rest, rest, rest, 8, rest, 7, rest, 4, rest},
	{7, rest, 4, rest, 2, 4, rest, 7, rest, rest, 9, rest, 7, rest, rest, rest},
	{0, rest, 2, rest, 4, rest, rest, 4, rest, 5, 4, rest, 2, rest, 4, rest},
	{7, rest, rest, 7, rest, rest, 9, rest, 7, rest, rest, 4, rest, rest, rest, rest},
}

// bassLine counts semitones up from the root.
var bassLine = [stepsPerBar]int{0, rest, 12, 0, rest, 0, 12, rest, 0, rest, 12, 0, rest, 7, 12, 7}

// keys holds each tune's tonic as a MIDI note.
var keys = [...]int{60, 62, 57, 63, 59}

type sequencer struct {
	voices   voices
	step     int
	untilDue float32
}

func (q *sequencer) render(out *block, mix *Mix) {
	if mix.Tempo == Racing || mix.Tempo == LastLap {
		if q.untilDue -= blockSeconds; q.untilDue <= 0 {
			stepSeconds := 15 / beatsPerMinute[mix.Tempo]
			q.untilDue += stepSeconds
			q.play(mix, stepSeconds)
			q.step = (q.step + 1) % (stepsPerBar * len(chords))
		}
	} else {
		q.step, q.untilDue = 0, 0
	}
	q.voices.render(out)
}

func (q *sequencer) play(mix *Mix, stepSeconds float32) {
	bar, step := q.step/stepsPerBar, q.step%stepsPerBar
	key := keys[int(mix.Tune)%len(keys)]
	if mix.Tempo == LastLap {
		key += 2
	}
	degree := func(above int) int {
		d := chords[bar] + above
		return key + 12*(d/len(majorScale)) + majorScale[d%len(majorScale)]
	}
	tone := func(w wave, midi int, steps, gain, pan float32) {
		hz := pitch(midi)
		q.voices.start(note{w, 0, steps * stepSeconds, hz, hz, gain}, pan)
	}

	q.drum(step, bar%4 == 3)
	if above := bassLine[step]; above != rest {
		tone(sawWave, degree(0)-24+above, 1.6, 0.2, 0)
	}
	if step%4 == 2 {
		for i := range 3 {
			tone(triangleWave, degree(2*i), 1.5, 0.05, float32(i-1)*0.6)
		}
	}
	phrase := &phrases[(int(mix.Tune)+bar%2+bar/8*2)%len(phrases)]
	switch {
	case mix.Star:
		tone(triangleWave, degree([...]int{0, 2, 4, 7}[step%4])+24, 1.5, 0.13, 0)
	case phrase[step] != rest:
		tone(squareWave, degree(phrase[step]), 2.8, 0.11, -0.2)
		tone(triangleWave, degree(phrase[step])+12, 3.5, 0.04, 0.4)
	}
}

func (q *sequencer) drum(step int, fill bool) {
	if step%4 == 0 {
		q.voices.start(note{sineWave, 0, 0.12, 150, 40, 0.35}, 0)
	}
	if step%8 == 4 || fill && step > 12 {
		q.voices.start(note{noiseWave, 0, 0.11, 3000, 1500, 0.12}, 0.1)
	}
	if step%2 == 0 {
		q.voices.start(note{noiseWave, 0, 0.03, 8000, 8000, 0.03}, -0.3)
	}
}
