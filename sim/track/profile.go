package track

import "github.com/retick/retick/core/fixed"

const gravity = fixed.One * 981 / 100

// Limits describe a vehicle as a point mass. Speeds are in m/s and
// accelerations in m/s². The aerodynamic figures are those at 100 m/s, and go
// with the square of speed. Zero turns off each of those, Power, YawRate and the caps.
type Limits struct {
	TopSpeed  fixed.Num
	Grip      fixed.Num // cornering, without downforce
	AeroGrip  fixed.Num // cornering that downforce adds
	Accel     fixed.Num // what traction allows
	AccelFade fixed.Num // taken from Accel in step with speed, all of it at TopSpeed
	Power     fixed.Num // watts for each kilogram
	Drag      fixed.Num
	Brake     fixed.Num // without downforce or drag
	AeroBrake fixed.Num // braking that downforce adds
	YawRate   fixed.Num // the fastest turn, in radians a second
	AeroAccel fixed.Num // traction that downforce adds
	WingDrag  fixed.Num // drag that is shed in a wing zone
	Rolling   fixed.Num // resistance at any speed
	MaxBrake  fixed.Num // what the brakes allow, however much grip there is
	MaxGrip   fixed.Num // the most cornering, for a vehicle that would tip
	PitSpeed  fixed.Num // the top speed beside the pit wall
	// SharedGrip makes cornering take from braking and traction, on a friction circle.
	SharedGrip bool
}

// Limits returns the limits behind [Station.Speed] and [Track.LapTime]: a
// kart's, or roughly a formula car's. The racing line is drawn for them.
func (c Class) Limits() Limits {
	const one = fixed.One
	if c == Kart {
		return Limits{TopSpeed: 30 * one, Grip: 24 * one, Accel: 14 * one, AccelFade: 10 * one, Brake: 24 * one, YawRate: 2 * one}
	}
	return Limits{
		TopSpeed: 95 * one, Grip: one * 1974 / 100, AeroGrip: one * 3655 / 100, Accel: one * 115 / 10,
		Power: 720 * one, Drag: one * 105 / 10, Brake: 19 * one, AeroBrake: 34 * one, SharedGrip: true,
	}
}

// Profile is the fastest flying lap of the racing line within some limits.
type Profile struct {
	Speed   []fixed.Num // at each station, in m/s
	LapTime fixed.Num   // in seconds
}

// crawl is the least solved speed, so that a lap always ends.
const crawl = 2 * fixed.One

// Solve works out the speed profile for a vehicle. It allocates and walks the
// whole lap, so call it when a race loads.
func (t *Track) Solve(limits Limits) Profile {
	speed, slowest := t.cornerSpeeds(&limits)
	// Twice round, since a lap with no slow corner has no station whose speed is known at first.
	for n, i := 0, slowest; n < 2*len(speed); n, i = n+1, t.Next(i) {
		if next := &speed[t.Next(i)]; *next > speed[i] || n < len(speed) {
			s := &t.Stations[i]
			*next = min(*next, speedAfter(speed[i], limits.drive(speed[i], s), s.LineStep))
		}
	}
	t.brakeFor(speed, slowest, &limits)
	// A segment takes a few hundred steps of a Num, so the sum keeps more bits.
	const extraBits = 12
	var lap fixed.Num
	for i := range speed {
		lap += (t.Stations[i].LineStep << (extraBits + 1)).Div(speed[i] + speed[t.Next(int32(i))])
	}
	return Profile{Speed: speed, LapTime: lap >> extraBits}
}

// Envelope returns the highest speed at each station from which a vehicle can
// still make every corner ahead, whether or not it could get up to that speed.
func (t *Track) Envelope(limits Limits) []fixed.Num {
	speed, slowest := t.cornerSpeeds(&limits)
	t.brakeFor(speed, slowest, &limits)
	return speed
}

func (t *Track) cornerSpeeds(limits *Limits) (speed []fixed.Num, slowest int32) {
	speed = make([]fixed.Num, len(t.Stations))
	for i := range speed {
		speed[i] = limits.cornerSpeed(t.Stations[i].LineCurvature.Abs())
		if limits.PitSpeed > 0 && t.Stations[i].Flags&PitWall != 0 {
			speed[i] = min(speed[i], limits.PitSpeed)
		}
		if speed[i] < speed[slowest] {
			slowest = int32(i)
		}
	}
	return speed, slowest
}

// brakeFor lowers each speed to one from which the next can be reached.
func (t *Track) brakeFor(speed []fixed.Num, slowest int32, limits *Limits) {
	for n, i := 0, slowest; n < len(speed); n, i = n+1, t.Previous(i) {
		if before := t.Previous(i); speed[before] > speed[i] {
			speed[before] = min(speed[before], speedAfter(speed[i], limits.braking(speed[i], &t.Stations[i]), t.Stations[before].LineStep))
		}
	}
}

func speedAfter(speed, accel, distance fixed.Num) fixed.Num {
	return max(crawl, (speed.Mul(speed) + 2*accel.Mul(distance)).Sqrt())
}

// aero scales a figure at 100 m/s to another speed.
func aero(at100, speed fixed.Num) fixed.Num { return at100.Mul(speed.Mul(speed)) / (100 * 100) }

func (l *Limits) cornerSpeed(curvature fixed.Num) fixed.Num {
	speed := l.TopSpeed
	if unmet := curvature*100*100 - l.AeroGrip; unmet > 0 {
		speed = min(speed, (l.Grip * 100 * 100).Div(unmet).Sqrt())
	}
	if l.YawRate > 0 && curvature > 0 {
		speed = min(speed, l.YawRate.Div(curvature))
	}
	if l.MaxGrip > 0 && curvature > 0 {
		speed = min(speed, l.MaxGrip.Div(curvature).Sqrt())
	}
	return max(speed, crawl)
}

// spare returns the share of grip that cornering leaves.
func (l *Limits) spare(speed fixed.Num, s *Station) fixed.Num {
	if !l.SharedGrip {
		return fixed.One
	}
	used := speed.Mul(speed).Mul(s.LineCurvature).Div(max(l.Grip+aero(l.AeroGrip, speed), fixed.One))
	return (fixed.One - used.Mul(used)).Sqrt()
}

func (l *Limits) drive(speed fixed.Num, s *Station) fixed.Num {
	accel := (l.Accel + aero(l.AeroAccel, speed) - l.AccelFade.MulDiv(speed, max(l.TopSpeed, crawl))).Mul(l.spare(speed, s))
	if l.Power > 0 {
		accel = min(accel, l.Power.Div(speed))
	}
	drag := l.Drag
	if s.Flags&WingZone != 0 {
		drag -= l.WingDrag
	}
	return accel - l.Rolling - aero(drag, speed) - gravity.Mul(s.Slope)
}

func (l *Limits) braking(speed fixed.Num, s *Station) fixed.Num {
	tyres := (l.Brake + aero(l.AeroBrake, speed)).Mul(l.spare(speed, s))
	if l.MaxBrake > 0 {
		tyres = min(tyres, l.MaxBrake)
	}
	return max(0, tyres+l.Rolling+aero(l.Drag, speed)+gravity.Mul(s.Slope))
}
