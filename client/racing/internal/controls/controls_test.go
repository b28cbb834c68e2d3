package controls_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/client/browser/gamepad"
	"github.com/retick/retick/client/browser/storage"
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

// The devices in these tests are stand-ins. No real gamepad or wheel has been plugged in.

func standard(index int, held ...int) gamepad.State {
	s := gamepad.State{Index: index, Name: "Stand-in gamepad", Standard: true, Axes: make([]float64, 4), Buttons: make([]float64, 17)}
	for _, button := range held {
		s.Buttons[button] = 1
	}
	return s
}

// wheel has no standard layout. Its pedals are axes that rest at 1.
func wheel(steer, throttle, brake float64, held ...int) gamepad.State {
	s := standard(0, held...)
	s.Name, s.Standard, s.Axes = "Stand-in wheel", false, []float64{steer, 1 - 2*brake, 1 - 2*throttle}
	return s
}

// play shows a rig each reading for long enough to settle.
func play(rig *controls.Rig, readings ...gamepad.State) (commands []gamepad.Command) {
	for _, reading := range readings {
		for _, press := range rig.SetGamepads([]gamepad.State{reading}, 300*time.Millisecond, true) {
			commands = append(commands, press.Command)
		}
	}
	return commands
}

var first = controls.Device{Gamepad: true}

func TestAGamepadsBadReadingsTouchNothing(t *testing.T) {
	var rig controls.Rig
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0.04, -0.04} {
		play(&rig, gamepad.State{Standard: true, Axes: slices.Repeat([]float64{bad}, 4), Buttons: slices.Repeat([]float64{bad}, 17)})
		if got := rig.Any(); got != (input.Input{}) {
			t.Errorf("axes at %v give %+v", bad, got)
		}
	}
	wild := standard(0)
	wild.Axes[0], wild.Buttons[gamepad.LeftTrigger], wild.Buttons[gamepad.RightTrigger] = -1e30, -3, 7
	if play(&rig, wild); rig.Any() != (input.Input{Steer: input.FullLeft, Throttle: input.Full}) {
		t.Errorf("axes out of range give %+v", rig.Any())
	}
}

func TestNothingSticksWhenDevicesGo(t *testing.T) {
	var rig controls.Rig
	play(&rig, standard(2, gamepad.RightTrigger))
	rig.Keyboard.Set("KeyS", true)
	if got := rig.Any(); got.Throttle != input.Full || got.Brake != input.Full {
		t.Fatalf("with both held: %+v", got)
	}
	rig.SetGamepads(nil, 0, true)
	rig.Keyboard.ReleaseAll()
	if got := controls.Merge(rig.Any(), rig.Input(controls.Device{Gamepad: true, Index: 2})); got != (input.Input{}) || rig.InUse().Gamepad {
		t.Errorf("after unplugging and losing the focus: %+v, on %v", got, rig.InUse())
	}
}

func TestAStandInWheelIsSetUpAndRemembered(t *testing.T) {
	var rig, later controls.Rig
	store, rest := &storage.Store{}, wheel(0, 0, 0)
	rig.Open(store)
	if got := play(&rig, wheel(0, 0, 0, 0), wheel(0.3, 0, 0), wheel(0, 1, 1)); !slices.Contains(got, gamepad.Confirm) || !slices.Contains(got, gamepad.Down) {
		t.Errorf("as it comes, it gives a menu %v", got)
	}
	if !rig.NamesInUse().Unmapped || rig.Any() != (input.Input{}) {
		t.Errorf("as it comes, its pedals give %+v", rig.Any())
	}

	rig.Ask(first, controls.SteerLeft, controls.SteerRight, controls.Throttle, controls.Brake, controls.Hop, controls.Item, controls.Gears[2])
	leaked := play(&rig, rest, wheel(-0.25, 0, 0), rest, rest, wheel(0.25, 0, 0), rest, rest, wheel(0, 1, 0), rest, rest, wheel(0, 0, 1), rest)
	leaked = append(leaked, play(&rig, rest, wheel(0, 0, 0, 5), rest)...)
	if !strings.Contains(rig.Remark(), "Gear down") || len(leaked) > 0 {
		t.Errorf("taking a paddle says %q, and the answers also pressed %v", rig.Remark(), leaked)
	}
	play(&rig, slices.Repeat([]gamepad.State{rest}, 35)...)
	if play(&rig, wheel(0, 0, 0, 14), rest); rig.Question() != "" {
		t.Fatalf("it still asks %q", rig.Question())
	}

	later.Open(store)
	play(&later, wheel(0.125, 1, 0.5, 5, 14))
	want := input.Input{Steer: 62, Throttle: input.Full, Brake: 121, Buttons: input.Hop}
	if got, orders := later.Input(first), later.TakeOrders(); got != want || len(orders) != 1 || orders[0].Action != controls.Gears[2] {
		t.Errorf("set up, it gives %+v and %v", got, orders)
	}
	if names := later.NamesInUse(); names.Unmapped || names.Of(controls.Throttle) != "Pedal 3" || names.Of(controls.Item) != "Button 3" {
		t.Errorf("its throttle is %q, and the item that was skipped %q", names.Of(controls.Throttle), names.Of(controls.Item))
	}
	unmoved := rest
	unmoved.Axes = make([]float64, 3)
	unmoved.Follow(nil)
	if play(&later, unmoved); later.Any() != (input.Input{}) {
		t.Errorf("pedals that have yet to report give %+v", later.Any())
	}
	if later.Restore(first); !later.NamesInUse().Unmapped {
		t.Error("the defaults did not come back")
	}
}

