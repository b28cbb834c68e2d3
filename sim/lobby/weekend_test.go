package lobby_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/feed"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// series plans a room's matches, and makes up their results.
type series struct {
	t     *testing.T
	draft room.Draft
}

func newSeries(t *testing.T, race picks.Race) *series {
	return &series{t, room.Draft{Picks: picks.Encode(race)}}
}

// run plans a match for some players, and ends it in the reverse of its starting order.
func (s *series) run(players ...message.PlayerID) (room.Plan, sim.Setup, []uint8) {
	s.t.Helper()
	s.draft.Players = nil
	for _, id := range players {
		driver := picks.Driver{Livery: uint8(id), Vehicle: uint8(id % 4)}
		s.draft.Players = append(s.draft.Players, message.Player{ID: id, Picks: picks.Encode(driver)})
	}
	plan, err := lobby.Rules{}.Plan(s.draft)
	if err != nil {
		s.t.Fatal(err)
	}
	match, err := sim.Game.Start(plan.Spec)
	if err != nil {
		s.t.Fatal(err)
	}
	standings, _ := lobby.StandingsOf(match)
	slices.Reverse(standings)
	var order []uint8
	for _, standing := range standings {
		order = append(order, uint8(standing.Racer))
	}
	s.draft.Earlier = append(s.draft.Earlier, message.Result{Label: plan.Label, Players: plan.Seats, Data: picks.Encode(standings), More: plan.More})
	setup, _ := sim.Game.Setup(plan.Spec)
	return plan, setup, order
}

func TestEachFormatRunsItsSessionsInTheOrderOfTheLast(t *testing.T) {
	for race, want := range map[picks.Race]string{
		{Track: "esses"}:                                 `["" race 0]`,
		{Track: "oval", Format: "full"}:                  `["" race 0]`,
		{Track: "esses", Format: "practice", Minutes: 4}: `["Practice" practice 4]`,
		{Track: "esses", Format: " Short"}:               `["Qualifying" q1 0 "Race" race 0]`,
		{Track: "esses", Format: "full", Minutes: 2}:     `["Practice" practice 2 "Qualifying 1" q1 2 "Qualifying 2" q2 2 "Qualifying 3" q3 2 "Race" race 0]`,
		{Track: "esses", Format: "long"}: `["Practice 1" practice 0 "Practice 2" practice 0 "Practice 3" practice 0 ` +
			`"Qualifying 1" q1 0 "Qualifying 2" q2 0 "Qualifying 3" q3 0 "Race" race 0]`,
	} {
		s := newSeries(t, race)
		var got []string
		var before []uint8
		for more := true; more; {
			plan, setup, order := s.run(1, 2)
			if before != nil && !slices.Equal(setup.Grid, before) {
				t.Errorf("%s starts as %v after %v", plan.Label, setup.Grid, before)
			}
			if stage := lobby.StageOf(plan.Label); stage.Session != setup.Session {
				t.Errorf("%q is taken for %s", plan.Label, stage.Session)
			}
			got, before, more = append(got, fmt.Sprintf("%q %s %d", plan.Label, setup.Session, setup.Minutes)), order, plan.More
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%+v: got %s, want %s", race, got, want)
		}
	}
}

func TestOnlyKnockoutQualifyingDropsCars(t *testing.T) {
	for label, want := range map[string]int{"Practice": 20, "Qualifying": 20, "Qualifying 1": 15, "Qualifying 2": 10, "Qualifying 3": 20} {
		if stage := lobby.StageOf(label); stage.Through(20) != want || stage.SetsGrid() != (label == "Qualifying" || label == "Qualifying 3") {
			t.Errorf("%s lets %d through, and sets the grid: %v", label, stage.Through(20), stage.SetsGrid())
		}
	}
}

func TestSkippingAheadRacesFromTheOrderSoFar(t *testing.T) {
	s := newSeries(t, picks.Race{Track: "esses", Format: picks.FullWeekend})
	s.run(1)
	_, _, order := s.run(1)
	s.draft.Skip = true
	if plan, setup, _ := s.run(1); plan.Label != "Race" || plan.More || setup.Session.Timed() || !slices.Equal(setup.Grid, order) {
		t.Errorf("got %q with %+v after %v", plan.Label, setup, order)
	}
}

func TestDriversKeepTheirCarsAsOthersComeAndGo(t *testing.T) {
	for _, bots := range []string{"pro", "none"} {
		s := newSeries(t, picks.Race{Track: "esses", Format: picks.FullWeekend, Bots: bots})
		s.run(1, 2, 3)
		plan, setup, _ := s.run(2, 3)
		if !slices.Equal(plan.Seats, []message.PlayerID{0, 2, 3}) || setup.Driver(2) != (sim.Driver{Livery: 3, Vehicle: 3}) {
			t.Errorf("with one driver gone: seats %v, drivers %v", plan.Seats, setup.Drivers)
		}
		plan, setup, _ = s.run(4, 3, 2, 1)
		if !slices.Equal(plan.Seats, []message.PlayerID{1, 2, 3, 4}) || setup.Grid[len(setup.Grid)-1] != 3 {
			t.Errorf("with one back and one new: seats %v, grid %v", plan.Seats, setup.Grid)
		}
		if _, _, order := s.run(1); len(order) != len(setup.Grid) {
			t.Errorf("the field went from %d to %d", len(setup.Grid), len(order))
		}
	}
}

func TestTheFeedFollowsACarThroughPractice(t *testing.T) {
	match := start(t, room.Draft{Seed: 1, Picks: picks.Encode(picks.Race{Track: "esses", Format: picks.FreePractice, Minutes: 2, Bots: "none"})}, 1)
	feeder, frame := lobby.Rules{}.NewFeed(match), match.NewFrame()
	first, _ := feed.Parse(feeder.Append(nil, 0))
	var last feed.Feed
	var seen feed.Flags
	for !match.Over() {
		if err := match.Step(&frame); err != nil {
			t.Fatal(err)
		}
		feeder.Observe(match)
		last, _ = feed.Parse(feeder.Append(nil, 0))
		seen |= last.Flags
	}
	const flags = feed.Car | feed.Timed | feed.WingReady | feed.Done
	if first.SecondsLeft != 120 || first.Battery == 0 || last.SecondsLeft != 0 || seen&flags != flags {
		t.Errorf("first %+v, last %+v, flags %b", first, last, seen)
	}
	standings, _ := lobby.StandingsOf(match)
	sectors := standings[0].BestSectorTicks
	if sum := sectors[0] + sectors[1] + sectors[2]; slices.Min(sectors) <= 0 || sum > standings[0].BestLapTicks {
		t.Errorf("the best sectors are %v, and the best lap %d", sectors, standings[0].BestLapTicks)
	}
}
