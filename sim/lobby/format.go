package lobby

import (
	"strconv"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/weekend"
)

// WeekendOf returns the weekend that checked picks ask for, around the setup of its race, or false if they ask for
// one match.
func WeekendOf(race picks.Race, setup sim.Setup) (weekend.Weekend, bool) {
	format, minutes := race.Format, uint8(race.Minutes)
	short, long := format == picks.ShortWeekend, format == picks.LongWeekend
	return weekend.Weekend{Race: setup, NoPractice: short, OnePart: short, Long: long, PracticeMinutes: minutes, QualifyingMinutes: minutes},
		setup.Class.HasSessions() && (short || long || format == picks.FullWeekend)
}

// Stage is one session of a weekend.
type Stage struct {
	// Label is that of its match and its result in a room.
	Label   string
	Session sim.Session
	// Next is the session that follows a timed one.
	Next sim.Session
}

// StagesOf lists a weekend's sessions in order.
func StagesOf(w weekend.Weekend) []Stage {
	sessions := w.Sessions()
	stages := make([]Stage, len(sessions))
	for i, session := range sessions {
		stages[i] = Stage{Label: session.Title(), Session: session, Next: sessions[min(i+1, len(sessions)-1)]}
		if w.OnePart && session == sim.Qualifying1 {
			stages[i].Label = "Qualifying"
		}
		if w.Long && session == sim.Practice {
			stages[i].Label += " " + strconv.Itoa(i+1)
		}
	}
	return stages
}

// StageOf returns the stage that has a label. A single race has none, and gives the zero Stage.
func StageOf(label string) Stage {
	for _, stage := range append(StagesOf(weekend.Weekend{}), StagesOf(weekend.Weekend{OnePart: true, Long: true})...) {
		if stage.Label == label {
			return stage
		}
	}
	return Stage{}
}

// SetsGrid reports whether the stage is the last part of qualifying.
func (s Stage) SetsGrid() bool { return s.Session.Timed() && !s.Next.Timed() }

// Through returns how many of a field go on to the next session.
func (s Stage) Through(field int) int { return s.Next.Runners(field) }
