package rules

import (
	"time"

	"github.com/retick/retick/transport/room/quick"
)

// Modes are the matches that strangers can ask for.
var Modes = []quick.Mode{
	{Name: "duel", Title: "One on one", Players: 2, Teams: 2, Wait: 20 * time.Second, Arrange: arrange(onlyIfNeeded)},
	{Name: "teams", Title: "Two on two", Players: Seats, Teams: 2, Wait: 8 * time.Second, Arrange: arrange(fillEverySeat)},
}

// arrange makes a match of one round, between teams that have the same fighters.
func arrange(bots uint8) func([]quick.Player) []byte {
	return func(players []quick.Player) []byte {
		var sizes [len(Teams)]uint8
		for i, player := range players {
			players[i].Picks = []byte{classPick: sizes[player.Team], teamPick: uint8(player.Team)}
			sizes[player.Team]++
		}
		return []byte{roundsPick: 0, botsPick: bots}
	}
}
