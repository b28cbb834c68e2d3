package tilt_test

import (
	"math"
	"testing"

	"github.com/retick/retick/client/browser/tilt"
)

func TestLoweringTheScreensRightEdgeSteersRight(t *testing.T) {
	for name, reading := range map[string][3]float64{
		"portrait":               {30, 20, 0},
		"top to the left":        {17, -60, 90},
		"top to the right":       {-17, 60, 270},
		"top left, past upright": {163, 80, 90},
	} {
		var wheel tilt.Wheel
		wheel.Turn(reading[0], reading[1], reading[2])
		if got := wheel.Position(); got < 0.55 || got > 0.65 {
			t.Errorf("%s: 17 degrees steer %v", name, got)
		}
	}
}

func TestWheelAdjustments(t *testing.T) {
	wheel := tilt.Wheel{Sensitivity: 2, Inverted: true}
	wheel.Turn(0, 10, 0)
	wheel.Recentre()
	if got := wheel.Position(); got != 0 {
		t.Errorf("recentred, it steers %v", got)
	}
	wheel.Turn(0, 25, 0)
	if wheel.Turn(math.NaN(), 0, 0) {
		t.Error("NaN was taken as a reading")
	}
	if got := wheel.Position(); got != -1 {
		t.Errorf("inverted and twice as sensitive, 15 degrees right steer %v", got)
	}
	upright := !wheel.OnItsSide()
	if wheel.Turn(0, -80, 0); !upright || !wheel.OnItsSide() {
		t.Error("the phone should be on its side at 80 degrees, and not at 25")
	}
}
