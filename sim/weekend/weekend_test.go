package weekend

import (
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
)

func start(t *testing.T, setup sim.Setup) *core.Match {
	t.Helper()
	spec, err := sim.Game.Spec(uint64(setup.Session), 1, setup)
	if err != nil {
		t.Fatal(err)
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func TestKnockoutFillsTheGridFromTheBack(t *testing.T) {
	weekend := Weekend{Race: sim.Setup{Track: "esses", Laps: 1, Bots: sim.Ace}, NoPractice: true, QualifyingMinutes: 2}
	var orders []Order
	var runners []int
	var last []sim.Result
	for setup, more := weekend.Next(nil); more; setup, more = weekend.Next(orders) {
		match := start(t, setup)
		// The one human never leaves the garage in qualifying.
		frame := match.NewFrame()
		if setup.Session.Timed() {
			frame.Marks.Present = 1
		}
		for !match.Over() {
			if err := match.Step(&frame); err != nil {
				t.Fatal(err)
			}
		}
		last, runners = sim.Game.State(match).Results(), append(runners, 0)
		for _, result := range last {
			if slot := slices.Index(setup.Grid, uint8(result.Racer)); result.SatOut != (slot >= setup.Session.Runners(len(last))) {
				t.Errorf("%v: slot %d has the result %+v", setup.Session, slot, result)
			}
			if !result.SatOut {
				runners[len(runners)-1]++
			}
		}
		orders = append(orders, OrderOf(last))
	}
	if !slices.Equal(runners, []int{20, 15, 10, 20}) {
		t.Fatalf("got %v runners", runners)
	}
	want := slices.Concat(orders[2][:10], orders[1][10:15], orders[0][15:])
	for _, result := range last {
		if int(want[result.GridPlace-1]) != result.Racer {
			t.Errorf("racer %d started at %d, and the grid is %v", result.Racer, result.GridPlace, want)
		}
	}
	if want[19] != 0 {
		t.Errorf("the human set no time, and the grid is %v", want)
	}
}

func finish(racers ...int) []sim.Result {
	results := make([]sim.Result, len(racers))
	for rank, racer := range racers {
		results[rank] = sim.Result{Racer: racer, Place: rank + 1, GridPlace: racer + 1}
	}
	return results
}

func TestAChampionshipScoresRacesAlone(t *testing.T) {
	season := Championship{Calendar: []string{"fjord", "alpine"}, Weekend: Weekend{NoPractice: true, OnePart: true}}
	history := [][]sim.Result{finish(2, 1, 0)}
	if table := season.Standings(history); len(table) != 0 {
		t.Errorf("qualifying gave the table %v", table)
	}
	history = append(history, finish(0, 1, 2))
	match, _ := season.Next(history)
	first, _ := season.Next(nil)
	if match.Round != 1 || match.Setup.Track != "alpine" || match.Setup.Grid != nil || match.Seed == first.Seed {
		t.Errorf("the second round opens with %+v", match)
	}
	history = append(history, finish(0, 1, 2), finish(2, 1, 0))
	history[3][2].Retired = true
	if _, more := season.Next(history); more {
		t.Error("the championship goes on after its last race")
	}
	var got [][3]int
	for _, line := range season.Standings(history) {
		got = append(got, [3]int{line.Racer, line.Points, line.Wins})
	}
	if want := [][3]int{{2, 40, 1}, {1, 36, 0}, {0, 25, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEqualPointsArePartedByTheBestPlace(t *testing.T) {
	season := Championship{Calendar: []string{"esses", "esses"}, Weekend: Weekend{NoPractice: true, OnePart: true}}
	// Two third places score what a second and a fourth do.
	table := season.Standings([][]sim.Result{nil, finish(3, 1, 0, 2), nil, finish(3, 2, 0, 1)})
	if table[3].Racer != 0 || table[3].Points != table[1].Points {
		t.Errorf("got %+v", table)
	}
}

func TestABadChampionshipIsRefused(t *testing.T) {
	if err := (&Championship{Calendar: DefaultCalendar()}).Validate(); err != nil {
		t.Error(err)
	}
	for cause, season := range map[string]Championship{
		"1 to 30 rounds": {},
		"round 2":        {Calendar: []string{"esses", "nowhere"}},
		"60 minutes":     {Calendar: DefaultCalendar(), Weekend: Weekend{QualifyingMinutes: 61}},
		"built-in":       {Calendar: DefaultCalendar(), Weekend: Weekend{Race: sim.Setup{CustomTrack: core.AssetID{1}}}},
	} {
		if err := season.Validate(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want it to say %q", err, cause)
		}
	}
}
