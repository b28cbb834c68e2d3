package scene_test

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/browser/gamepad"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/racing/internal/coach"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

var everySystem = picks.Race{Track: "esses", Bots: "none", Laps: 9, Reset: true, Assist: true, Compounds: true, ManualGears: true, BatteryModes: true}

// desk is a computer with a keyboard and a stand-in gamepad, and a coach.
type desk struct {
	*scene.Race
	t       *testing.T
	world   *clienttest.World
	rig     controls.Rig
	gamepad gamepad.State
	coach   coach.Coach
	advice  scene.Advice
	// told holds each tip that the first view has shown.
	told []string
}

// sitDown begins a solo race, or with devices one at a screen online.
func sitDown(t *testing.T, race picks.Race, store *storage.Store, devices ...controls.Device) *desk {
	w := clienttest.NewWorld(t, sim.Game.Rules, lobby.Rules{})
	d := &desk{t: t, world: w, coach: coach.Coach{Store: store}, gamepad: gamepad.State{Standard: true, Axes: make([]float64, 4), Buttons: make([]float64, 16)}}
	client := scene.NewClient(clienttest.Origin, w.NewTab("/"))
	if len(devices) == 0 {
		var err error
		if d.Race, err = (scene.Solo{Picks: race, Seed: new(uint64(1))}).Start(client); err != nil {
			t.Fatal(err)
		}
	} else {
		client.Join(play.Config{Role: message.RoleScreen, Players: make([]message.Entrant, len(devices)), Picks: picks.Encode(race)})
		d.Race = scene.RaceIn(client)
		d.Devices = devices
	}
	w.EachFrame(func() {
		d.rig.SetGamepads([]gamepad.State{d.gamepad}, clienttest.Frame, true)
		d.Advance(clienttest.Frame, &d.rig)
		d.Shown()
		d.advice = d.Advise(&d.coach, &d.rig, d.rig.NamesInUse())
		if tip := d.advice.Tips[0].String(); tip != "" && !slices.Contains(d.told, tip) {
			d.told = append(d.told, tip)
		}
	})
	if w.Run(time.Second / 2); d.Online() {
		d.Client.Start()
	}
	d.until("the countdown", func() bool { return d.Match != nil && d.Match.Tick() > 10 })
	return d
}

func (d *desk) until(what string, holds func() bool) {
	d.t.Helper()
	d.world.Until(what, holds, func() any { return d.told })
}

func (d *desk) state() *sim.State { return sim.Game.State(d.Match) }

func (d *desk) tap(keys ...controls.Key) {
	for _, key := range keys {
		for _, down := range []bool{true, false} {
			d.rig.Keyboard.Set(key, down)
			d.world.Run(clienttest.Frame)
		}
	}
}

func (d *desk) push(buttons ...int) {
	for _, button := range buttons {
		for _, value := range []float64{1, 0} {
			d.gamepad.Buttons[button] = value
			d.world.Run(clienttest.Frame)
		}
	}
}

func (d *desk) isTold(view int, text string) {
	d.t.Helper()
	d.until(text, func() bool { return strings.Contains(d.advice.Tips[view].String(), text) })
}

// has checks a car's tyres, gear, mode and request once the commands have arrived.
func (d *desk) has(racer int, fitted input.Compound, gear int8, mode input.BatteryMode, requested bool, next input.Compound) {
	d.t.Helper()
	d.world.Run(time.Second / 2)
	r, car := &d.state().Racers[racer], &d.state().Cars[racer]
	if car.Compound != fitted || r.Gear != gear || car.BatteryMode != mode || r.PitRequested != requested || car.NextCompound != next {
		d.t.Errorf("racer %d is on %v in gear %d and mode %d, and asks (%v) for %v", racer, car.Compound, r.Gear, car.BatteryMode, r.PitRequested, car.NextCompound)
	}
}

