package sim

import (
	"fmt"
	"slices"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/input"
)

func resultOf(results []Result, racer int) Result {
	return results[slices.IndexFunc(results, func(r Result) bool { return r.Racer == racer })]
}

func TestBotsRaceOnToTheFlagAfterTheLastHuman(t *testing.T) {
	for _, setup := range []Setup{{Laps: 2}, {Class: CircuitClass, Track: "esses", Laps: 2, Bots: Pro}} {
		r := newRace(t, 1, 1, setup)
		r.frame.Marks = core.AllPresent(1)
		r.command(0, QuitCommand())
		below(t, "the match's length", r.until(r.match.Over), 9*second)
		sum, results := r.match.Checksum(), r.runOut()
		equal(t, "the match after its ending", r.match.Checksum(), sum)
		last := len(results) - 1
		equal(t, "the one who quit", fmt.Sprint(results[last].Racer, results[last].Why), "0 retired")
		for rank, result := range results[:last] {
			if !result.Finished || len(result.Laps) != 2 || result.Ticks < results[max(rank-1, 0)].Ticks {
				t.Errorf("got %+v", result)
			}
		}
	}
}

func TestAnEndingFollowsFromTheLastSnapshotAlone(t *testing.T) {
	r := newRace(t, 3, 1, Setup{Laps: 2, Tyres: true, Rain: true})
	r.frame.Marks.Set(0, core.Away)
	r.until(r.match.Over)
	restored := newRace(t, 3, 1, Setup{Laps: 2, Tyres: true, Rain: true})
	if err := restored.match.Restore(r.match.AppendSnapshot(nil), r.Tick); err != nil {
		t.Fatal(err)
	}
	equal(t, "results", fmt.Sprint(restored.runOut()), fmt.Sprint(r.runOut()))
	equal(t, "a bot's share", resultOf(r.runOut(), 0).StandInPercent, 100)
}

func TestAnEndingComesInSmallPieces(t *testing.T) {
	r := newRace(t, 1, 1, Setup{Class: CircuitClass, Track: "esses", Laps: MaxLaps})
	r.frame.Marks = core.AllPresent(1)
	r.command(0, QuitCommand())
	r.until(r.match.Over)
	ending := EndingOf(r.match)
	if done, err := ending.Run(); done || err != nil || ending.State().Tick != r.Tick+second {
		t.Errorf("one piece ran %d ticks, and gave %v, %v", ending.State().Tick-r.Tick, done, err)
	}
}

func TestNobodyFinishesAtTheTimeCap(t *testing.T) {
	r := underWay(t, 1, Setup{Laps: 1})
	r.until(r.match.Over)
	result := r.runOut()[0]
	equal(t, "outcome", fmt.Sprint(result.Finished, result.Retired, result.Why), "false true out of time")
}

func TestABotBringsHomeWhoeverMissesTheLastMinute(t *testing.T) {
	r := underWay(t, 2, Setup{Laps: 1})
	r.place(0, 1590, 0, 30)
	r.until(r.match.Over, flatOut)
	results := r.runOut()
	if late := results[1]; !late.Finished || late.StandInPercent < 30 || late.Laps[0].Own {
		t.Errorf("got %+v", late)
	}
	if first := results[0]; first.StandInPercent != 0 || !first.Laps[0].Own || !first.Laps[0].Standing {
		t.Errorf("got %+v", first)
	}
}

func TestAStoppedRaceIsNotRunOut(t *testing.T) {
	r := underWay(t, 1, Setup{Laps: 1, Field: 3})
	r.run(5*second, flatOut)
	equal(t, "results", fmt.Sprint(r.runOut()), fmt.Sprint(r.Results()))
}

func TestBotsSetTimesInASessionThatWasLeftOrStopped(t *testing.T) {
	for _, session := range []Session{Practice, Qualifying1} {
		r := newRace(t, 1, 1, Setup{Class: CircuitClass, Track: "esses", Session: session, Minutes: 1, Field: 6})
		r.frame.Marks = core.AllPresent(1)
		if r.run(second); session == Practice {
			r.command(0, QuitCommand())
			r.until(r.match.Over)
		}
		for _, result := range r.runOut() {
			equal(t, fmt.Sprint("a time for racer ", result.Racer), result.BestLapTicks > 0, result.Racer != 0)
		}
	}
}

func TestATakeOverOwnsOnlyTheLapsAfterIt(t *testing.T) {
	r := underWay(t, 1, Setup{Laps: 3, FlyingStart: true})
	lap := func(n float64) {
		r.place(0, 1600*n-10, 0, 30)
		r.until(r.saw(EventLap), flatOut)
	}
	lap(1)
	r.run(10, flatOut)
	r.command(0, TakeOverCommand("Bob\xff"), flatOut)
	lap(2)
	lap(3)
	result := r.runOut()[0]
	equal(t, "take-over", result.TakeOver, TakeOver{"Bob", 2})
	equal(t, "own laps", [3]bool{result.Laps[0].Own, result.Laps[1].Own, result.Laps[2].Own}, [3]bool{2: true})
	equal(t, "a standing lap", result.Laps[0].Standing, false)
	r.command(0, TakeOverCommand("Cy"))
	equal(t, "a take-over at the line", r.runOut()[0].TakeOver, TakeOver{"Cy", 3})
	equal(t, "a room takes it", input.AcceptCommand(TakeOverCommand("")), false)
}
