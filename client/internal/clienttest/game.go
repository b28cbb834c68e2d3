// Package clienttest is what the client's tests share: a small game, and a server and browser tabs in virtual time.
package clienttest

import "github.com/retick/retick/core"

// The kinds of the game's events.
const (
	// Bell rings in the middle of each second.
	Bell core.EventKind = iota + 1
	// Milestone is a walker's every hundredth step.
	Milestone
)

// The game's types.
type (
	Setup struct {
		Seconds uint8
		Teams   [4]uint8
	}
	Input struct {
		Walk, Sidestep int8
		Wave           bool `retick:"press"`
	}
	State struct {
		TicksLeft, Letters int32
		Walked             [4]int32
		// Trail has an entry for each tick of the second so far.
		Trail []int32
	}
)

// Game is a walk that lasts two seconds unless its setup says otherwise. A bot walks for a seat that has no player.
var Game = core.Must(core.NewGame(core.Info{Name: "walk", MinSeats: 2, MaxSeats: 4}, start, step, over))

func start(setup *Setup, _ core.Opening) State {
	return State{TicksLeft: 60 * max(int32(setup.Seconds), 2)}
}

func step(s *State, _ *Setup, f *core.Frame[Input]) {
	s.TicksLeft--
	s.Trail = append(s.Trail[:f.Tick%60], s.Walked[0])
	if f.Tick%60 == 30 {
		f.Emit(core.Event{Kind: Bell, Key: uint32(f.Tick)})
	}
	for seat, input := range f.Inputs {
		if f.Marks.Of(seat) == core.Empty {
			input.Walk = -1
		}
		before := s.Walked[seat] / 100
		if s.Walked[seat] += int32(input.Walk); s.Walked[seat]/100 > before {
			f.Emit(core.Event{Kind: Milestone, Subject: uint16(seat), Key: uint32(before)})
		}
	}
	for _, command := range f.Commands {
		s.Letters += int32(len(command.Data))
	}
}

func over(s *State) bool { return s.TicksLeft == 0 }

// Start returns a match of two seats that lasts so many seconds.
func Start(seconds uint8) *core.Match {
	return must(Game.Start(must(Game.Spec(1, 2, Setup{Seconds: seconds}))))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