func TestKeysWorkEverySystemOfASoloCar(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := sitDown(t, everySystem, &storage.Store{})
		for d.state().Cars[0].Compound != input.Wet {
			d.tap("KeyT")
			d.world.Run(time.Second / 4)
		}
		d.tap("KeyT", "KeyT", "KeyF", "Digit9")
		d.until("the start", func() bool { return d.state().Phase == sim.Racing })
		d.has(0, input.Medium, 1, input.Balanced, false, input.Standard)
		d.tap("KeyX", "KeyX", "KeyZ", "KeyQ", "KeyF")
		d.has(0, input.Medium, 2, input.Attack, true, input.Standard)
		d.tap("Digit7", "Backslash", "KeyT", "KeyT", "BracketRight")
		d.has(0, input.Medium, 7, input.Harvest, true, input.Hard)
		d.tap("KeyF", "KeyQ")
		d.has(0, input.Medium, 7, input.Balanced, false, input.Standard)
	})
}

func TestEachDriverOnlineOrdersTheirOwnCarAndIsToldOfTheirOwnDevice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := sitDown(t, everySystem, &storage.Store{}, controls.Device{Index: 2}, controls.Device{Gamepad: true})
		d.isTold(0, "Steer HK · Throttle U · Brake J")
		d.isTold(1, "Throttle RT · Brake LT")
		if keys := d.advice.ResetKeys; keys[0] != "Y" || keys[1] != "Y" || keys[2] != "" {
			t.Errorf("the reset keys are %q", keys)
		}
		d.until("the start", func() bool { return d.state().Phase == sim.Racing })
		fitted := []input.Compound{d.state().Cars[0].Compound, d.state().Cars[1].Compound}
		d.tap("KeyO", "Digit0", "KeyQ", "Digit5")
		d.push(gamepad.RightStickPress, gamepad.DpadUp, gamepad.DpadUp)
		for range 2 {
			for _, stick := range []float64{-1, 0} {
				d.gamepad.Axes[gamepad.RightStickY] = stick
				d.world.Run(3 * clienttest.Frame)
			}
		}
		d.has(0, fitted[0], 2, input.Balanced, true, input.Standard)
		d.has(1, fitted[1], 3, input.Attack, true, input.Medium)
	})
}

func TestANewcomerWhoHoldsTheThrottleThroughTheLightsIsToldWhy(t *testing.T) {
	store, karts := &storage.Store{}, picks.Race{Track: "oval", Bots: "none", Laps: 9}
	synctest.Test(t, func(t *testing.T) {
		d := sitDown(t, karts, store)
		d.isTold(0, "Steer ←→ · Throttle ↑ · Brake ↓")
		d.rig.Keyboard.Set("KeyW", true)
		d.isTold(0, "Too early! Let go of W")
		d.isTold(0, "Stalled: W was held too long")
		d.isTold(0, "Steer AD")
		d.until("some speed", func() bool { return d.FirstDriver().Speed > 14 })
		for !strings.Contains(d.advice.Tips[0].String(), "Hold Space through a corner") && d.Match.Tick() < 60*sim.TickRate {
			d.tap("KeyA")
		}
		d.isTold(0, "Hold Space through a corner")
		if d.advice.ResetKeys[0] != "R" {
			t.Errorf("the reset key is %q", d.advice.ResetKeys[0])
		}
	})
	synctest.Test(t, func(t *testing.T) {
		d := sitDown(t, karts, store)
		if d.world.Run(2 * time.Second); len(d.told) > 0 {
			t.Errorf("in the next race the keys are taught again: %q", d.told)
		}
		d.push(gamepad.RightBumper)
		d.isTold(0, "Throttle RT")
	})
}

func TestAFirstCircuitRaceTeachesTheGearsTheBrakeTheInstrumentsAndTheReset(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := sitDown(t, everySystem, &storage.Store{})
		d.until("the start", func() bool { return d.state().Phase == sim.Racing })
		d.rig.Keyboard.Set("ArrowUp", true)
		if d.isTold(0, "X shifts up"); d.state().Clock > 4*sim.TickRate {
			t.Errorf("a driver who has yet to steer heard of the gears only at tick %d", d.state().Clock)
		}
		d.tap("KeyX", "KeyX")
		d.isTold(0, "Brake early with ↓")
		d.until("the car to be stuck", func() bool { return d.state().Cars[0].MayReset })
		d.isTold(0, "R puts you back")
		d.rig.Keyboard.ReleaseAll()
		d.isTold(0, "blue is cold")
		for _, tip := range d.told {
			if strings.ContainsAny(tip, "{}") || strings.Contains(tip, "drift") || strings.Contains(tip, "tall") {
				t.Errorf("a car's driver was told %q", tip)
			}
		}
	})
}
