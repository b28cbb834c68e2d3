package sim

import "fmt"

// LapRecord is one finished lap.
type LapRecord struct {
	Ticks int32
	// Place is where the racer stood at the end of it.
	Place uint8
	// Stopped is set if it held a pit stop.
	Stopped bool
}

// Result is one line of the standings.
type Result struct {
	Racer int
	// Place and GridPlace count from one.
	Place, GridPlace  int
	Human             bool
	Finished, Retired bool
	// SatOut is set for a car that an earlier part of qualifying knocked out.
	SatOut bool
	// Ticks is the race time of a finisher, and zero in a timed session. BestLapTicks is zero without a lap.
	Ticks, BestLapTicks int
	Stops               int
	Laps                []LapRecord
}

// Results returns the standings from first to last. They are final from the outro on.
func (s *State) Results() []Result {
	results := make([]Result, len(s.Order))
	for rank, index := range s.Order {
		racer := &s.Racers[index]
		results[rank] = Result{
			Racer: int(index), Place: rank + 1, GridPlace: int(racer.GridSlot) + 1, Human: racer.Human,
			Finished: racer.Status == Flagged, Retired: racer.Status == Retired,
			BestLapTicks: int(racer.BestLap), Stops: int(racer.Stops),
			Laps: append([]LapRecord(nil), s.LapsDone(int(index))...),
		}
		if racer.Status == Retired && len(s.Cars) > 0 && s.Cars[index].InGarage {
			results[rank].Retired, results[rank].SatOut = false, true
		}
		if timed := len(s.Cars) > 0 && len(s.splits) == 0; racer.Status == Flagged && !timed {
			results[rank].Ticks = int(racer.FinishTicks)
		}
	}
	return results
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
func FormatTicks(ticks int) string {
	hundredths := int64(ticks) * 100 / TickRate
	return fmt.Sprintf("%d:%02d.%02d", hundredths/6000, hundredths/100%60, hundredths%100)
}
