package sim

import (
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/laptime"
)

// LapRecord is one finished lap.
type LapRecord struct {
	Ticks int32
	// Place is where the racer stood at the end of it.
	Place uint8
	// Stopped is set if it held a pit stop.
	Stopped bool
	// Own is set if the seat's last player drove all of it. Standing is set if it began at rest, on the grid.
	Own, Standing bool `retick:"since=2"`
	// Deleted is set if it left the track, and so is nobody's best lap.
	Deleted bool `retick:"since=2"`
	// Compound is what it ended on.
	Compound input.Compound `retick:"since=2"`
}

// Result is one line of the standings.
type Result struct {
	Racer int
	// Place and GridPlace count from one.
	Place, GridPlace  int
	Human             bool
	Finished, Retired bool
	Why               Retirement
	// StandInPercent is how much of a player's race a bot drove, rounded up. Under a second counts as none.
	StandInPercent int
	TakeOver       TakeOver
	// SatOut is set for a car that an earlier part of qualifying knocked out.
	SatOut bool
	// Ticks is the race time of a finisher, with its PenaltyTicks, and zero in a timed session. BestLapTicks is zero without a lap.
	Ticks, BestLapTicks int
	PenaltyTicks        int
	Stops               int
	Laps                []LapRecord
	// Stints lists the sets of tyres that it drove on, with the compounds pick.
	Stints []input.Compound
}

// Results returns the standings from first to last. The true ones are those at the end of the match's [Ending].
func (s *State) Results() []Result {
	results := make([]Result, len(s.Order))
	for rank, index := range s.Order {
		racer := &s.Racers[index]
		results[rank] = Result{
			Racer: int(index), Place: rank + 1, GridPlace: int(racer.GridSlot) + 1, Human: racer.Human,
			Finished: racer.Status == Flagged, Retired: racer.Status == Retired, Why: racer.Why,
			StandInPercent: s.standInPercent(int(index)),
			BestLapTicks:   int(racer.BestLap), Stops: int(racer.Stops), PenaltyTicks: int(racer.Penalty),
			Laps: append([]LapRecord(nil), s.LapsDone(int(index))...),
		}
		if len(s.Cars) > 0 && s.Cars[index].startedOn != input.Standard {
			results[rank].Stints = stints(s.Cars[index].startedOn, results[rank].Laps)
		}
		if int(index) < len(s.takeOvers) {
			results[rank].TakeOver = s.takeOvers[index]
		}
		if racer.Status == Retired && len(s.Cars) > 0 && s.Cars[index].InGarage {
			results[rank].Retired, results[rank].SatOut = false, true
		}
		if timed := len(s.Cars) > 0 && len(s.splits) == 0; racer.Status == Flagged && !timed {
			results[rank].Ticks = int(racer.FinishTicks + racer.Penalty)
		}
	}
	return results
}

func stints(first input.Compound, laps []LapRecord) []input.Compound {
	sets := []input.Compound{first}
	for _, lap := range laps {
		if lap.Stopped {
			sets = append(sets, lap.Compound)
		}
	}
	return sets
}

func (s *State) standInPercent(i int) int {
	racer := &s.Racers[i]
	driven := int(racer.LapTicks)
	for _, lap := range s.LapsDone(i) {
		driven += int(lap.Ticks)
	}
	stoodIn := driven - int(racer.ownTicks)
	if stoodIn < second || !racer.Human && racer.ownTicks == 0 {
		return 0
	}
	return int((int64(stoodIn)*100 + int64(driven) - 1) / int64(driven))
}

// LapCount returns the length of the race in laps.
func (s *State) LapCount() int { return len(s.laps) / len(s.Racers) }

// LapsDone returns the laps that a racer has finished. The slice is part of the state.
func (s *State) LapsDone(racer int) []LapRecord {
	laps := s.laps[racer*s.LapCount():][:s.Racers[racer].Lap]
	if last := len(laps) - 1; laps[last].Ticks == 0 {
		return laps[:last]
	}
	return laps
}

// FormatTicks spells a time in minutes, seconds and hundredths, as in 1:02.35.
func FormatTicks(ticks int) string { return laptime.Format(ticks) }
