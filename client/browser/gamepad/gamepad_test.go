package gamepad_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/client/browser/gamepad"
)

// The devices in these tests are stand-ins, which read as public reports say that real ones do. None has been plugged in.

func ExampleControl() {
	state := gamepad.State{Standard: true, Axes: []float64{-0.5, 0}}
	left := gamepad.Axis(gamepad.LeftStickX, -1)
	fmt.Println(left.Name(state.Standard), left.Value(&state))
	// Output: Left stick ← 0.5
}

// learn plays readings of the second axis, 50 ms apart, and then holds the last. The third axis is an unused pedal.
func learn(readings ...float64) (gamepad.Control, bool) {
	var learner gamepad.Learner
	for i := range len(readings) + 10 {
		state := gamepad.State{Axes: []float64{0.01 * float64(i%3), readings[min(i, len(readings)-1)], float64(min(i, 1))}}
		if control, ok := learner.Watch(&state, 50*time.Millisecond); ok {
			return control, i >= len(readings)-1
		}
	}
	return gamepad.Control{}, false
}

func TestAStandInAxisIsLearntWithItsRestAndTravel(t *testing.T) {
	held := slices.Repeat([]float64{-1}, 40)
	for name, c := range map[string]struct {
		readings   []float64
		rest, full float64
		called     string
	}{
		"a pedal":                       {[]float64{1, 0.4, -0.3, -1, 0.1, 1}, 1, -1, "Pedal 2"},
		"a pedal that is held down":     {slices.Concat([]float64{1, 0.2}, held, []float64{1}), 1, -1, "Pedal 2"},
		"a pedal that reads upwards":    {[]float64{-1, 0.1, 0.9, -1}, -1, 0.9, "Pedal 2"},
		"a pedal that has never moved":  {[]float64{0, 0, 0.95, 0.3, 0.02, -0.6, -1, -0.1, 0.6, 1}, 1, -1, "Pedal 2"},
		"a wheel with no spring":        {[]float64{0.03, -0.1, -0.3, -0.2, -0.02}, 0, -0.3, "Axis 2 ←"},
		"a flicked stick":               {[]float64{0, 1, 0.4, 0}, 0, 1, "Axis 2 →"},
		"a D-pad that is two axes":      {[]float64{0, -1, -1, 0}, 0, -1, "Axis 2 ←"},
		"a hat switch, pushed up":       {[]float64{9.0 / 7, -1, 9.0 / 7}, 9.0 / 7, -1, "Hat ↑"},
		"a hat switch, pushed leftward": {[]float64{23.0 / 7, 5.0 / 7, 23.0 / 7}, 23.0 / 7, 5.0 / 7, "Hat ←"},
	} {
		want := gamepad.Control{IsAxis: true, Index: 1, Rest: c.rest, Full: c.full}
		got, ok := learn(c.readings...)
		if !ok || got != want || got.Name(false) != c.called {
			t.Errorf("%s: learnt %v as %+v, %q", name, ok, got, got.Name(false))
		}
		for reading, value := range map[float64]float64{c.rest: 0, c.full: 1, 0: 0} {
			state := gamepad.State{Axes: []float64{0, reading}}
			state.Follow(nil)
			if got := want.Value(&state); got != value {
				t.Errorf("%s at %v is pushed by %v", name, reading, got)
			}
		}
	}
	for _, still := range [][]float64{{0, 0.05, -0.05, 0}, {0.19}, {1}, {0, 1}, {1, -1}, {0, math.NaN(), math.Inf(1), 0}} {
		if got, _ := learn(still...); got != (gamepad.Control{}) {
			t.Errorf("%v was learnt as %+v", still, got)
		}
	}
}

func TestAStandInPedalRestsUntilItFirstReportsAndIsThenHalfDownAtZero(t *testing.T) {
	var last []gamepad.State
	pedal := gamepad.Control{IsAxis: true, Rest: 1, Full: -1}
	for i, step := range [][2]float64{{0, 0}, {0, 0}, {1, 0}, {0, 0.5}, {-1, 1}} {
		state := gamepad.State{Axes: step[:1]}
		if state.Follow(last); pedal.Value(&state) != step[1] {
			t.Errorf("reading %d pushes it by %v", i, pedal.Value(&state))
		}
		last = []gamepad.State{state}
	}
}

func TestTheButtonThatAskedIsNotLearnt(t *testing.T) {
	var learner gamepad.Learner
	for i, buttons := range [][]float64{{1, 0}, {0, 0}, {0, 1}, {0, 0}} {
		if got, ok := learner.Watch(&gamepad.State{Buttons: buttons}, time.Second); ok != (i == 3) || ok && got != gamepad.Button(1) {
			t.Errorf("reading %d gave %+v, %v", i, got, ok)
		}
	}
}

func TestAHatsOtherDirectionsAndBadReadingsPushNothing(t *testing.T) {
	up, down := gamepad.Control{IsAxis: true, Rest: 9.0 / 7, Full: -1}, gamepad.Control{IsAxis: true, Rest: 9.0 / 7, Full: 1.0 / 7}
	if got := up.Value(&gamepad.State{Axes: []float64{down.Full}}); got != 0 || up.Overlaps(down) || !up.Overlaps(up) {
		t.Errorf("down pushes up by %v", got)
	}
	bad := gamepad.State{Axes: []float64{math.NaN(), math.Inf(1), math.Inf(-1)}, Buttons: []float64{math.NaN(), -3}}
	for index := -1; index < 4; index++ {
		for _, control := range []gamepad.Control{gamepad.Button(index), gamepad.Axis(index, 1), gamepad.Axis(index, 0), {IsAxis: true, Index: index, Rest: 1, Full: -1}} {
			if got := control.Value(&bad); got != 0 || control.Name(true) == "" {
				t.Errorf("%+v is pushed by %v", control, got)
			}
		}
	}
}

func TestAStandInWheelWorksMenusOnceForEachPush(t *testing.T) {
	var (
		menus gamepad.Menus
		got   []gamepad.Command
	)
	for _, r := range [][3]float64{{0, 1, 1}, {0, 1, 1}, {0.3, 1, 0}, {0.2, 1, 0}, {0.3, -1, 0}, {0, 1, 0}, {-0.3, 1, 0}, {-0.3, 1, 1}} {
		for _, press := range menus.Update([]gamepad.State{{Index: 2, Axes: r[:2], Buttons: r[2:]}}) {
			if got = append(got, press.Command); press.Gamepad != 2 {
				t.Errorf("%+v is not the wheel's", press)
			}
		}
	}
	if want := []gamepad.Command{gamepad.Confirm, gamepad.Down, gamepad.Up, gamepad.Confirm}; !slices.Equal(got, want) {
		t.Errorf("the wheel gave %v, not %v", got, want)
	}
}
