package quick

import (
	"cmp"
	"time"

	"github.com/retick/retick/transport/room"
)

// Mode is one kind of match that strangers can ask for. Name and Players are required.
type Mode struct {
	// Name is for links and results: up to 32 small ASCII letters, digits and hyphens. Title is for a button.
	Name, Title string
	// Players is how many a full match has. It starts as soon as they are there.
	Players int
	// Teams, if set, divides them into that many teams of one size, and keeps friends in one.
	Teams int

	// Wait, if set, is how long anybody waits for a full match. Then it starts with those who are there, if they are at
	// least Fewest, and its other seats are empty for the rules to fill with bots.
	Wait   time.Duration
	Fewest int

	// RatingGap, if set, is the most by which the rating of a player may differ from that of any other in their match.
	// It grows by RatingGapPerSecond while they wait. Friends count as their mean.
	RatingGap, RatingGapPerSecond int

	// Arrange, if set, returns the room's picks for a match, and may set those of its players. Without it the room
	// has its lobby's defaults.
	Arrange func(players []Player) (picks []byte)
}

// Player is one of a match that is being arranged.
type Player struct {
	Identity room.Identity
	// Team counts from zero.
	Team int
	// Wished are the picks that the player's device sent, which may be any bytes.
	Wished []byte
	// Picks, if Arrange sets them, are the player's whatever they wished. The lobby rules must accept them.
	Picks []byte
}

// MaxFriends returns how many may go in together.
func (m Mode) MaxFriends() int { return m.Players / max(m.Teams, 1) }

// Label returns the mode's Title, or else its name.
func (m Mode) Label() string { return cmp.Or(m.Title, m.Name) }
