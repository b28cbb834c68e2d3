package weekend

import (
	"slices"

	"github.com/retick/retick/sim"
)

// Weekend is practice, three parts of qualifying, and a race.
type Weekend struct {
	// Race holds the picks, which every session shares. Its class is taken to be circuit.
	Race       sim.Setup `msgpack:"race" json:"race"`
	NoPractice bool      `msgpack:"no_practice" json:"no_practice,omitempty"`
	// Long gives it three practices.
	Long bool `msgpack:"long" json:"long,omitempty"`
	// OnePart makes the first part of qualifying the only one.
	OnePart bool `msgpack:"one_part" json:"one_part,omitempty"`
	// The lengths of practice and of each part of qualifying, as in [sim.Setup.Minutes].
	PracticeMinutes   uint8 `msgpack:"practice_minutes" json:"practice_minutes,omitempty"`
	QualifyingMinutes uint8 `msgpack:"qualifying_minutes" json:"qualifying_minutes,omitempty"`
}

// Order lists racers from first to last.
type Order []uint8

// OrderOf returns the order of a match's results.
func OrderOf(results []sim.Result) Order {
	order := make(Order, len(results))
	for rank, result := range results {
		order[rank] = uint8(result.Racer)
	}
	return order
}

// Sessions lists the weekend's matches in the order that they are run.
func (w *Weekend) Sessions() []sim.Session {
	all := []sim.Session{sim.Practice, sim.Qualifying1, sim.Qualifying2, sim.Qualifying3, sim.RaceSession}
	if w.OnePart {
		all = []sim.Session{sim.Practice, sim.Qualifying1, sim.RaceSession}
	}
	switch {
	case w.NoPractice:
		return all[1:]
	case w.Long:
		return append([]sim.Session{sim.Practice, sim.Practice}, all...)
	default:
		return all
	}
}

// Next returns the setup of the match that follows those whose orders are given, or false once the race has been run.
// Each match starts in the order that the one before ended in.
func (w *Weekend) Next(earlier []Order) (sim.Setup, bool) {
	sessions := w.Sessions()
	if len(earlier) >= len(sessions) {
		return sim.Setup{}, false
	}
	setup := w.Race
	setup.Class, setup.Session, setup.Minutes = sim.CircuitClass, sessions[len(earlier)], 0
	switch {
	case setup.Session == sim.Practice:
		setup.Minutes = w.PracticeMinutes
	case setup.Session.Timed():
		setup.Minutes = w.QualifyingMinutes
	}
	if len(earlier) > 0 {
		setup.Grid = slices.Clone(earlier[len(earlier)-1])
	}
	return setup, true
}
