package sim

import "github.com/retick/retick/core"

// longestEnding bounds the work that a replay of a few bytes can ask for. Whoever is still out then is out of time.
const longestEnding = 12 * 60 * 60 * second

// Ending is the rest of a race once its match has ended: the bots race on to the flag, unseen. It follows from the
// match's last state alone, so anyone who has the replay gets the same results.
//
// Nothing is left to run in revision 1, or in a race that was stopped while a player was still in it. A timed session
// that was stopped is run out, with the players' times as they stood.
type Ending struct {
	match *core.Match
	state *State
	frame core.PackedFrame
	from  int32
}

// EndingOf copies a match of [Game], which it leaves as it is.
func EndingOf(match *core.Match) *Ending {
	e := &Ending{match: match.Clone(), frame: match.NewFrame()}
	e.state = Game.State(e.match)
	s, c := e.state, CourseOf(match)
	if c.rules.scoredThrough < Outro || s.Tick == 0 || s.Phase < Outro && !c.Setup.Session.Timed() {
		return e
	}
	for i := range s.Racers {
		if racer := &s.Racers[i]; s.Phase < Outro && racer.Human && racer.Status == Running {
			racer.Status = Flagged
		}
	}
	s.TicksLeft = min(s.TicksLeft, longestEnding)
	s.Phase, e.from = Outro, s.TicksLeft
	return e
}

func (e *Ending) done() bool { return e.from <= 0 || !e.state.anyRunning() }

// Run does a bounded amount of work, of about half a millisecond, and reports whether the race has been run.
// The error is a panic in the rules.
func (e *Ending) Run() (done bool, err error) {
	const racerTicks = 1200
	for range racerTicks / len(e.state.Racers) {
		if e.done() {
			break
		}
		e.state.PhaseTicks = 0 // This outro lasts for as long as it takes.
		if err := e.match.Step(&e.frame); err != nil {
			return false, err
		}
	}
	return e.done(), nil
}

// State returns the race as far as it has been run. Once it has, [State.Results] are the true results.
func (e *Ending) State() *State { return e.state }

// RunOut runs a match's whole [Ending], and returns its last state. That takes seconds if a long race was left early,
// so a room or a page runs the ending piece by piece.
func RunOut(match *core.Match) (*State, error) {
	for ending := EndingOf(match); ; {
		if done, err := ending.Run(); done || err != nil {
			return ending.state, err
		}
	}
}
