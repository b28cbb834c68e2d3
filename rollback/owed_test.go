package rollback_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/pad"
	"github.com/retick/retick/rollback/testdata/testgame"
)

func TestTapsWhileLockstepWaitsAreAllSealed(t *testing.T) {
	for _, taps := range []uint32{3, 10} {
		tb := fullTable(t, 2, rollback.Lockstep, ordinary)
		var controls testgame.Input
		tb.members[0].hold(&controls)
		tb.run(time.Second)
		before := tb.state().Presses[0]
		tb.members[1].Up.Cut(tb.Now() + 800*ms)
		tb.run(350 * ms)
		for range 2 * taps {
			controls.Buttons ^= 1
			tb.run(20 * ms)
		}
		tb.run(2 * time.Second)
		expectBetween(t, "the presses", tb.state().Presses[0]-before, taps, taps)
	}
}

func TestASlowedMatchOwesNoMoreThanHalfASecondOfPresses(t *testing.T) {
	spec := must(game.Spec(1, 2, testgame.Setup{}))
	spec.Speed = 40
	tb := newTableOf(t, game.Rules, spec, rollback.HostOptions{Mode: rollback.Lockstep, Players: rollback.FirstSeats(2)})
	var controls testgame.Input
	tapper := tb.join(ordinary, 0)
	tapper.hold(&controls)
	tapper.FrameTime = 10 * ms
	tb.join(ordinary, 1)
	tb.start()
	tb.run(time.Second)
	tb.members[1].Up.Cut(tb.Now() + 900*ms)
	tb.run(350 * ms)
	for range 2 * 14 {
		controls.Buttons ^= 1
		tb.run(20 * ms)
	}
	tb.run(3 * time.Second)
	expectBetween(t, "the presses", tb.state().Presses[0], 6, 8)
}

func TestAGuessInventsNoPress(t *testing.T) {
	zeroes := testgame.New(core.Info{Name: "zeroes"})
	zeroes.SetGuess(func(testgame.Input) testgame.Input { return testgame.Input{} })
	tb := newTableOf(t, zeroes.Rules, must(zeroes.Spec(1, 2, testgame.Setup{})), rollback.HostOptions{Players: rollback.FirstSeats(2)})
	var controls testgame.Input
	tb.join(bursty, 0).hold(&controls)
	tb.join(bursty, 1)
	tb.start()
	controls = testgame.Input{Buttons: 1, Throttle: 255}
	tb.run(time.Minute)
	guessed := 0
	for tick := range tb.tick() {
		if input := tb.sealedInput(tick, 0); input.Buttons == 1 && input.Throttle == 0 {
			guessed++
		}
	}
	if presses := zeroes.State(tb.Host().Match()).Presses[0]; presses != 1 || guessed == 0 {
		t.Errorf("%d presses were sealed, with %d guesses", presses, guessed)
	}
}

type mouse struct {
	Move struct{ X, Y int8 } `retick:"delta"`
	// Wheel only goes one way.
	Wheel uint8 `retick:"delta"`
	Held  int8
}

type pointer struct{ X, Y, Wheel int64 }

var mouseGame = core.Must(core.NewGame(core.Info{Name: "mouse"},
	func(*struct{}, core.Opening) pointer { return pointer{} },
	func(p *pointer, _ *struct{}, frame *core.Frame[mouse]) {
		in := frame.Inputs[0]
		p.X, p.Y, p.Wheel = p.X+int64(in.Move.X), p.Y+int64(in.Move.Y), p.Wheel+int64(in.Wheel)
	},
	func(*pointer) bool { return false }))

// moveMouse gives a movement in each of 720 drawn frames, and expects their sum in the host's state. Y is too fast for
// its type at a high frame rate.
func moveMouse(tb *table, client *netsim.Client, give func(core.PackedInput)) {
	tb.t.Helper()
	left := 0
	client.BeforeFrame = func() {
		input := mouse{Held: 5}
		if left > 0 {
			input.Move.X, input.Move.Y, input.Wheel = 10, -120, uint8(left%3)
			left--
		}
		give(mouseGame.Pack(input))
	}
	tb.start()
	tb.run(time.Second)
	left = 720
	tb.until(time.Minute, func() bool { return left == 0 })
	tb.run(10 * time.Second)
	if got, want := *mouseGame.State(tb.Host().Match()), (pointer{7200, -86400, 720}); got != want {
		tb.t.Errorf("the pointer is at %+v, want %+v", got, want)
	}
}

func mouseTable(t *testing.T, options rollback.HostOptions) *table {
	return newTableOf(t, mouseGame.Rules, must(mouseGame.Spec(1, 2, struct{}{})), options)
}

func TestMovementIsCountedOnce(t *testing.T) {
	for _, frames := range []time.Duration{30, 60, 144} {
		t.Run(fmt.Sprint(int(frames), " frames a second"), func(t *testing.T) {
			bothModes(t, func(t *testing.T, mode rollback.Mode) {
				tb := mouseTable(t, rollback.HostOptions{Mode: mode, Players: rollback.FirstSeats(2)})
				m := tb.join(bursty, 0)
				m.FrameTime = time.Second / frames
				m.each = func(*rollback.Output) {
					if m.Session.InputTick()%200 == 199 {
						m.Up.Cut(tb.Now() + 300*ms) // so that inputs are late
					}
				}
				tb.join(bursty, 1)
				moveMouse(tb, m.Client, func(input core.PackedInput) { m.Session.SetInput(0, input) })
				tb.agree()
			})
		})
	}
}

func TestAPadsMovementIsCountedOnce(t *testing.T) {
	tb := mouseTable(t, rollback.HostOptions{Players: rollback.SeatsOf(1)})
	layout := tb.Host().Match().InputLayout()
	phone := must(tb.JoinPad(pad.NewSender(layout.PressMask, layout.Deltas...), 0, bursty))
	phone.FrameTime = time.Second / 120
	tb.join(ordinary, 1)
	moveMouse(tb, phone, func(input core.PackedInput) { phone.Pad.SetInput(input[:]) })
}

func TestMovementFromWhileASeatWasAwayIsDropped(t *testing.T) {
	tb := mouseTable(t, rollback.HostOptions{Players: rollback.FirstSeats(2)})
	var input mouse
	m := tb.join(ordinary, 0)
	m.input = func(core.Tick, int) core.PackedInput { return mouseGame.Pack(input) }
	tb.join(ordinary, 1)
	tb.start()
	m.Up.Cut(tb.Now() + 5*time.Second)
	m.Down.Cut(tb.Now() + 5*time.Second)
	input.Move.X = 1
	tb.run(4500 * ms)
	input.Move.X = 0
	tb.untilPresent(5*time.Second, 0)
	tb.run(time.Second)
	expectBetween(t, "the movement", mouseGame.State(tb.Host().Match()).X, 0, 0)
}

func TestOnlyANumberCanBeADelta(t *testing.T) {
	type input struct {
		Fire bool `retick:"delta"`
	}
	_, err := core.NewGame(core.Info{Name: "bad"}, func(*struct{}, core.Opening) pointer { return pointer{} },
		func(*pointer, *struct{}, *core.Frame[input]) {}, func(*pointer) bool { return true })
	if err == nil || !strings.Contains(err.Error(), "Input.Fire") {
		t.Errorf("got %v", err)
	}
}
