package synth

// Motor is a kind of engine.
type Motor uint8

// The motors.
const (
	KartMotor Motor = iota
	FormulaMotor
	TruckMotor
	ShifterMotor
	TrikeMotor
)

// Engine is one engine as the listener hears it. Revs, Load and Gain run from
// 0 to 1, and Pan from -1 (left) to 1 (right).
type Engine struct {
	Motor                 Motor
	Revs, Load, Gain, Pan float32
}

// timbre is a motor's character: its firing rate, how unevenly it fires, and its rasp.
type timbre struct{ idleHz, redlineHz, lope, rasp, brightness float32 }

var timbres = [...]timbre{
	KartMotor:    {idleHz: 52, redlineHz: 210, lope: 0.45, rasp: 0.25, brightness: 0.11},
	FormulaMotor: {idleHz: 130, redlineHz: 640, lope: 0.3, rasp: 0.12, brightness: 0.3},
	TruckMotor:   {idleHz: 34, redlineHz: 118, lope: 0.7, rasp: 0.5, brightness: 0.06},
	ShifterMotor: {idleHz: 75, redlineHz: 340, lope: 0.1, rasp: 0.4, brightness: 0.22},
	TrikeMotor:   {idleHz: 24, redlineHz: 135, lope: 0.9, rasp: 0.3, brightness: 0.1},
}

type engineVoice struct {
	revs, load, left, right float32
	firing, crank           float32
	muffled, twiceMuffled   float32
	noise                   noise
}

func (v *engineVoice) render(out *block, e Engine) {
	left, right := ears(unit(e.Gain)*(0.2+0.14*v.load), e.Pan)
	glide(&v.left, left, 0.03)
	glide(&v.right, right, 0.03)
	glide(&v.revs, unit(e.Revs), 0.03)
	glide(&v.load, unit(e.Load), 0.02)
	if v.left == 0 && v.right == 0 {
		return
	}
	t := timbres[int(e.Motor)%len(timbres)]
	step := (t.idleHz + (t.redlineHz-t.idleHz)*v.revs) / SampleRate
	cutoff := t.brightness * (0.45 + 0.6*v.load + 0.5*v.revs)
	for i := range out {
		// Each firing is a pulse that dies away, with a breath of noise in it.
		decay := 1 - advance(&v.firing, step)
		pulse := decay * decay * decay
		crank := sine(advance(&v.crank, step/2))
		x := (pulse-0.25)*(2+t.lope*crank) + 0.5*t.lope*crank + 2*t.rasp*pulse*v.noise.next()
		v.muffled += (x - v.muffled) * cutoff
		v.twiceMuffled += (v.muffled - v.twiceMuffled) * 0.4
		out[i][0] += v.twiceMuffled * v.left
		out[i][1] += v.twiceMuffled * v.right
	}
}
