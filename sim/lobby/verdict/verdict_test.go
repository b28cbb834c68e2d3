package verdict

import (
	"fmt"
	"testing"

	"github.com/retick/retick/sim/lobby/picks"
)

func ExampleOf() {
	v := Of(picks.Standings{
		{Racer: 1, Name: "Juniper", Place: 1, Finished: true, Ticks: 3600},
		{Racer: 0, Name: "Ada", Human: true, Place: 2, Finished: true, Ticks: 3741, StandInPercent: 12},
		{Racer: 2, Name: "Turbot", Place: 3, Retired: true, Why: "crashed"},
	}, Session{}, Viewer{Racers: []int{0}})
	fmt.Println(v.Heading)
	for _, row := range v.Rows {
		fmt.Printf("%s|%s|%s|%s\n", row.Name, row.Time, row.Gap, row.Note)
	}
	// Output:
	// You came 2nd
	// Juniper|1:00.00||bot
	// Ada|1:02.35|+2.35|a bot drove 12%
	// Turbot|crashed||bot
}

func TestHeadingsTellTheTruth(t *testing.T) {
	type standing = picks.Standing
	for _, test := range []struct {
		standing            standing
		session             Session
		ghost               int
		own, other, summary string
	}{
		{standing{Ticks: 600}, Session{}, 0, "You win!", "Ada wins", "1st of 1"},
		{standing{Retired: true, Why: "crashed"}, Session{}, 0, "You did not finish: crashed", "Nobody finished", "crashed"},
		{standing{}, Session{}, 0, "You did not finish", "Nobody finished", "unfinished"},
		{standing{Ticks: 600}, Session{}, 570, "The ghost wins by 0.50", "Ada wins", "1st of 1, 0.50 behind the ghost"},
		{standing{Ticks: 600}, Session{}, 660, "You beat the ghost by 1.00", "Ada wins", "1st of 1"},
		{standing{Ticks: 600, StandInPercent: 100}, Session{}, 0, "A bot came 1st for you", "A bot in Ada's place wins", "1st of 1, by a bot"},
		{
			standing{Ticks: 600, TakenOnLap: 3, TakenFrom: "Bob"}, Session{}, 0,
			"You took over and came 1st", "Ada, taking over from Bob, wins", "1st of 1, taken over",
		},
		{standing{Timed: true, Finished: true}, Session{}, 0, "You set no time", "No times set", "no time"},
		{standing{BestLapTicks: 600}, Session{Timed: true}, 0, "1st in practice", "Ada is fastest", "1st of 1"},
		{standing{Timed: true}, Session{Through: 1, SetsGrid: true}, 0, "You start 1st", "No times set", "no time"},
		{
			standing{Timed: true, BestLapTicks: 600, StandInPercent: 30}, Session{Through: 1, SetsGrid: true}, 0,
			"Pole position, on a bot's lap", "Ada takes pole", "1st of 1",
		},
	} {
		test.standing.Name, test.standing.Place = "Ada", 1
		standings := picks.Standings{test.standing}
		own := Of(standings, test.session, Viewer{Racers: []int{0}, GhostTicks: test.ghost})
		got := [...]string{own.Heading, Of(standings, test.session, Viewer{}).Heading, own.Own.Summary()}
		if want := [...]string{test.own, test.other, test.summary}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
