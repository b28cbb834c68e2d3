package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/menu"
)

// Teams names the two teams.
var Teams = [2]string{"Red", "Blue"}

// The places of the picks in the menu.
const (
	roundsPick, botsPick        = 0, 1
	classPick, teamPick         = 0, 1
	fillEverySeat, onlyIfNeeded = 0, 1
)

// Lobby is the rules for the time between matches, online and solo.
var Lobby = room.NewMenuLobby(Game, menu.Menu{
	Room: menu.Picks{
		roundsPick: {Name: "First to", Options: []string{"1", "2", "3"}, Default: 1},
		botsPick:   {Name: "Bots", Options: []string{"Fill every seat", "Only if needed"}},
	},
	Player: menu.Picks{
		classPick: {Name: "Fighter", Options: []string{Classes[0].Name, Classes[1].Name, Classes[2].Name}},
		teamPick:  {Name: "Team", Options: Teams[:], Spread: true},
	},
	Ready: true,
}, plan, outcome)

func plan(picked menu.Choices, players []menu.Choices) (setup Setup, seats int, err error) {
	var sizes [2]int
	seat := func(class, team uint8) {
		setup.Classes[seats], setup.Switched[seats] = class, int(team) != seats%2
		sizes[team]++
		seats++
	}
	for _, player := range players {
		seat(player[classPick], player[teamPick])
	}
	for seats < Seats && (picked[botsPick] == fillEverySeat || slices.Contains(sizes[:], 0)) {
		seat(uint8(seats%len(Classes)), uint8(slices.Index(sizes[:], slices.Min(sizes[:]))))
	}
	if empty := slices.Index(sizes[:], 0); empty >= 0 {
		return setup, seats, fmt.Errorf("someone has to join %s", Teams[empty])
	}
	setup.ExtraRounds = picked[roundsPick]
	return setup, seats, nil
}

func outcome(s *State) menu.Outcome {
	o := menu.Outcome{Columns: []string{"Team", "Kills", "Deaths"}}
	o.Headline = fmt.Sprintf("%s wins, %d to %d", Teams[s.Winner], s.Wins[s.Winner], s.Wins[1-s.Winner])
	for seat, f := range s.Fighters {
		o.Rows = append(o.Rows, menu.Row{Seat: seat, Figures: []string{Teams[f.Team], fmt.Sprint(f.Kills), fmt.Sprint(f.Deaths)}})
	}
	slices.SortStableFunc(o.Rows, func(a, b menu.Row) int {
		first, second := s.Fighters[a.Seat], s.Fighters[b.Seat]
		return cmp.Or(cmp.Compare(s.Wins[second.Team], s.Wins[first.Team]), cmp.Compare(second.Kills, first.Kills))
	})
	return o
}
