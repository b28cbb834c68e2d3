package tilt

import (
	"errors"
	"math"
)

// The reasons for which a page cannot steer by tilt.
var (
	ErrInsecure = errors.New("the browser gives its motion sensor to HTTPS pages only")
	ErrRefused  = errors.New("permission to use the motion sensor was refused")
	ErrNoSensor = errors.New("this device reports no motion sensor")
)

const (
	// fullLockDegrees is how far a phone turns for full lock, at a sensitivity of one.
	fullLockDegrees = 28
	sidewaysDegrees = 55
	wheelDeadZone   = 0.04
	radian          = math.Pi / 180
)

// Wheel steers by how a phone is turned. The zero value is centred when the phone is level.
type Wheel struct {
	// Sensitivity scales the steering. Zero means one.
	Sensitivity float64
	Inverted    bool

	rollDegrees, neutralDegrees float64
}

// Turn takes a reading in degrees: the beta and gamma of a deviceorientation event, and the angle
// of the screen. It ignores one that holds anything but finite numbers, and reports which it did.
func (w *Wheel) Turn(beta, gamma, screen float64) bool {
	if sum := beta + gamma + screen; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return false
	}
	// The way up, in the phone's own axes. Unlike the angles it never jumps as the phone passes upright.
	upX, upY := -math.Cos(beta*radian)*math.Sin(gamma*radian), math.Sin(beta*radian)
	rightEdgeRise := upX*math.Cos(screen*radian) - upY*math.Sin(screen*radian)
	w.rollDegrees = -math.Asin(min(max(rightEdgeRise, -1), 1)) / radian
	return true
}

// Recentre makes the way that the phone is now held mean straight ahead.
func (w *Wheel) Recentre() { w.neutralDegrees = w.rollDegrees }

// OnItsSide reports whether the phone is held across its screen's orientation, as when rotation is locked.
func (w *Wheel) OnItsSide() bool { return math.Abs(w.rollDegrees) > sidewaysDegrees }

// Position returns the steering, from -1 at full left to 1.
func (w *Wheel) Position() float64 {
	position := (w.rollDegrees - w.neutralDegrees) / fullLockDegrees
	if w.Sensitivity != 0 {
		position *= w.Sensitivity
	}
	if w.Inverted {
		position = -position
	}
	return math.Copysign(min(max(math.Abs(position)-wheelDeadZone, 0)/(1-wheelDeadZone), 1), position)
}
