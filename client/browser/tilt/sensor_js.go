package tilt

import (
	"errors"
	"math"
	"syscall/js"
	"time"

	"github.com/retick/retick/client/browser/dom"
)

// The reasons for which a page cannot steer by tilt.
var (
	ErrInsecure = errors.New("the browser gives its motion sensor to HTTPS pages only")
	ErrRefused  = errors.New("permission to use the motion sensor was refused")
	ErrNoSensor = errors.New("this device reports no motion sensor")
)

// firstReadingWait is how long a sensor has to show that it exists.
const firstReadingWait = 2 * time.Second

// Sensor is a wheel that turns with the phone. The zero value is switched off.
type Sensor struct {
	Wheel
	// Working is set once a reading has come.
	Working bool

	firstReading chan struct{}
}

// Start asks for the sensor, and later calls done with nil or the reason why there is none. Call
// it from a handler for a click, since iOS shows its prompt only then.
func (s *Sensor) Start(done func(error)) {
	events := js.Global().Get("DeviceOrientationEvent")
	if !js.Global().Get("isSecureContext").Bool() {
		done(ErrInsecure)
		return
	}
	if !events.Truthy() {
		done(ErrNoSensor)
		return
	}
	permission := js.ValueOf("granted")
	if events.Get("requestPermission").Truthy() {
		permission = events.Call("requestPermission")
	}
	if s.firstReading == nil {
		s.firstReading = make(chan struct{})
		dom.Window().On("deviceorientation", s.read)
	}
	dom.Background(func() (struct{}, error) { return struct{}{}, s.await(permission) }, func(_ struct{}, err error) { done(err) })
}

func (s *Sensor) await(permission js.Value) error {
	if answer, err := dom.Await(permission); err != nil || answer.String() != "granted" {
		return ErrRefused
	}
	select {
	case <-s.firstReading:
		return nil
	case <-time.After(firstReadingWait):
		return ErrNoSensor
	}
}

func (s *Sensor) read(event dom.Event) {
	// iOS before 16.4 has only window.orientation.
	screen := js.Global().Get("orientation")
	if modern := js.Global().Get("screen").Get("orientation"); modern.Truthy() {
		screen = modern.Get("angle")
	}
	if s.Turn(number(event.Get("beta")), number(event.Get("gamma")), number(screen)) && !s.Working {
		s.Working = true
		close(s.firstReading)
	}
}

// number gives NaN for the null that a computer without the sensor sends.
func number(value js.Value) float64 {
	if value.Type() != js.TypeNumber {
		return math.NaN()
	}
	return value.Float()
}
