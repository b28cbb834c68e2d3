package lobby

import (
	"bytes"
	"strings"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

const (
	// trialSeed is that of every track's trial, so that all who drive it meet the same items.
	trialSeed = 1

	dailyPrefix = "daily-"
	// dailyTracks is how many of the built-in tracks the challenges are drawn from. Drawing from more would change every day's.
	dailyTracks = 15
	// dailyStream is the random stream of a day's draw.
	dailyStream = 0x6461696c79
	day         = 24 * time.Hour
	// dailyGrace lets a run that was begun before midnight be published.
	dailyGrace = time.Hour
)

// Trial is a race alone against the clock, the same for everybody. It has a board.
type Trial struct {
	// Name is its board's: "oval", "alpine-truck" or "daily-2027-01-02".
	Name    string
	Track   track.Info
	Vehicle sim.Vehicle
	Picks   picks.Race
	Seed    uint64
	// Day is set for a daily challenge, to the midnight in UTC at which it opens.
	Day time.Time
}

// TrialOn returns a built-in track's trial: three laps in a kart, or one flying lap in a vehicle.
func TrialOn(on track.Info, vehicle sim.Vehicle) Trial {
	t := Trial{Name: on.ID, Track: on, Seed: trialSeed, Picks: picks.Race{Track: on.ID, Laps: 3, Bots: sim.NoBots.String()}}
	if on.Class == track.Circuit {
		t.Name, t.Vehicle = on.ID+"-"+vehicle.String(), vehicle
		t.Picks.Laps, t.Picks.FlyingStart, t.Picks.Assist, t.Picks.Reset = 1, true, true, true
	}
	return t
}

// DailyTrial returns the challenge of the day, in UTC, that a moment is in.
func DailyTrial(moment time.Time) Trial {
	opens := moment.UTC().Truncate(day)
	lots := core.NewRand(uint64(opens.Unix()), dailyStream)
	t := TrialOn(track.Builtins()[lots.Below(dailyTracks)], sim.Vehicle(lots.Below(int32(sim.ThreeWheeler)+1)))
	t.Name, t.Day, t.Seed, t.Picks.Rain = dailyPrefix+opens.Format(time.DateOnly), opens, lots.Uint64(), lots.Chance(1, 4)
	if t.Picks.FlyingStart {
		t.Picks.Laps, t.Picks.FlyingStart = 2, false
	}
	return t
}

// FindTrial returns the trial of a name.
func FindTrial(name string) (Trial, bool) {
	if date, daily := strings.CutPrefix(name, dailyPrefix); daily {
		opens, err := time.Parse(time.DateOnly, date)
		// The first day of year 1 is the zero time, and its board would never close.
		return DailyTrial(opens), err == nil && opens.Unix() >= 0
	}
	for _, info := range track.Builtins() {
		for vehicle := range sim.VehicleCount {
			if t := TrialOn(info, vehicle); t.Name == name {
				return t, true
			}
		}
	}
	return Trial{}, false
}

// Ends returns when a daily challenge gives way to the next.
func (t Trial) Ends() time.Time { return t.Day.Add(day) }

// Driver returns a player's picks for the trial. Only their livery is their own.
func (t Trial) Driver(livery uint8) []byte {
	return picks.Encode(picks.Driver{Livery: livery, Vehicle: uint8(t.Vehicle)})
}

// Spec returns the trial's match.
func (t Trial) Spec(livery uint8) (core.Spec, error) {
	plan, err := Rules{}.Plan(room.Draft{Seed: t.Seed, Picks: picks.Encode(t.Picks), Players: []message.Player{{ID: 1, Picks: t.Driver(livery)}}})
	return plan.Spec, err
}

// FindBoard is a board.Find for the trials. A score is a time in ticks.
func FindBoard(name string, now time.Time) (board.Board, bool) {
	t, found := FindTrial(name)
	if !found || t.Day.After(now) {
		return board.Board{}, false
	}
	spec, err := t.Spec(0)
	return board.Board{
		Spec: spec, SameSetup: t.hasSetup, Score: finishTicks, AcceptCommand: input.AcceptCommand,
		Closed: !t.Day.IsZero() && now.After(t.Ends().Add(dailyGrace)),
	}, err == nil
}

func (t Trial) hasSetup(setup []byte) bool {
	for livery := range uint8(sim.LiveryCount) {
		if spec, err := t.Spec(livery); err == nil && bytes.Equal(spec.Setup, setup) {
			return true
		}
	}
	return false
}

func finishTicks(match *core.Match) (ticks int64, finished bool) {
	racer := &sim.Game.State(match).Racers[0]
	return int64(racer.FinishTicks + racer.Penalty), racer.Status == sim.Flagged
}
