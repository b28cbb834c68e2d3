package board

import (
	"strings"
	"time"

	"github.com/retick/retick/core"
)

// Find returns the board that has a name, as it is at a moment, or false if the game has none. It is called from many
// goroutines, for every request, with any name that passes [IsName].
type Find func(name string, now time.Time) (Board, bool)

// Board is the one match that everybody on a board has played. Spec and Score are required.
type Board struct {
	// Spec is that match. A run is played in its first seat, and any others stay empty.
	Spec core.Spec
	// SameSetup, if set, accepts other setups than the spec's, such as those that differ only in the player's colours.
	SameSetup func(setup []byte) bool
	// Score is asked after each tick, until it says that the run has finished and what it scored.
	Score func(*core.Match) (score int64, finished bool)
	// HighestFirst is for points. Otherwise the lowest score leads, as suits times.
	HighestFirst bool
	// AcceptCommand says which commands a run may hold. If it is nil, a run may hold none.
	AcceptCommand func([]byte) bool
	// Closed is for a board that can be read and withdrawn from, but takes no more runs.
	Closed bool
}

// MaxNameLength is the longest name of a board.
const MaxNameLength = 48

// IsName reports whether a text can name a board: it has small ASCII letters, digits and hyphens.
func IsName(name string) bool {
	return name != "" && len(name) <= MaxNameLength && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}
