package lobby

import (
	"cmp"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/lobby/verdict"
	"github.com/retick/retick/sim/weekend"
	"github.com/retick/retick/transport/room"
)

// Results returns picks.Standings.
func (Rules) Results(match *core.Match) ([]byte, error) {
	standings, err := StandingsOf(match)
	return picks.Encode(standings), err
}

// beginResults is Results in pieces, which a room runs between its other work.
func beginResults(match *core.Match) room.ResultsWork {
	ending := sim.EndingOf(match)
	return func() ([]byte, bool, error) {
		if done, err := ending.Run(); !done {
			return nil, false, err
		}
		return picks.Encode(StandingsAt(match, ending.State())), true, nil
	}
}

// StandingsOf returns the standings of a match that has ended. It takes as long as [sim.RunOut].
func StandingsOf(match *core.Match) (picks.Standings, error) {
	last, err := sim.RunOut(match)
	if err != nil {
		return nil, err
	}
	return StandingsAt(match, last), nil
}

// StandingsAt returns the standings of a match whose ending has been run, to its last state.
func StandingsAt(match *core.Match, last *sim.State) (standings picks.Standings) {
	names, setup := sim.Names(match), &sim.CourseOf(match).Setup
	for _, result := range last.Results() {
		standing := picks.Standing{
			Racer: result.Racer, Name: sim.RacerName(names, result.Racer), Livery: setup.Driver(result.Racer).Livery,
			Human: result.Human, Place: result.Place, GridPlace: result.GridPlace, Finished: result.Finished, Retired: result.Retired,
			Ticks: result.Ticks, BestLapTicks: result.BestLapTicks, Stops: result.Stops, SatOut: result.SatOut,
			Timed: setup.Session.Timed(), Why: result.Why.String(), StandInPercent: result.StandInPercent, PenaltyTicks: result.PenaltyTicks,
		}
		if !standing.Timed && match.Over() {
			standing.Points = weekend.Points(result)
		}
		if taken := result.TakeOver; taken.Lap > 0 {
			standing.TakenFrom, standing.TakenOnLap, standing.Name = standing.Name, int(taken.Lap), cmp.Or(taken.Name, "A player")
		}
		noteLaps(&standing, result.Laps)
		for _, compound := range result.Stints {
			standing.Stints = append(standing.Stints, compound.String())
		}
		if len(last.Cars) > 0 {
			for _, ticks := range last.Cars[result.Racer].BestSectors {
				standing.BestSectorTicks = append(standing.BestSectorTicks, int(ticks))
			}
		}
		standings = append(standings, standing)
	}
	return standings
}

func noteLaps(standing *picks.Standing, laps []sim.LapRecord) {
	for _, lap := range laps {
		standing.PlaceByLap = append(standing.PlaceByLap, lap.Place)
		best := &standing.OwnFlyingLapTicks
		if lap.Standing {
			best = &standing.OwnStandingLapTicks
		}
		if lap.Own && !lap.Deleted && (*best == 0 || int(lap.Ticks) < *best) {
			*best = int(lap.Ticks)
		}
	}
}

// Verdict words the standings of a stage for whoever looks at them. A single race has the zero Stage.
func (s Stage) Verdict(standings picks.Standings, viewer verdict.Viewer) verdict.Verdict {
	var session verdict.Session
	if session.Timed = s.Session.Timed(); session.Timed && s.Session != sim.Practice {
		session.SetsGrid, session.Through = s.SetsGrid(), s.Through(len(standings))
	}
	return verdict.Of(standings, session, viewer)
}
