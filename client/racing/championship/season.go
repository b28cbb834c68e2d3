package championship

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/weekend"
)

// Season is a save whose replays have been checked. It never changes: each session gives a new one.
type Season struct {
	Save
	// Results holds the outcome of each replay.
	Results [][]sim.Result
}

// New begins a season, under the newest rules unless the terms name a revision.
func New(name string, terms weekend.Championship) (*Season, error) {
	terms.Revision = cmp.Or(terms.Revision, sim.Revision)
	season := &Season{Save: Save{Name: name, Terms: terms}}
	if err := season.check(); err != nil {
		return nil, err
	}
	return season, nil
}

// Open reads a file and reruns all of it.
func Open(file []byte, progress Progress) (*Season, error) {
	save, err := Parse(file)
	if err != nil {
		return nil, err
	}
	season := &Season{Save: Save{Name: save.Name, Terms: save.Terms}}
	for _, recorded := range save.Replays {
		if season, err = season.With(recorded, progress); err != nil {
			return nil, err
		}
	}
	return season, nil
}

// Stages lists the sessions of each round.
func (s *Season) Stages() []lobby.Stage { return lobby.StagesOf(s.Terms.Weekend) }

// Next returns the session that is due, or false once the season is over.
func (s *Season) Next() (Session, bool) {
	match, due := s.Terms.Next(s.Results)
	return SessionOf(match, s.Terms.Weekend, len(s.Results)), due
}

var errOver = errors.New("the season is over")

// With reruns a replay, and returns the season that has it as its next session.
func (s *Season) With(file []byte, progress Progress) (*Season, error) {
	session, due := s.Next()
	if !due {
		return nil, errOver
	}
	results, err := session.Rerun(file, progress)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", session, err)
	}
	return s.extended(file, results), nil
}

func (s *Season) extended(file []byte, results []sim.Result) *Season {
	next := *s
	next.Replays, next.Results = append(slices.Clip(s.Replays), file), append(slices.Clip(s.Results), results)
	return &next
}

// SkipToRace runs the rest of this round's practice and qualifying, with the player's car left in its garage.
func (s *Season) SkipToRace(progress Progress) (*Season, error) {
	for {
		session, due := s.Next()
		if !due || !session.Stage.Session.Timed() {
			return s, nil
		}
		file, results, err := session.record(s.Name, true, progress)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", session, err)
		}
		s = s.extended(file, results)
	}
}

// Standings returns the table, leader first. Before the first race it lists the field with no points.
func (s *Season) Standings() []weekend.Standing {
	table := s.Terms.Standings(s.Results)
	for racer := len(table); racer < sim.MaxRacers; racer++ {
		table = append(table, weekend.Standing{Racer: racer})
	}
	return table
}

// RacerName returns the name of the player or of a rival.
func (s *Season) RacerName(racer int) string { return sim.RacerName([]string{s.Name}, racer) }
