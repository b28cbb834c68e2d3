package touch

import "testing"

func TestAThumbSlidesFromPedalToPedalButKeepsAnyOtherZone(t *testing.T) {
	// Stand-ins for three elements side by side, each 10 wide and high, with gaps of 10.
	var zones [3]Zone
	for i := range zones {
		zones[i].place = func(x, y float64) (float64, float64) { return (x - 20*float64(i)) / 10, y / 10 }
		zones[i].changed = func() {}
	}
	brake, button, throttle := &zones[0], &zones[1], &zones[2]
	brake.TakeFrom(throttle)
	throttle.TakeFrom(brake)
	slide := func(finger int, x float64, want [3]bool) {
		t.Helper()
		for i := range zones {
			zones[i].move(finger, x, 5)
		}
		if got := [3]bool{brake.Held, button.Held, throttle.Held}; got != want {
			t.Errorf("with finger %d at %v, brake, button and throttle are %v", finger, x, got)
		}
	}
	throttle.press(1, 45, 5)
	slide(1, 35, [3]bool{false, false, true})
	slide(1, 25, [3]bool{false, false, true})
	slide(1, 5, [3]bool{true, false, false})
	slide(1, 45, [3]bool{false, false, true})
	brake.press(2, 5, 5)
	slide(1, 5, [3]bool{true, false, true})
	throttle.lift(2)
	brake.lift(2)
	button.press(3, 25, 5)
	slide(3, 5, [3]bool{false, true, true})
}
