package championship

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/weekend"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// Player is the player's racer, and the one seat of every session.
const Player = 0

const (
	// maxTicks is the longest match that a room runs.
	maxTicks = 4 * 60 * 60 * sim.TickRate
	// progressTicks is how often a skipped session reports.
	progressTicks = 600
)

// Progress is called every few hundred ticks of long work, with the session in hand and the share of it that is done.
// A page yields to the browser in it. An error from it ends the work.
type Progress func(session Session, share float64) error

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

// Session is one match of a season.
type Session struct {
	weekend.Match
	Stage lobby.Stage
}

func (s Session) String() string { return fmt.Sprintf("round %d, %s", s.Round+1, s.Stage.Label) }

// Next returns the session that is due, or false once the season is over.
func (s *Season) Next() (Session, bool) {
	match, due := s.Terms.Next(s.Results)
	stages := s.Stages()
	return Session{match, stages[len(s.Results)%len(stages)]}, due
}

// InTrim returns the session with the player's car in another setup, which is the one thing that they may change.
func (s Session) InTrim(trim uint8) Session {
	s.Setup.Drivers = slices.Clone(s.Setup.Drivers)
	s.Setup.Drivers[Player].Trim = trim
	return s
}

// Lobby returns lobby rules that run the session whatever the picks, for a solo room.
func (s Session) Lobby() room.Lobby { return sessionLobby{session: s} }

type sessionLobby struct {
	lobby.Rules
	session Session
}

func (l sessionLobby) Plan(draft room.Draft) (room.Plan, error) {
	spec, err := l.session.Spec(1)
	return room.Plan{Spec: spec, Seats: []message.PlayerID{draft.Players[0].ID}, Label: l.session.Stage.Label}, err
}

var errOver = errors.New("the season is over")

// With reruns a replay, and returns the season that has it as its next session.
func (s *Season) With(file []byte, progress Progress) (*Season, error) {
	session, due := s.Next()
	if !due {
		return nil, errOver
	}
	match, err := session.rerun(file, progress)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", session, err)
	}
	return s.extended(file, match, func() error { return progress(session, 1) })
}

// extended runs the match's ending, which may be long, and calls pause between its pieces.
func (s *Season) extended(file []byte, match *core.Match, pause func() error) (*Season, error) {
	ending := sim.EndingOf(match)
	for done, pausedAt := false, match.Tick(); !done; {
		var err error
		if done, err = ending.Run(); err == nil && ending.State().Tick >= pausedAt+progressTicks {
			pausedAt = ending.State().Tick
			err = pause()
		}
		if err != nil {
			return nil, err
		}
	}
	next := *s
	next.Replays = append(slices.Clip(s.Replays), file)
	next.Results = append(slices.Clip(s.Results), ending.State().Results())
	return &next, nil
}

func (s Session) rerun(file []byte, progress Progress) (*core.Match, error) {
	parsed, err := replay.Parse(file)
	if err != nil {
		return nil, err
	}
	if _, err := parsed.StartMatch(sim.Game.Rules); err != nil {
		return nil, err
	}
	if err := s.checkSpec(parsed.Spec); err != nil {
		return nil, err
	}
	summary, err := replay.Verify(sim.Game.Rules, file, replay.Limits{
		MaxTicks: maxTicks,
		Progress: func(done, total core.Tick) error { return progress(s, float64(done)/float64(total)) },
	})
	if err == nil && !summary.Match.Over() {
		err = errors.New("the replay stops before the session ends")
	}
	return summary.Match, err
}

func (s Session) checkSpec(spec core.Spec) error {
	got, err := sim.Game.Setup(spec)
	if err != nil {
		return err
	}
	want := s.InTrim(got.Driver(Player).Trim).Setup
	switch {
	case got.Track != want.Track || got.Session != want.Session:
		return fmt.Errorf("the replay is of %s on %.40q, not %s on %q", got.Session, got.Track, want.Session, want.Track)
	case spec.Seed != s.Seed:
		return errors.New("the replay has another seed, so it is not from this championship")
	case spec.Revision != s.Revision:
		return fmt.Errorf("the replay has revision %d of the rules, and the championship began under %d", spec.Revision, s.Revision)
	case spec.Seats != 1:
		return fmt.Errorf("the replay has %d seats, and only one driver may take part", spec.Seats)
	case !slices.Equal(got.Grid, want.Grid):
		return errors.New("the replay does not start in the order that the session before ended in")
	case !reflect.DeepEqual(got, want):
		return errors.New("the replay was run with other picks than the championship's")
	}
	return nil
}

// SkipToRace runs the rest of this round's practice and qualifying, with the player's car left in its garage.
func (s *Season) SkipToRace(progress Progress) (*Season, error) {
	for {
		session, due := s.Next()
		if !due || !session.Stage.Session.Timed() {
			return s, nil
		}
		file, match, err := session.sitOut(s.Name, progress)
		if err == nil {
			s, err = s.extended(file, match, func() error { return progress(session, 1) })
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", session, err)
		}
	}
}

func (s Session) sitOut(name string, progress Progress) ([]byte, *core.Match, error) {
	spec, err := s.Spec(1)
	if err != nil {
		return nil, nil, err
	}
	spec.Names = []string{name}
	match, err := sim.Game.Start(spec)
	if err != nil {
		return nil, nil, err
	}
	state := sim.Game.State(match)
	length := float64(state.SessionLeft)
	file, err := replay.Record(match, func(frame *core.PackedFrame) error {
		frame.Marks, frame.Commands = core.AllPresent(1), nil
		switch {
		case match.Tick() == 0:
			frame.Commands = []core.Command{{Seat: Player, Data: sim.QuitCommand()}}
		case match.Tick()%progressTicks == 0:
			return progress(s, 1-float64(state.SessionLeft)/length)
		}
		return nil
	})
	return file, match, err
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
