package controls_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/sim/input"
)

func ExampleRig() {
	var rig controls.Rig
	rig.Keyboard.Set("ArrowUp", true)
	rig.Keyboard.Set("KeyA", true)
	fmt.Printf("%+v\n", rig.Any())
	// Output: {Steer:-127 Throttle:255 Brake:0 Buttons:0}
}

func TestAGamepadsBadReadingsTouchNothing(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0.04, -0.04} {
		if got := (controls.Gamepad{Stick: bad, LeftTrigger: bad, RightTrigger: bad}).Input(); got != (input.Input{}) {
			t.Errorf("axes at %v give %+v", bad, got)
		}
	}
	got := controls.Gamepad{Stick: -1e30, LeftTrigger: -3, RightTrigger: 7}.Input()
	if want := (input.Input{Steer: input.FullLeft, Throttle: input.Full}); got != want {
		t.Errorf("axes out of range give %+v, want %+v", got, want)
	}
}

func TestNothingSticksWhenDevicesGo(t *testing.T) {
	rig := controls.Rig{Gamepads: map[int]controls.Gamepad{2: {RightTrigger: 1}}}
	rig.Keyboard.Set("KeyS", true)
	if got := rig.Any(); got.Throttle != input.Full || got.Brake != input.Full {
		t.Fatalf("with both held: %+v", got)
	}
	delete(rig.Gamepads, 2)
	rig.Keyboard.ReleaseAll()
	if got := controls.Merge(rig.Any(), rig.Input(controls.Device{Gamepad: true, Index: 2})); got != (input.Input{}) {
		t.Errorf("after unplugging and losing the focus: %+v", got)
	}
}

func TestTheLaterSteeringKeyWins(t *testing.T) {
	var rig controls.Rig
	for _, step := range []struct {
		key  controls.Key
		down bool
		want int8
	}{{"KeyA", true, -127}, {"KeyD", true, 127}, {"KeyD", false, -127}, {"ArrowLeft", true, -127}} {
		rig.Keyboard.Set(step.key, step.down)
		if got := rig.Any().Steer; got != step.want {
			t.Errorf("after %+v the steering is %d", step, got)
		}
	}
}

func TestLayoutsShareNoKey(t *testing.T) {
	for owner, l := range controls.Layouts {
		for _, key := range []controls.Key{l.Left, l.Right, l.Throttle, l.Brake, l.Hop, l.Item, l.Reset} {
			var rig controls.Rig
			rig.Keyboard.Set(key, true)
			for index := range controls.Layouts {
				if moved := rig.Input(controls.Device{Index: index}) != (input.Input{}); moved != (index == owner) {
					t.Errorf("%s of layout %d moves layout %d: %v", key, owner, index, moved)
				}
			}
		}
	}
}
