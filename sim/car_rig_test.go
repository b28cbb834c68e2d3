package sim

import (
	"math"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/track"
)

const kmh = 1 / 3.6

var fullBrake = input.Input{Brake: input.Full}

// skidPad is the proving ground as endless asphalt: a car on it is moved back to one spot before every tick, with its
// heading and speed untouched. All of it is a wing zone.
type skidPad struct {
	*rig
	car
	offset float64
}

func carsUnderWay(tb testing.TB, humans int, setup Setup, edits ...func(*track.Track)) *rig {
	tb.Helper()
	setup.Class = CircuitClass
	return underWay(tb, humans, setup, edits...)
}

func (r *rig) cars() *carClass { return r.class.(*carClass) }

// placeCar puts a car somewhere at a speed, as if it had driven there.
func (r *rig) placeCar(i int, distance, offset, speed, degrees float64) car {
	k := r.cars().car(r.State, i)
	r.put(k.Racer, num(distance), 0)
	k.Position = r.positionAt(r.Track.Spot(num(distance), num(offset)))
	k.Heading += fixed.AngleFromFloat(degrees * math.Pi / 180)
	k.Vel, k.Surface = k.Heading.Unit().Scale(num(speed)), r.Track.Surface(k.Spot)
	r.cars().feel(k, r.Wetness)
	return k
}

func onSkidPad(tb testing.TB, vehicle Vehicle, trim Trim, setup Setup) *skidPad {
	tb.Helper()
	setup.Drivers, setup.Laps = []Driver{{Vehicle: uint8(vehicle), Trim: uint8(trim)}}, MaxLaps
	r := carsUnderWay(tb, 1, setup, func(t *track.Track) {
		for i := range t.Stations {
			t.Stations[i].Flags |= track.WingZone
		}
	})
	return &skidPad{rig: r, car: r.cars().car(r.State, 0)}
}

func (p *skidPad) tick(in input.Input) {
	p.Position, p.Distance = p.positionAt(p.Track.Spot(100*metre, num(p.offset))), 100*metre
	p.run(1, in)
}

func (p *skidPad) hold(seconds float64, in input.Input) {
	for range int(seconds * second) {
		p.tick(in)
	}
}

// holdUntil returns the seconds and the metres that it took.
func (p *skidPad) holdUntil(in input.Input, done func() bool) (seconds, metres float64) {
	p.tb.Helper()
	for ; !done(); seconds += 1.0 / second {
		if seconds > 120 {
			p.tb.Fatal("what the test waits for never happened")
		}
		p.tick(in)
		metres += p.pace() / second
	}
	return seconds, metres
}

func (p *skidPad) pace() float64 { return p.Vel.Len().Float() }

func (p *skidPad) reach(speed float64, in input.Input) float64 {
	seconds, _ := p.holdUntil(in, func() bool { return p.pace() >= speed })
	return seconds
}

func (p *skidPad) stop(in input.Input) (metres float64) {
	_, metres = p.holdUntil(in, func() bool { return p.pace() < 1 })
	return metres
}

// cornering winds on lock slowly at a speed, and returns the most g by which the car's path bent over half a second.
func (p *skidPad) cornering(speed float64) float64 {
	p.reach(speed, flatOut)
	var peak float64
	for steer := int8(0); steer > -120 && !p.Wrecked; steer -= 4 {
		course, entry := p.Vel.Angle(), p.pace()
		for range second / 2 {
			throttle := min(max(60+(speed-p.pace())*150, 0), 255)
			p.tick(input.Input{Steer: steer, Throttle: uint8(throttle)})
		}
		if p.pace() > speed*0.93 {
			peak = max(peak, (p.Vel.Angle()-course).Radians().Float()*(entry+p.pace())/9.81)
		}
	}
	return peak
}

func withinTenth(tb testing.TB, what string, got, want float64) {
	tb.Helper()
	tb.Logf("%s: %.2f", what, got)
	if math.Abs(got/want-1) > 0.1 {
		tb.Errorf("%s: got %.2f, want %v within 10%%", what, got, want)
	}
}
