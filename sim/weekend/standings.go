package weekend

import (
	"cmp"
	"slices"

	"github.com/retick/retick/sim"
)

// Points returns what a race's result scores. A car that retired scores nothing. Only in revision 1 can a race
// end with cars still out, and those score for their places.
func Points(result sim.Result) int {
	table := [...]int{25, 18, 15, 12, 10, 8, 6, 4, 2, 1}
	if result.Retired || result.Place < 1 || result.Place > len(table) {
		return 0
	}
	return table[result.Place-1]
}

// Standing is one line of a championship's table.
type Standing struct {
	Racer               int
	Points, Wins, Poles int
	// Places holds the racer's place in each race so far, or zero where it retired.
	Places []int
}

// Standings returns the table of some races, leader first. Racers on equal points are parted by their best places.
func Standings(races [][]sim.Result) []Standing {
	var table []Standing
	for round, results := range races {
		for _, result := range results {
			for len(table) <= result.Racer {
				table = append(table, Standing{Racer: len(table), Places: make([]int, len(races))})
			}
			table[result.Racer].add(round, result)
		}
	}
	return ranked(table)
}

// TeamStandings adds up a table by teams, which are racers 0 and 1, 2 and 3, and so on. Each line names the first of its two.
func TeamStandings(drivers []Standing) []Standing {
	var table []Standing
	for _, driver := range drivers {
		first := driver.Racer &^ 1
		at := slices.IndexFunc(table, func(s Standing) bool { return s.Racer == first })
		if at < 0 {
			at, table = len(table), append(table, Standing{Racer: first})
		}
		team := &table[at]
		team.Points, team.Wins, team.Poles = team.Points+driver.Points, team.Wins+driver.Wins, team.Poles+driver.Poles
		team.Places = append(team.Places, driver.Places...)
	}
	return ranked(table)
}

func ranked(table []Standing) []Standing {
	slices.SortStableFunc(table, func(a, b Standing) int {
		if a.Points != b.Points {
			return cmp.Compare(b.Points, a.Points)
		}
		return slices.Compare(b.countback(), a.countback())
	})
	return table
}

func (s *Standing) add(round int, result sim.Result) {
	s.Points += Points(result)
	if result.GridPlace == 1 {
		s.Poles++
	}
	if result.Retired {
		return
	}
	if s.Places[round] = result.Place; result.Place == 1 {
		s.Wins++
	}
}

// countback returns how often the racer took each place, from first down.
func (s *Standing) countback() []int {
	counts := make([]int, sim.MaxRacers+1)
	for _, place := range s.Places {
		counts[min(place, sim.MaxRacers)]++
	}
	return counts[1:]
}
