package synth

// Cue is a sound that happens once.
type Cue uint8

// The cues.
const (
	StartLight Cue = iota
	Go
	Coin
	ItemBox
	ReelTick
	ItemReady
	Boost
	Hop
	Land
	Charge
	Trick
	Bump
	Crash
	SpinOut
	Stall
	Drop
	Launch
	Warning
	Horn
	Star
	Lap
	FinalLap
	Finish
	Radio
	WheelGun
	Whistle
	Firework
	Respawn
	Shift
	Caution
	AllClear
	Siren
	Penalty
	Puncture
	Grind
	cueCount
)

// run is a tune of evenly spaced MIDI notes whose last one rings on.
func run(w wave, spacing, ring, gain float32, midi ...int) []note {
	notes := make([]note, len(midi))
	for i, m := range midi {
		notes[i] = note{w, float32(i) * spacing, spacing * 1.8, pitch(m), pitch(m), gain}
	}
	notes[len(notes)-1].length = ring
	return notes
}

var cues = [cueCount][]note{
	StartLight: {{squareWave, 0, 0.3, 440, 440, 0.3}, {sineWave, 0, 0.3, 440, 440, 0.3}},
	Go:         {{squareWave, 0, 0.9, 880, 880, 0.3}, {sineWave, 0, 0.9, 1320, 1320, 0.15}},
	Coin:       run(triangleWave, 0.045, 0.25, 0.3, 86, 90, 93),
	ItemBox:    append(run(sineWave, 0.035, 0.2, 0.25, 72, 79, 76, 84, 88), note{noiseWave, 0, 0.12, 5000, 2000, 0.2}),
	ReelTick:   {{squareWave, 0, 0.035, 1200, 1000, 0.1}},
	ItemReady:  run(squareWave, 0.07, 0.25, 0.2, 79, 86),
	Boost:      {{noiseWave, 0, 0.8, 500, 3200, 0.45}, {sawWave, 0, 0.55, 110, 520, 0.22}},
	Hop:        {{sineWave, 0, 0.11, 240, 520, 0.25}},
	Land:       {{sineWave, 0, 0.14, 130, 45, 0.5}, {noiseWave, 0, 0.08, 700, 200, 0.25}},
	Charge:     {{triangleWave, 0, 0.14, 900, 1700, 0.22}, {noiseWave, 0, 0.12, 6000, 6000, 0.08}},
	Trick:      run(squareWave, 0.05, 0.25, 0.2, 76, 81, 85, 88),
	Bump:       {{sineWave, 0, 0.16, 170, 55, 0.7}, {noiseWave, 0, 0.09, 1400, 300, 0.4}},
	Crash:      {{sineWave, 0, 0.3, 120, 35, 0.8}, {noiseWave, 0, 0.4, 2600, 200, 0.6}, {squareWave, 0.02, 0.12, 310, 170, 0.2}},
	SpinOut:    {{sawWave, 0, 0.3, 900, 600, 0.25}, {sawWave, 0.25, 0.3, 700, 430, 0.25}, {sawWave, 0.5, 0.45, 520, 190, 0.25}, {noiseWave, 0, 0.25, 2200, 300, 0.5}},
	Stall:      {{noiseWave, 0, 0.1, 600, 200, 0.7}, {noiseWave, 0.18, 0.1, 500, 150, 0.6}, {sawWave, 0.1, 0.8, 120, 28, 0.4}},
	Drop:       {{sineWave, 0, 0.18, 520, 130, 0.4}},
	Launch:     {{sawWave, 0, 0.45, 260, 1300, 0.22}, {noiseWave, 0, 0.5, 3500, 900, 0.3}},
	Warning:    run(squareWave, 0.08, 0.08, 0.18, 88, 82),
	Horn:       {{sawWave, 0, 0.8, 311, 305, 0.4}, {sawWave, 0, 0.8, 392, 386, 0.4}, {sineWave, 0, 0.4, 110, 40, 0.6}},
	Star:       run(triangleWave, 0.04, 0.4, 0.3, 72, 76, 79, 83, 86, 90, 93, 96),
	Lap:        run(squareWave, 0.09, 0.35, 0.22, 76, 83),
	FinalLap:   run(squareWave, 0.1, 0.6, 0.25, 74, 78, 81, 75, 79, 82, 88),
	Finish:     append(run(squareWave, 0.13, 1.3, 0.25, 72, 76, 79, 84, 81, 83, 88), note{noiseWave, 0.2, 2.4, 1500, 900, 0.18}),
	Radio:      append(run(sineWave, 0.1, 0.12, 0.25, 91, 86, 91), note{noiseWave, 0.3, 0.3, 3000, 3000, 0.1}),
	WheelGun:   {{sawWave, 0, 0.18, 700, 1500, 0.2}, {sawWave, 0.24, 0.2, 800, 1700, 0.2}, {noiseWave, 0, 0.45, 3500, 3500, 0.14}},
	Whistle:    {{sineWave, 0, 0.14, 2300, 2400, 0.2}, {sineWave, 0.18, 0.45, 2400, 2300, 0.2}, {sineWave, 0.18, 0.45, 2440, 2335, 0.12}},
	Firework:   {{noiseWave, 0, 0.5, 500, 80, 0.7}, {noiseWave, 0.25, 0.6, 6000, 4000, 0.05}},
	Respawn:    {{sineWave, 0, 0.4, 250, 1100, 0.3}},
	Shift:      {{noiseWave, 0, 0.05, 900, 300, 0.3}},
	Caution:    run(squareWave, 0.16, 0.25, 0.18, 81, 77, 81, 77),
	AllClear:   run(triangleWave, 0.08, 0.35, 0.28, 74, 81, 86),
	Siren:      {{triangleWave, 0, 0.5, 520, 980, 0.3}, {triangleWave, 0.45, 0.5, 520, 980, 0.3}, {triangleWave, 0.9, 0.8, 980, 480, 0.3}},
	Penalty:    {{sawWave, 0, 0.25, 155, 150, 0.35}, {sawWave, 0.28, 0.6, 116, 110, 0.35}},
	Puncture:   {{noiseWave, 0, 0.07, 1800, 400, 0.8}, {noiseWave, 0.05, 1.5, 7000, 2500, 0.2}},
	Grind:      {{sawWave, 0, 0.2, 95, 85, 0.3}, {squareWave, 0, 0.16, 1370, 1240, 0.08}, {noiseWave, 0, 0.2, 2500, 2000, 0.15}},
}
