package paddock

import (
	"testing"

	"github.com/retick/retick/sim/career"
	"github.com/retick/retick/sim/weekend"
)

func TestTheStakesAreSaidOnlyWhenTheyAreTrue(t *testing.T) {
	c := &career.Career{Drivers: []career.Driver{{Name: "Ada"}, {Name: "Bo"}}}
	for _, test := range []struct {
		own, rival, racesLeft int
		want                  string
	}{
		{0, 0, 5, ""},
		{76, 50, 1, "Nobody can catch you: the title is yours."},
		{75, 50, 1, "Win here, and the title is yours."},
		{69, 50, 2, "Win here, and the title is yours."},
		{68, 50, 2, ""},
		{25, 50, 1, "You are 25 points off the lead, with 25 still to be won."},
		{24, 50, 1, "Bo can no longer be caught."},
	} {
		lines := []career.Line{{Standing: weekend.Standing{Points: test.own}}, {Entry: career.Entry{Driver: 1}, Standing: weekend.Standing{Points: test.rival}}}
		if test.rival > test.own {
			lines[0], lines[1] = lines[1], lines[0]
		}
		lines[0].Place, lines[1].Place = 1, 2
		if got := stakes(c, career.Tables{Drivers: lines}, test.racesLeft); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestTheGapIsToTheDriverAboveOrForTheLeaderBelow(t *testing.T) {
	c := &career.Career{Drivers: []career.Driver{{Name: "Ada"}, {Name: "Bo"}, {Name: "Cleo"}}}
	var tables career.Tables
	for i, points := range []int{30, 25, 25} {
		tables.Drivers = append(tables.Drivers, career.Line{Entry: career.Entry{Driver: career.DriverID(i)}, Standing: weekend.Standing{Points: points}, Place: i + 1})
	}
	for i, want := range []string{"5 clear", "5 behind Ada", "level with Bo"} {
		if got := gapNote(c, tables, career.Report{Line: tables.Drivers[i]}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
