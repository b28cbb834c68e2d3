package tilt

import (
	"math"
	"syscall/js"
	"time"

	"github.com/retick/retick/client/browser/dom"
)

// firstReadingWait is how long a sensor has to show that it exists.
const firstReadingWait = 2 * time.Second

// Sensor is a wheel that turns with the phone. The zero value is switched off.
type Sensor struct {
	Wheel
	// Working is set once a reading has come.
	Working bool
	// OnTurn, unless nil, is called after each reading.
	OnTurn func()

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
	screen := js.Global().Get("orientation")
	// An iPad's screen.orientation is a quarter turn from its sensor's axes, and window.orientation is not.
	if modern := js.Global().Get("screen").Get("orientation"); screen.Type() != js.TypeNumber && modern.Truthy() {
		screen = modern.Get("angle")
	}
	if !s.Turn(number(event.Get("beta")), number(event.Get("gamma")), number(screen)) {
		return
	}
	if !s.Working {
		s.Working = true
		close(s.firstReading)
	}
	if s.OnTurn != nil {
		s.OnTurn()
	}
}

// number gives NaN for the null that a computer without the sensor sends.
func number(value js.Value) float64 {
	if value.Type() != js.TypeNumber {
		return math.NaN()
	}
	return value.Float()
}