func TestStandInPedalsWithAPlugOfTheirOwnGoWithTheWheel(t *testing.T) {
	var rig controls.Rig
	plug := func(steer, throttle float64) {
		rig.SetGamepads([]gamepad.State{wheel(steer, 0, 0), {Index: 1, Name: "Stand-in pedals", Axes: []float64{1 - 2*throttle}}}, time.Second, true)
	}
	plug(0, 0)
	rig.Ask(controls.Device{Gamepad: true, Index: 1}, controls.Throttle)
	for _, throttle := range []float64{0, 1, 0} {
		plug(0, throttle)
	}
	if plug(-1, 1); rig.Input(first) != (input.Input{Steer: input.FullLeft, Throttle: input.Full}) || rig.Any() != rig.Input(first) {
		t.Errorf("the wheel's driver has %+v, and one who is alone %+v", rig.Input(first), rig.Any())
	}
}

func TestKeysAreBoundTakenAndRefused(t *testing.T) {
	var rig, otherTab controls.Rig
	store, arrows := &storage.Store{}, controls.Device{Index: 1}
	rig.Open(store)
	otherTab.Open(store)
	rig.Ask(arrows, controls.Reset, controls.Hop, controls.Item, controls.Pit)
	for _, step := range []struct {
		key             controls.Key
		remark, nowAsks string
	}{
		{"KeyP", "P pauses", "Reset"}, {"F5", "browser", "Reset"}, {"ControlLeft", "browser", "Reset"},
		{"KeyR", "Reset a car (WASD)", "Hop"}, {"Enter", "", "Item"}, {"Backspace", "", "Ask for"}, {"Escape", "", ""},
	} {
		if !rig.AnswerWithKey(step.key) || !strings.Contains(rig.Remark(), step.remark) || !strings.HasPrefix(rig.Question(), step.nowAsks) {
			t.Errorf("after %s it says %q and asks %q", step.key, rig.Remark(), rig.Question())
		}
	}
	otherTab.Ask(controls.Device{}, controls.Hop)
	otherTab.AnswerWithKey("ShiftLeft")
	rig.Open(store)
	for _, key := range []controls.Key{"KeyR", "Slash", "ShiftLeft"} {
		rig.Keyboard.Set(key, true)
	}
	if got := [2]input.Buttons{rig.Input(controls.Device{}).Buttons, rig.Input(arrows).Buttons}; got != [2]input.Buttons{input.Hop, input.Reset} {
		t.Errorf("the two layouts hold %v", got)
	}
	if names := rig.NamesInUse(); names.Of(controls.Reset) != "R" || names.Of(controls.Hop) != "Left Shift" || rig.Drives("Space") || rig.AnswerWithKey("KeyZ") {
		t.Errorf("reset is %q and hop %q", names.Of(controls.Reset), names.Of(controls.Hop))
	}
}

func TestAnOrderIsGivenOnceAndNotFromAMenu(t *testing.T) {
	var rig controls.Rig
	for range 3 {
		rig.Keyboard.Set("KeyF", true)
		rig.SetGamepads([]gamepad.State{standard(0, gamepad.DpadUp)}, 0, true)
	}
	rig.SetGamepads([]gamepad.State{standard(0, gamepad.DpadDown)}, 0, false)
	if got, want := rig.TakeOrders(), []controls.Order{{first, controls.Tyres}, {controls.Device{}, controls.Pit}}; !slices.Equal(got, want) || len(rig.TakeOrders()) > 0 {
		t.Errorf("the orders are %v", got)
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

func TestEveryDeviceHasAControlOfItsOwnForEachAction(t *testing.T) {
	var (
		rig  controls.Rig
		keys []string
	)
	rig.SetGamepads([]gamepad.State{standard(0), {Index: 1}}, 0, true)
	for _, device := range []controls.Device{{Index: 0}, {Index: 1}, {Index: 2}, {Index: 3}, first, {Gamepad: true, Index: 1}} {
		if device.Gamepad {
			keys = nil
		}
		for _, action := range slices.Concat(controls.Driving, controls.Gears) {
			bound := rig.Bound(device, action)
			needed := slices.Contains(controls.Driving, action) || device == controls.Device{}
			if needed && len(bound) == 0 || slices.ContainsFunc(bound, func(name string) bool { return slices.Contains(keys, name) }) {
				t.Errorf("%s of %v is %q", action, device, bound)
			}
			keys = append(keys, bound...)
		}
	}
}

// FuzzStoredBindings holds that no damage to what a browser has stored keeps the controls from being read or bound.
func FuzzStoredBindings(f *testing.F) {
	var rig controls.Rig
	store := &storage.Store{}
	rig.Open(store)
	rig.Ask(first, controls.Throttle)
	play(&rig, wheel(0, 0, 0), wheel(0, 1, 0), wheel(0, 0, 0))
	f.Add(store.Bytes("controls"))
	f.Fuzz(func(t *testing.T, stored []byte) {
		var rig controls.Rig
		store := &storage.Store{}
		store.SetBytes("controls", stored)
		rig.Open(store)
		play(&rig, wheel(0.5, 1, 0, 3))
		rig.Bound(first, controls.Throttle)
		rig.Ask(controls.Device{}, controls.Brake)
		rig.AnswerWithKey("KeyG")
		if rig.Keyboard.Set("KeyG", true); rig.Any().Brake != input.Full {
			t.Errorf("a new binding gives %+v", rig.Any())
		}
	})
}
