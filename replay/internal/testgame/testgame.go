// Package testgame is a small game for the replay tests, in which everything in a frame changes the state.
package testgame

import (
	"bytes"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// Setup ends the match at EndTick, if that is set.
type Setup struct {
	EndTick core.Tick `json:"end_tick"`
	Ballast uint32    `json:"ballast"`
}

// Input has the size of a racing game's.
type Input struct {
	Steer           int8
	Throttle, Brake uint8
	Buttons         uint8
}

// State carries Ballast so that a test can make it large.
type State struct {
	Mix     uint64
	Ended   bool
	Ballast []byte
}

// Game is the test game.
var Game = New(nil)

// New returns the game with a hook that runs at the end of every step.
func New(hook func(*State, core.Tick)) *core.Game[Setup, State, Input] {
	return core.Must(core.NewGame(core.Info{Name: "test"},
		func(setup *Setup, opening core.Opening) State {
			return State{Mix: opening.Seed, Ballast: make([]byte, min(setup.Ballast, 1<<20))}
		},
		func(state *State, setup *Setup, frame *core.Frame[Input]) {
			step(state, frame)
			state.Ended = frame.Tick+1 == setup.EndTick
			if hook != nil {
				hook(state, frame.Tick)
			}
		},
		func(state *State) bool { return state.Ended }))
}

func step(state *State, frame *core.Frame[Input]) {
	mix := func(value uint64) { state.Mix = (state.Mix ^ value) * 0x100000001b3 }
	mix(uint64(frame.Marks.Present)<<32 | uint64(frame.Marks.Away))
	for _, in := range frame.Inputs {
		mix(uint64(uint8(in.Steer))<<24 | uint64(in.Throttle)<<16 | uint64(in.Brake)<<8 | uint64(in.Buttons))
	}
	for _, command := range frame.Commands {
		mix(uint64(command.Seat))
		for _, b := range command.Data {
			mix(uint64(b))
		}
	}
	frame.Emit(core.Event{Key: uint32(state.Mix)})
}

// Driver changes the last frame into the next.
type Driver func(tick core.Tick, frame *core.PackedFrame)

// Random changes inputs often and marks seldom, and sends the odd command.
func Random(seed uint64) Driver {
	luck := core.NewRand(seed, 0)
	return func(_ core.Tick, frame *core.PackedFrame) {
		frame.Commands = nil
		for seat := range len(frame.Inputs) / 4 {
			input := frame.Inputs[4*seat:][:4]
			if luck.Chance(1, 40) {
				frame.Marks.Set(seat, core.Mark(luck.Below(3)))
			}
			switch {
			case frame.Marks.Of(seat) != core.Present:
				clear(input)
			case luck.Chance(1, 3):
				input[0] += byte(luck.Between(-2, 2))
			case luck.Chance(1, 9):
				input[luck.Below(4)] = byte(luck.Uint64())
			case luck.Chance(1, 30):
				data := bytes.Repeat([]byte{byte(luck.Uint64())}, int(luck.Below(9)))
				frame.Commands = append(frame.Commands, core.Command{Seat: uint8(seat), Data: data})
			}
		}
	}
}

// Start starts a match.
func Start(t testing.TB, seats int, setup Setup) *core.Match {
	t.Helper()
	spec, err := Game.Spec(1<<63+1, seats, setup, []byte("an asset"))
	Must(t, err)
	spec.Names = []string{"<Ünï> \"名\"\n"}
	match, err := Game.Start(spec)
	Must(t, err)
	return match
}

// Play steps and records a match up to a tick.
func Play(t testing.TB, match *core.Match, writer *replay.Writer, until core.Tick, drive Driver) {
	t.Helper()
	frame := match.NewFrame()
	for match.Tick() < until {
		drive(match.Tick(), &frame)
		Must(t, match.Step(&frame))
		Must(t, writer.Record(&frame, match))
	}
}

// Record returns the finished journal of a match.
func Record(t testing.TB, match *core.Match, ticks core.Tick, drive Driver) []byte {
	t.Helper()
	var file bytes.Buffer
	writer, err := replay.NewWriter(&file, match)
	Must(t, err)
	Play(t, match, writer, ticks, drive)
	Must(t, writer.Finish())
	return file.Bytes()
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}
