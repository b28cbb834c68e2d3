package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/core"
)

func TestFiveLightsOneASecond(t *testing.T) {
	r := onGrid(t, 1, Setup{})
	start := r.Racers[0].Pos
	for light := 1; light <= 5; light++ {
		equal(t, "lights", r.Lights(), light)
		r.run(second, flatOut)
	}
	equal(t, "phase", r.Phase, Racing)
	equal(t, "light events", r.count(EventLight), 5)
	equal(t, "position at Go", r.Racers[0].Pos, start)
}

func TestRevision1ScoresNothingInItsOutro(t *testing.T) {
	r := underWay(t, 1, Setup{Laps: 1, Field: 3}).under(1)
	r.place(0, 1590, 0, 30)
	r.until(r.saw(EventFinish), flatOut)
	equal(t, "phase", r.Phase, Outro)
	results, flagAt := fmt.Sprint(r.Results()), r.Racers[0].Distance
	r.place(2, 1590, 0, 30)
	equal(t, "outro", r.until(r.match.Over), 3*second)
	equal(t, "results after the outro", fmt.Sprint(r.Results()), results)
	equal(t, "results after the ending", fmt.Sprint(r.runOut()), results)
	below(t, "a bot drives on", flagAt+50*metre, r.Racers[0].Distance)
}

func TestRaceEndsWhenItsHumanHasBeenAwayFor20Seconds(t *testing.T) {
	r := underWay(t, 1, Setup{Field: 2})
	r.frame.Marks.Set(0, core.Away)
	r.run(19 * second)
	below(t, "a bot drives the seat", 300*metre, r.Racers[0].Distance)
	r.frame.Marks.Set(0, core.Present)
	r.run(1)
	equal(t, "bot after the return", r.Racers[0].Bot, false)
	r.frame.Marks.Set(0, core.Away)
	equal(t, "ticks away", r.until(r.saw(EventRaceOver)), 20*second)
}

func TestOnlyAHumanInControlStartsTheLastMinute(t *testing.T) {
	r := underWay(t, 3, Setup{Laps: 1})
	r.frame.Marks.Set(1, core.Away)
	r.place(1, 1590, 0, 30)
	r.until(r.saw(EventFinish))
	equal(t, "last minute after a stand-in's flag", r.LastMinute, false)
	r.place(0, 1590, 0, 30)
	r.until(r.saw(EventFinish), flatOut)
	equal(t, "ticks for the rest", r.until(r.saw(EventRaceOver)), 60*second)
}

func TestRaceOfBotsLastsUntilAllAreDone(t *testing.T) {
	r := newRace(t, 1, 1, Setup{Laps: 1})
	r.until(r.saw(EventRaceOver))
	equal(t, "finishers", r.count(EventFinish), 8)
}

func TestRaceThatNobodyDrivesReachesItsCap(t *testing.T) {
	r := underWay(t, 1, Setup{Laps: 1})
	equal(t, "ticks", r.until(func() bool { return r.Phase == Outro }), (120+1600/6)*second)
}

func TestHumansStartInFront(t *testing.T) {
	r := newRace(t, 1, 8, Setup{Grid: []uint8{7}})
	r.frame.Marks = core.Marks{Present: 1 << 5, Away: 1 << 2}
	r.run(1)
	equal(t, "grid", fmt.Sprintf("%d", r.Order), "[7 2 5 0 1 3 4 6]")
	equal(t, "second slot", r.Racers[2].Progress, r.Track.Grid[1].Progress)
}

func TestFlyingStartRunsTheClockFromTheLine(t *testing.T) {
	r := underWay(t, 1, Setup{FlyingStart: true})
	r.until(func() bool { return r.Racers[0].Distance >= 0 }, flatOut)
	about(t, "speed at the line", r.Racers[0].Speed, 30, 0.01)
	r.run(10, flatOut)
	equal(t, "clock", r.Clock, 10)
	equal(t, "lap time", r.Racers[0].LapTicks, 10)
}

func TestASecondFinisherDoesNotStretchTheLastMinute(t *testing.T) {
	r := underWay(t, 3, Setup{Laps: 1})
	r.place(0, 1601, 0, 0)
	r.run(10 * second)
	r.place(1, 1601, 10, 0)
	equal(t, "ticks", 10*second+r.until(r.saw(EventRaceOver)), 60*second+1)
	equal(t, "finishers", r.count(EventFinish), 2)
	r.run(1)
	equal(t, "a bot drives the third in the outro", r.Racers[2].Bot, true)
}
