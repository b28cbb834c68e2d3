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
	// Shift is the share by which its motion raises its pitch, from -0.5 to 0.5.
	Shift float32
	// Limiting chops the sound, as a rev limiter does.
	Limiting bool
}

// timbre is a motor's character: its firing rate, how unevenly it fires, and its rasp. A turbo, if it has one,
// whistles at up to turboHz. Crackle is how many times a second it pops off the throttle, at most.
type timbre struct{ idleHz, redlineHz, lope, rasp, brightness, turboHz, crackle float32 }

// chopHz is how often a limiter cuts the ignition.
const chopHz = 14

var timbres = [...]timbre{
	KartMotor:    {idleHz: 52, redlineHz: 210, lope: 0.45, rasp: 0.25, brightness: 0.11},
	FormulaMotor: {idleHz: 130, redlineHz: 640, lope: 0.3, rasp: 0.12, brightness: 0.3, turboHz: 4200, crackle: 22},
	TruckMotor:   {idleHz: 34, redlineHz: 118, lope: 0.7, rasp: 0.5, brightness: 0.06, turboHz: 2600, crackle: 6},
	ShifterMotor: {idleHz: 75, redlineHz: 340, lope: 0.1, rasp: 0.4, brightness: 0.22, crackle: 16},
	TrikeMotor:   {idleHz: 24, redlineHz: 135, lope: 0.9, rasp: 0.3, brightness: 0.1, crackle: 9},
}

type engineVoice struct {
	revs, load, left, right float32
	firing, crank           float32
	muffled, twiceMuffled   float32
	noise                   noise

	shift, chop, firingShare float32
	// boost is the turbo's pressure, and overrun the fuel that is left to pop after a lift. Pop is the latest, dying away.
	boost, whistle, overrun, pop float32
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
	glide(&v.shift, unit(e.Shift+0.5)-0.5, 0.02)
	perHz := (1 + v.shift) / SampleRate
	step := (t.idleHz + (t.redlineHz-t.idleHz)*v.revs) * perHz
	v.breathe(&t, e.Limiting)
	whistleStep, whistle, blowOff := t.turboHz*(0.35+0.65*v.boost)*perHz, 0.05*v.boost*v.load, 0.3*max(v.boost-v.load, 0)
	cutoff := t.brightness * (0.45 + 0.6*v.load + 0.5*v.revs)
	for i := range out {
		// Each firing is a pulse that dies away, with a breath of noise in it.
		decay := 1 - advance(&v.firing, step)
		pulse := decay * decay * decay
		crank := sine(advance(&v.crank, step/2))
		white := v.noise.next()
		x := ((pulse-0.25)*(2+t.lope*crank)+0.5*t.lope*crank+2*t.rasp*pulse*white)*v.firingShare + 6*v.pop*white
		v.pop *= 0.997
		v.muffled += (x - v.muffled) * cutoff
		v.twiceMuffled += (v.muffled - v.twiceMuffled) * 0.4
		x = v.twiceMuffled + whistle*sine(advance(&v.whistle, whistleStep)) + blowOff*white
		out[i][0] += x * v.left
		out[i][1] += x * v.right
	}
}

// breathe moves on, by a block, what comes and goes more slowly than the firings: the limiter, the turbo and the pops.
func (v *engineVoice) breathe(t *timbre, limiting bool) {
	firing := float32(1)
	if advance(&v.chop, chopHz*blockSeconds) < 0.45 && limiting {
		firing = 0.1
	}
	glide(&v.firingShare, firing, 0.5)
	if t.turboHz > 0 {
		glide(&v.boost, v.load*v.revs, 0.004)
	}
	glide(&v.overrun, v.load, 0.002)
	glide(&v.pop, 0, 0.01)
	if chance := t.crackle * blockSeconds * v.revs * (v.overrun - 3*v.load); (v.noise.next()+1)/2 < chance {
		v.pop = 0.7 + 0.3*v.noise.next()
	}
}
