// Package rules is Pong: three structs and three functions.
package rules

import "github.com/retick/retick/core"

// Sizes are in pixels, from the middle of the court.
const (
	HalfWidth, HalfHeight = 320, 180
	PaddleX, HalfPaddle   = 300, 32
)

// Setup is chosen before a match. Its zero value is the usual game.
type Setup struct{ ExtraPoints uint8 }

// Input is one player's controls in one tick.
type Input struct{ Up, Down bool }

// State is everything that changes.
type State struct {
	Paddles, Scores [2]int32
	X, Y, VX, VY    int32
	Pause, Target   int32
	Luck            core.Rand
}

// Game is all that the server, the client and the gate need.
var Game = core.Must(core.NewGame(core.Info{Name: "pong", Revision: 2, MinSeats: 2, MaxSeats: 2}, start, step, over))

func start(setup *Setup, opening core.Opening) State {
	s := State{Target: 5 + int32(setup.ExtraPoints), Luck: core.NewRand(opening.Seed, 0)}
	s.serve(1)
	return s
}

func step(s *State, _ *Setup, frame *core.Frame[Input]) {
	for seat, input := range frame.Inputs {
		if frame.Marks.Of(seat) != core.Present && frame.Revision >= 2 { // a bot plays an empty or away seat
			if ahead := s.Y - s.Paddles[seat]; frame.Tick%2 == 0 {
				input = Input{Up: ahead < -HalfPaddle/2, Down: ahead > HalfPaddle/2}
			}
		}
		if input.Up {
			s.Paddles[seat] = max(s.Paddles[seat]-5, HalfPaddle-HalfHeight)
		}
		if input.Down {
			s.Paddles[seat] = min(s.Paddles[seat]+5, HalfHeight-HalfPaddle)
		}
	}
	if s.Pause > 0 {
		s.Pause--
		return
	}
	s.X, s.Y = s.X+s.VX, s.Y+s.VY
	if abs(s.Y) >= HalfHeight && s.Y*s.VY > 0 {
		s.VY = -s.VY
	}
	seat, side := 0, int32(-1) // the player whom the ball is coming at
	if s.VX > 0 {
		seat, side = 1, 1
	}
	depth, miss := side*s.X-PaddleX, s.Y-s.Paddles[seat]
	if depth >= 0 && depth < abs(s.VX) && abs(miss) <= HalfPaddle+4 {
		s.VX, s.VY = -side*min(abs(s.VX)+1, 14), miss/6+s.Luck.Between(-1, 1)
	} else if side*s.X > HalfWidth {
		s.Scores[1-seat]++
		s.serve(side)
	}
}

func over(s *State) bool { return max(s.Scores[0], s.Scores[1]) >= s.Target }

func (s *State) serve(side int32) {
	s.X, s.Y, s.VX, s.VY, s.Pause = 0, 0, 4*side, s.Luck.Between(-3, 3), 45
}

func abs(n int32) int32 { return max(n, -n) }
