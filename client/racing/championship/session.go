package championship

import (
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
	// progressTicks is how often a session that bots run reports.
	progressTicks = 600
)

// Progress is called every few hundred ticks of long work, with the session in hand and the share of it that is done.
// A page yields to the browser in it. An error from it ends the work.
type Progress func(session Session, share float64) error

// Session is one match of a season.
type Session struct {
	weekend.Match
	Stage lobby.Stage
}

func (s Session) String() string { return fmt.Sprintf("round %d, %s", s.Round+1, s.Stage.Label) }

// SessionOf returns a match with its stage, in a season of such weekends in which so many sessions come before it.
func SessionOf(match weekend.Match, w weekend.Weekend, earlier int) Session {
	stages := lobby.StagesOf(w)
	return Session{match, stages[earlier%len(stages)]}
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

// Rerun checks that a replay is the whole of this session, and returns its results.
func (s Session) Rerun(file []byte, progress Progress) ([]sim.Result, error) {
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
	switch {
	case err != nil:
		return nil, err
	case !summary.Match.Over():
		return nil, errors.New("the replay stops before the session ends")
	}
	return s.results(summary.Match, progress)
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

// results runs the match's ending, which may be long.
func (s Session) results(match *core.Match, progress Progress) ([]sim.Result, error) {
	ending := sim.EndingOf(match)
	for done, pausedAt := false, match.Tick(); !done; {
		var err error
		if done, err = ending.Run(); err == nil && ending.State().Tick >= pausedAt+progressTicks {
			pausedAt = ending.State().Tick
			err = progress(s, 1)
		}
		if err != nil {
			return nil, err
		}
	}
	return ending.State().Results(), nil
}

// Simulate runs the session with a bot in the player's car, and returns its replay and results. They are the same each time.
func (s Session) Simulate(name string, progress Progress) ([]byte, []sim.Result, error) {
	return s.record(name, false, progress)
}

// record runs the session with nobody at the wheel. If the player sits it out, their car stays in its garage.
func (s Session) record(name string, sitOut bool, progress Progress) ([]byte, []sim.Result, error) {
	spec, err := s.Spec(1)
	if err != nil {
		return nil, nil, err
	}
	spec.Names = []string{name}
	match, err := sim.Game.Start(spec)
	if err != nil {
		return nil, nil, err
	}
	share := shareOf(match)
	file, err := replay.Record(match, func(frame *core.PackedFrame) error {
		if frame.Commands = nil; sitOut && match.Tick() == 0 {
			frame.Marks, frame.Commands = core.AllPresent(1), []core.Command{{Seat: Player, Data: sim.QuitCommand()}}
		}
		if match.Tick()%progressTicks == 0 {
			return progress(s, share())
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	results, err := s.results(match, progress)
	return file, results, err
}

// shareOf returns a function that says how much has been run of a match that is now at its start.
func shareOf(match *core.Match) func() float64 {
	state, course := sim.Game.State(match), sim.CourseOf(match)
	if length := float64(state.SessionLeft); course.Setup.Session.Timed() {
		return func() float64 { return 1 - float64(state.SessionLeft)/length }
	}
	distance := course.Track.Length.Float() * float64(course.Setup.Laps)
	return func() float64 { return min(max(state.Racers[state.Order[0]].Distance.Float()/distance, 0), 1) }
}
